name: Telugu
brahmic_block: 0x0C00
consonants: {ౘ: ts, ౙ: dz}
letters: {"\u0c55": "", "\u0c56": ""}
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
