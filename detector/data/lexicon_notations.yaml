# The symbols of the lexicons in github.com/google/language-resources that are not the IPA they look like.
bn:
  signs: [O, E, T, D, "N", sh, i^, u^, e^, o^]
  ipa: {
    O: ɔ, E: æ, i^: j, u^: w, e^: e̯, o^: o̯, kh: kʰ, gh: ɡʱ, "N": ŋ, c: tʃ, ch: tʃʰ, j: dʒ, jh: dʒʱ,
    T: ʈ, Th: ʈʰ, D: ɖ, Dh: ɖʱ, t: t̪, th: t̪ʰ, d: d̪, dh: d̪ʱ, bh: bʱ, sh: ʃ
  }
si:
  signs: ["y"]
  ipa: {"y": j, c: tʃ, ɟ: dʒ, t: t̪, d: d̪, ⁿd: ⁿd̪, w: ʋ}
jv:
  signs: [ex, ox, ng, ny, gl, dh, th, "y"]
  ipa: {
    ex: ə, ox: ɔ, ng: ŋ, ny: ɲ, gl: ʔ, th: ʈ, dh: ɖ, c: tʃ, j: dʒ, "y": j, sh: ʃ, sy: ʃ, hx: x, kh: x, "'": ʔ
  }
su:
  signs: [ex, eu, ng, ny, gl, "y"]
  ipa: {ex: ə, eu: ɤ, ng: ŋ, ny: ɲ, gl: ʔ, c: tʃ, j: dʒ, "y": j, sh: ʃ, sy: ʃ, hx: x}
