# What the languages here share. spelling.py explains the keys, and rewriting.py the rules.
#
# The letters are Devanagari's. Unicode lays out the other scripts of India in the same order, so these stand
# for them too. Capitals are symbols for the rules to settle: A the inherent vowel, M the anusvara, H the
# visarga, R the vowel r, CANDRA the candrabindu.
consonants: {
  क: k, ख: kʰ, ग: ɡ, घ: ɡʱ, ङ: ŋ, च: tʃ, छ: tʃʰ, ज: dʒ, झ: dʒʱ, ञ: ɲ, ट: ʈ, ठ: ʈʰ, ड: ɖ, ढ: ɖʱ, ण: ɳ,
  त: t̪, थ: t̪ʰ, द: d̪, ध: d̪ʱ, न: "n", ऩ: "n", प: p, फ: pʰ, ब: b, भ: bʱ, म: m,
  य: j, र: ɾ, ऱ: r, ल: l, ळ: ɭ, ऴ: ɻ, व: ʋ, श: ʃ, ष: ʂ, स: s, ह: h,
  "ज\u093c": z, "फ\u093c": f, "ड\u093c": ɽ, "ढ\u093c": ɽʱ
}
signs: {
  "ा": aː, "ि": i, "ी": iː, "ु": u, "ू": uː, "ृ": R, "ॄ": R, "ॅ": æ, "ॆ": e, "े": eː, "ै": a i,
  "ॉ": ɔ, "ॊ": o, "ो": oː, "ौ": a u, "्": ""
}
letters: {
  अ: A, आ: aː, इ: i, ई: iː, उ: u, ऊ: uː, ऋ: R, ॠ: R, ऌ: l i, ऍ: æ, ऎ: e, ए: eː, ऐ: a i, ऑ: ɔ, ऒ: o, ओ: oː,
  औ: a u, "ँ": CANDRA, "ं": M, "ः": H, "़": "", ऽ: ""
}

classes:
  V: "[A a aː i iː u uː e eː o oː æ æː ɔ ɛ ə əː ɯ ɤ]"
  C: "[^ V # M H CANDRA \u0303]"
  VELAR: "[k kʰ ɡ ɡʱ]"
  PALATAL: "[tʃ tʃʰ dʒ dʒʱ]"
  RETROFLEX: "[ʈ ʈʰ ɖ ɖʱ]"
  DENTAL: "[t̪ t̪ʰ d̪ d̪ʱ]"
  LABIAL: "[p pʰ b bʱ]"
  NASAL: "[m n ɳ ɲ ŋ]"

rules:
  - A - >
  - "- >"  # A sign with no consonant to sit on.
