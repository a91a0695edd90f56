name: Kannada
brahmic_block: 0x0C80
consonants: {ೞ: ɻ}
letters: {"\u0cd5": "", "\u0cd6": ""}
rules:
  - A > a
  - R > ɾ u
  - CANDRA >
  - H > h
  - M > ŋ / _ VELAR
  - M > ɲ / _ PALATAL
  - M > ɳ / _ RETROFLEX
  - M > n / _ [DENTAL n]
  - M > m
