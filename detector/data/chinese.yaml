# The parts of a syllable in pinyin and in Jyutping.
zh:
  initials: {
    b: p, p: pʰ, m: m, f: f, d: t, t: tʰ, "n": "n", l: l, g: k, k: kʰ, h: x, j: tɕ, q: tɕʰ, x: ɕ, zh: ʈʂ,
    ch: ʈʂʰ, sh: ʂ, r: ɻ, z: ts, c: tsʰ, s: s
  }
  finals: {
    a: a, ai: a i, an: a n, ang: a ŋ, ao: a u, e: ɤ, ei: e i, en: ə n, eng: ə ŋ, er: ə ɻ, i: i, ia: j a,
    ian: j ɛ n, iang: j a ŋ, iao: j a u, ie: j e, in: i n, ing: i ŋ, iong: j ʊ ŋ, iu: j o u, o: o, ong: ʊ ŋ,
    ou: o u, u: u, ua: w a, uai: w a i, uan: w a n, uang: w a ŋ, ue: ɥ e, ui: w e i, un: w ə n, uo: w o,
    ü: "y", üe: ɥ e, yi: i, yin: i n, ying: i ŋ, wu: u, yu: "y", yue: ɥ e, yuan: ɥ ɛ n, yun: y n, m: m,
    "n": "n", ng: ŋ, ya: j a, yan: j ɛ n, yang: j a ŋ, yao: j a u, ye: j e, yo: j o, yong: j ʊ ŋ, you: j o u,
    wa: w a, wai: w a i, wan: w a n, wang: w a ŋ, wei: w e i, wen: w ə n, weng: w ə ŋ, wo: w o
  }
  finals_after:
    zh ch sh r z c s: {i: ɨ}
    j q x: {u: "y", uan: ɥ ɛ n, un: y n}
    b p m f: {o: w o}
yue:
  initials: {
    b: p, p: pʰ, m: m, f: f, d: t, t: tʰ, "n": "n", l: l, g: k, k: kʰ, ng: ŋ, h: h, gw: k w, kw: kʰ w, w: w,
    z: ts, c: tsʰ, s: s, j: j
  }
  finals: {
    aa: aː, aai: aː i, aau: aː u, aam: aː m, aan: aː n, aang: aː ŋ, aap: aː p, aat: aː t, aak: aː k, a: ɐ,
    ai: ɐ i, au: ɐ u, am: ɐ m, an: ɐ n, ang: ɐ ŋ, ap: ɐ p, at: ɐ t, ak: ɐ k, e: ɛː, eu: ɛː u, em: ɛː m,
    en: ɛː n, eng: ɛː ŋ, ep: ɛː p, et: ɛː t, ek: ɛː k, i: iː, iu: iː u, im: iː m, in: iː n, ip: iː p,
    it: iː t, o: ɔː, oi: ɔː i, "on": ɔː n, ong: ɔː ŋ, ot: ɔː t, ok: ɔː k, u: uː, ui: uː i, un: uː n, ut: uː t,
    oe: œː, oeng: œː ŋ, oet: œː t, oek: œː k, eon: ɵ n, eot: ɵ t, yu: yː, yun: yː n, yut: yː t, ei: e i,
    ing: e ŋ, ik: e k, ou: o u, ung: o ŋ, uk: o k, eoi: ɵ y, m: m, ng: ŋ
  }
  finals_after: {}
