# Spanish, as most of Latin America speaks it.
name: Spanish (Latin America)
letters: {
  a: a, á: a, e: e, é: e, i: I, í: i, o: o, ó: o, u: U, ú: u, ü: w, b: b, c: CE, ch: tʃ, d: d, f: f, g: GE, h: "",
  j: x, k: k, l: l, ll: LL, m: m, "n": "n", ñ: ɲ, p: p, q: k, qu: k, r: ɾ, rr: r, s: s, sh: ʃ, t: t, v: b, w: w,
  x: X, "y": "Y", z: Z, "'": ""
}
classes:
  V: "[a e i o u I U]"
  FRONT: "[e i I]"
regions:
  es: [CE > θ / _ FRONT, Z > θ]
  ar: &rioplatense ["[LL Y] > ʃ / _ V"]
  uy: *rioplatense
rules:
  - CE > s / _ FRONT
  - GE > x / _ FRONT
  - GE U > ɡ / _ FRONT
  - "[CE GE Z] > [k ɡ s]"
  - "X > x / # m e _ [i I]"  # México
  - "X > s / # _"
  - X > k s
  - "[LL Y] > ʝ / _ V"
  - "[LL Y] > [l i]"
  - "[I U] > [j w] / _ V"
  - "[I U] > [i u]"
  - s s > s
  - "ɾ > r / [# n l s] _"
  - n > m / _ [p b f]
  - n > ŋ / _ [k ɡ x]
  - "[b ɡ] > [β ɣ] / [^ # NASAL] _"
  - "d > ð / [^ # NASAL l] _"
