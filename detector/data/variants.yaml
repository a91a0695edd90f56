# What counts as saying a phone rightly. Keys are lists of language codes.

# The languages in which the difference tells words apart. Elsewhere it is never a mistake.
contrasts:
  aspiration: bn bpy gu hi hy hyw ka ko ku mr ne or pa qu sd th ur vi yue zh
  nasal_vowels: fr pt
  vowel_length: ar cs de dv et fi haw hu ja kn ky la lv mi ml om si sk ta te th
  consonant_length: am ar bn dv et fi gu hi hu it ja kn ml mr ne om pa si ta te ur
  trill: ca es eu hy kn ku ml pt sq ta

# Labels with no language are taken for English if English has them all.
english: >-
  p b t d k ɡ ʔ tʃ dʒ f v θ ð s z ʃ ʒ h m n ŋ l ɫ ɹ ɾ w ʍ j pʰ tʰ kʰ tʃʰ l̩ m̩ n̩ i iː ɪ ɛ æ ɑ ɑː ɒ ɔ ɔː ʊ u uː ʌ ə ɐ
  ɜ ɜː ɚ ɝ eɪ aɪ ɔɪ aʊ oʊ əʊ ɪə eə ʊə

# For a label's letters, the other sounds that are right. `-` is silence.
anywhere:
  all: {
    h: ɦ, ɦ: h, x: χ, χ: x ʁ, ʁ: ʀ χ, ʀ: ʁ r, ɱ: m, ʋ: v w, β: b v ʋ w, ɸ: f, ɐ: a ə ʌ, a: ɐ ɑ, ɑ: a, ɒ: ɑ ɔ, ɜ: ə,
    ʌ: ɐ, j: i ɪ, w: u ʊ, ɽ: ɖ ɾ, ɕ: ʃ, ʑ: ʒ, tɕ: tʃ, dʑ: dʒ, ʃ: ɕ, ʒ: ʑ, tʃ: tɕ, dʒ: dʑ, ɻ: ɹ, ɹ: ɻ, c: k tʃ tɕ,
    ɟ: ɡ dʒ dʑ, q: k, ʔ: "- a e i o u ə ɐ ɛ ɪ ɔ ʊ ɑ h ɦ t k"
  }
  en: {ə: ɪ ʌ ɐ ɜ ʊ, ɜ: ɹ, ʌ: ə, ɔ: ɑ ɒ o, ɑ: ɒ, ɾ: t d, ʍ: w, r: ɹ}
  de: {ʁ: r ɾ ɐ, ɐ: ɜ, ɜ: ɐ a}
  es ca eu pt: {b: β, d: ð, ɡ: ɣ, ð: d, ɣ: ɡ}
  es: {x: h, ʝ: j ʎ dʒ ʒ ʃ, ʎ: ʝ j, e: ɛ, ɛ: e, o: ɔ}
  nl: {r: ʁ ʀ ɹ, ɣ: x χ, v: f}
  ml ta: {p: b, t: d ð, ʈ: ɖ, k: ɡ ɣ, tʃ: dʒ}
between_vowels:
  en: {t: ɾ d, d: ɾ}
  bn dv gu hi kn ml mr ne pa ta te ur: {ɖ: ɽ}
before_no_vowel:
  all: {n: ŋ ɱ}
  en: {t: ʔ, z: s}
