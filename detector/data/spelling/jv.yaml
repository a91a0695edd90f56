# Javanese, in Latin letters. A plain e may be e or ə.
name: Javanese
letters: {
  a: a, b: b, c: tʃ, d: d, f: f, g: ɡ, h: h, i: i, j: dʒ, k: k, l: l, m: m, "n": "n", o: o, p: p, q: k, r: r, s: s,
  t: t, u: u, v: f, w: w, x: k s, "y": j, z: z, ng: ŋ, ny: ɲ, sy: ʃ, sh: ʃ, kh: x, ph: f, ck: k, é: e, è: e, ê: ə,
  e: E, th: ʈ, dh: ɖ, å: ɔ, "'": ʔ
}
classes:
  V: "[a e i o u ə ɔ E]"
rules:
  # Loans keep a foreign spelling.
  - tʃ h > tʃ
  - "tʃ > k / _ [C #]"
  - "j > i / C _ [C #]"
  - "ɲ > n i / _ #"
  # A doubled letter is one short consonant.
  - n > / _ [n ɲ]
  - l > / _ l
  - s > / _ s
  - t > / _ t
  - r > / _ r
  - m > / _ m
  - p > / _ p
  - f > / _ f
  - o E > u
  # A plain e is taken for ə, except where ə is rare.
  - "E > e / _ [V #]"
  - E > e / V _
  - "E > e / _ [k x] [s t]"
  - "E > e / [# d r] _ [f s]"
  - "E > e / _ [s h l t k f] #"
  - "E > e / # _ [^ NASAL]"
  - E > ə
  - "[b d ɡ] > [p t k] / _ #"
  - "k > ʔ / [a e i o u] _ #"
  - "k > ʔ / V _ (a k e | a k ə n | k e | n e | n a | i p u n) #"
  # A final a is rounded, and so is an open a before it. o is open in a closed syllable.
  - "a > ɔ / [^ V] _ #"
  - "a > ɔ / _ (C | NASAL C) ɔ #"
  - "o > ɔ / _ C [C #]"
