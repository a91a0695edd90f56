# Gujarati. Vowel length is not distinctive, and the script doesn't tell e o from ɛ ɔ.
name: Gujarati
brahmic_block: 0x0A80
consonants: {જ્ઞ: ɡ n, ષ: ʃ, ઝ: z, ફ: f}
signs: {"ૈ": ə i, "ૌ": ə u}
letters: {ઐ: ə i, ઔ: ə u, અ: ə, ૐ: o m}
rules:
  - "[aː iː uː eː oː] > [a i u e o]"
  - R > ɾ u
  - CANDRA > M
  - H >
  - ʃ > ʂ / _ [ʈ ʈʰ ɳ]
  - M > ŋ / _ VELAR
  - M > ɳ / _ RETROFLEX
  - M > n / _ [DENTAL PALATAL n]
  - M > m / _ [LABIAL f m]
  - M > m / A _ ʋ
  - M > n / A _ [s ʃ]
  - "M > \u0303"
  - "A > / V \u0303? C* [^ j ɾ ʋ] _ #"
  - "A > / V \u0303? C _ #"
  - "A >> / V \u0303? (C | NASAL [VELAR RETROFLEX DENTAL PALATAL LABIAL]) _ C V"
  - A > ə
