name: Hawaiian
letters: {
  a: a, e: e, i: i, o: o, u: u, ā: aː, ē: eː, ī: iː, ō: oː, ū: uː, h: h, k: k, l: l, m: m, "n": "n", p: p, w: w,
  "'": ʔ
}
rules: ["ʔ > / _ #", "w > v / [i iː e eː] _"]
