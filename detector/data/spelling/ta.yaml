# Tamil, whose script doesn't mark voicing.
name: Tamil
brahmic_block: 0x0B80
consonants: {ஃப: f, ஃஜ: z, ச: CA}
letters: {ஸ்ரீ: s ɾ iː, ஶ்ரீ: s ɾ iː, ௐ: oː m, "\u0bd7": ""}
rules:
  - A > a
  - H > h
  - M > m
  - r r > t r
  - r > d r / n _
  - CA > dʒ / NASAL _ V
  - "CA > tʃ / _ [CA #]"
  - CA > tʃ / [tʃ ʈ r] _
  - CA > s
  - "[k ʈ t̪ p] > [ɡ ɖ d̪ b] / [V NASAL j ɾ l ɭ ɻ] _ V"
  - "u > ɯ / V C+ _ #"
