# Marathi. Vowel length is not distinctive.
name: Marathi
brahmic_block: 0x0900
consonants: {ज्ञ: d̪ n j, ऱ: ɾ, ष: ʂ}
signs: {"ै": A i, "ौ": A u}
letters: {ऐ: A i, औ: A u, ॲ: æ, अॅ: æ, अ: ə, ॐ: o m}
rules:
  - "[aː iː uː eː oː] > [a i u e o]"
  - R > ɾ u
  - CANDRA > M / [æ ɔ] _
  - CANDRA >
  - "H > h A / _ #"
  - H >
  - "A M > ə / _ #"  # The spoken neuter ending: झालं.
  - M > ŋ / _ VELAR
  - M > ɳ / _ RETROFLEX
  - M > n / _ [DENTAL PALATAL n]
  - M > m / _ [LABIAL f m]
  - "M > \u0303 w / A _ [ʋ ʃ ʂ s h ɾ l]"
  - "M > \u0303"
  # Alveolar before back and central vowels. Loans from Sanskrit and English break this rule.
  - "[tʃ dʒ dʒʱ] > [ts dz dzʱ] / _ [A a u o ə]"
  - tʃ > ts / _ ts
  - dʒ > dz / _ [dz dzʱ]
  - "A > / V \u0303? (C | NASAL [VELAR RETROFLEX DENTAL PALATAL LABIAL ts dz]) _ #"
  - "A > / [æ ɔ] C C _ #"
  - "A > / s ʈ _ #"
  - "A >> / V \u0303? (C | NASAL [VELAR RETROFLEX DENTAL LABIAL]) _ C V"
  - A > ə
