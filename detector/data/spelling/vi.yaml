# As in Hanoi. A letter with a tone mark is read as the letter without it.
name: Vietnamese
ignored_marks: "\u0300\u0301\u0303\u0309\u0323"
letters: {
  a: a, ă: Ă, â: ɤ, e: ɛ, ê: e, i: i, "y": "Y", o: O, oo: ɔ, ô: o, ơ: ɤ, u: u, ư: ɯ, b: b, c: k, ch: tɕ, d: D, đ: d,
  g: ɣ, gh: ɣ, gi: GI, h: h, k: k, kh: x, l: l, m: m, "n": "n", ng: ŋ, ngh: ŋ, nh: ɲ, p: p, ph: f, qu: k w, r: R,
  s: s, t: t, th: tʰ, tr: tɕ, v: v, x: s
}
classes:
  V: "[a Ă ɤ ɛ e i Y O ɔ o u ɯ ə]"
regions:
  vn-x-central: &southern ["GI > j i / _ [^ V]", "[D GI R] > [j j ʐ]"]
  vn-x-south: *southern
rules:
  - "GI > z i / _ ([^ V] | e [^ #])"
  - "[D GI R] > [z z z]"
  - "O > w / _ [a Ă ɛ]"
  - "u > w / _ [Y e ɤ]"
  - "Y > i / [^ V] _"
  - "a > ə / [i u ɯ] _ #"
  - "e > ə / i _ [^ #]"
  - "o > ə / u _ [^ #]"
  - "ɤ > ə / ɯ _ [^ #]"
  - "[i Y] > j / V _ #"
  - "[O u] > w / V _ #"
  - "a > ɛ / _ [ɲ tɕ] #"
  - "tɕ > k / _ #"
  - "[Ă O Y] > [a ɔ i]"
  - "> ʔ / # _ (V | w)"
