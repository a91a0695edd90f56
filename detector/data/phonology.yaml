# A phone is a set of traits. Each table below gives a trait to the letters beside it.
consonants:
  place:
    bilabial: p b m ɸ β ʙ ɓ ʘ
    labiodental: f v ʋ ɱ ⱱ
    labiovelar: w ʍ
    interdental: θ ð ǀ
    alveolar: t d n s z l r ɾ ɹ ɬ ɮ ɺ ɗ ǃ ǁ
    postalveolar: ʃ ʒ ɧ
    alveolopalatal: ɕ ʑ ȶ ȡ ȵ ȴ
    retroflex: ʈ ɖ ɳ ɭ ʂ ʐ ɻ ɽ ᶑ ꞎ
    dorsopalatal: c ɟ ç ʝ ɲ ʎ j ɥ ʄ ǂ
    dorsovelar: k ɡ ŋ x ɣ ɰ ʟ ɠ
    uvular: q ɢ ɴ χ ʁ ʀ ʛ
    pharyngeal: ħ ʕ ʡ ʜ ʢ
    glottal: h ɦ ʔ
  manner:
    plosive: p b t d ȶ ȡ ʈ ɖ c ɟ k ɡ q ɢ ʡ ʔ
    implosive: ɓ ɗ ᶑ ʄ ɠ ʛ
    click: ʘ ǀ ǃ ǁ ǂ
    nasal: m ɱ n ȵ ɳ ɲ ŋ ɴ
    fricative: ɸ β f v θ ð s z ɬ ɮ ꞎ ʃ ʒ ɧ ɕ ʑ ʂ ʐ ç ʝ x ɣ χ ʁ ħ ʕ ʜ ʢ h ɦ
    trill: ʙ r ʀ
    tap: ⱱ ɾ ɽ ɺ
    approximant: ʋ w ʍ ɹ ɻ j ɥ ɰ l ɭ ʎ ȴ ʟ
  other:
    voiceless: p t ȶ ʈ c k q ʡ ʔ ʘ ǀ ǃ ǁ ǂ ɸ f θ s ɬ ꞎ ʃ ɧ ɕ ʂ ç x χ ħ ʜ h ʍ
    sibilant: s z ʃ ʒ ɕ ʑ ʂ ʐ
    lateral: l ɭ ʎ ȴ ʟ ɬ ɮ ꞎ ɺ ǁ
    rhotic: r ɾ ɽ ɹ ɻ ʀ ɺ
    glide: j w ʋ ɥ ɰ ʍ

vowels:
  height:
    high: i y ɨ ʉ ɯ u
    near_high: ɪ ʏ ᵻ ᵿ ʊ
    high_mid: e ø ɘ ɵ ɤ o
    mid: ə
    low_mid: ɛ œ ɜ ɞ ʌ ɔ
    near_low: æ ɐ
    low: a ɶ ɑ ɒ
  backness:
    front: i y ɪ ʏ e ø ɛ œ æ ɶ
    central: ɨ ʉ ᵻ ᵿ ɘ ɵ ə ɜ ɞ ɐ a
    back: u ʊ ɯ o ɤ ɔ ɒ ɑ ʌ
  other:
    round: y ʏ ø œ ɶ ʉ ᵿ ɵ ɞ u ʊ o ɔ ɒ

# Diacritics, and the trait that each adds. Those not listed, tones and stress among them, add none.
marks:
  aspirated: "ʰʱ"
  breathy: "\u0324"
  long: "ː"
  nasalised: "\u0303"
  palatalised: "ʲ"
  labialised: "ʷ"
  velarised: "ˠ\u0334"
  pharyngealised: "ˤ"
  ejective: "ʼ"
  dentalised: "\u032a"
  rhoticised: "˞"
  syllabic: "\u0329\u030d"
  non_syllabic: "\u032f\u0311"
  devoiced: "\u0325\u030a"
  revoiced: "\u032c"

# Other ways to write a letter or a mark.
spellings: {
  g: ɡ, ":": ː, "'": ʼ, "’": ʼ, ʦ: ts, ʣ: dz, ʧ: tʃ, ʤ: dʒ, ʨ: tɕ, ʥ: dʑ, ɚ: ə˞, ɝ: ɜ˞, ɫ: lˠ, ǝ: ə,
  ɩ: ɪ, ɷ: ʊ, ε: ɛ, γ: ɣ, ı: i, ɿ: ɨ, ʅ: ɨ, ˁ: ˤ, ł: ɬ, ᴀ: a, ᴇ: ɛ, ʆ: ɕ, ʓ: ʑ, ɼ: r
}

# Derived traits, in order. A phone has one if it fits any line: all of its traits, and none with a minus.
# These are the feature columns.
features:
  speech: [vowel, consonant]
  vowel: [vowel]
  close: [high, near_high]
  open: [low, near_low]
  front: [front]
  back: [back]
  round: [round]
  voiced: [-voiceless]
  stop: [plosive, implosive, click, affricate]
  fricative: [fricative]
  nasal: [nasal]
  lateral: [lateral]
  rhotic: [rhotic]
  glide: [glide]
  sibilant: [sibilant]
  delayed_release: [affricate, fricative -glottal]
  aspirated: [consonant aspirated, consonant breathy]
  labial: [bilabial, labiodental, labiovelar]
  dental: [interdental, alveolar]
  retroflex: [retroflex]
  palatal: [postalveolar, alveolopalatal, dorsopalatal]
  velar: [dorsovelar, uvular]
  glottal: [glottal]
  anterior: [labial -labiovelar, dental]
  high_specified: [vowel, labiovelar, alveolopalatal, dorsopalatal, velar]

# The manner that a forecast names: the first that fits.
manners:
  stop: [stop]
  nasal: [nasal]
  fricative: [fricative]
  liquid: [lateral, rhotic, trill, tap]
  glide: [glide]

silences: ["", sil, sp, <p:>, <p>, <sil>, <eps>, pau, "h#", epi, silence, _, "#"]
unknown_words: [spn, <unk>, <usb>, <nib>, "[bracketed]", "?"]

arpabet: {
  AA: ɑ, AE: æ, AH: ʌ, AH0: ə, AO: ɔ, AW: aʊ, AX: ə, AXR: ɚ, AY: aɪ, EH: ɛ, ER: ɝ, ER0: ɚ, EY: eɪ, IH: ɪ,
  IX: ɨ, IY: i, OW: oʊ, OY: ɔɪ, UH: ʊ, UW: u, UX: ʉ, B: b, CH: tʃ, D: d, DH: ð, DX: ɾ, EL: l̩, EM: m̩, EN: n̩,
  ENG: ŋ̍, F: f, G: ɡ, HH: h, H: h, HV: ɦ, JH: dʒ, K: k, L: l, M: m, "N": n, NG: ŋ, NX: ɾ̃, P: p, Q: ʔ, R: ɹ,
  S: s, SH: ʃ, T: t, TH: θ, V: v, W: w, WH: ʍ, "Y": j, Z: z, ZH: ʒ
}

# X-SAMPA, as the MAUS aligner writes it. Lower-case letters are IPA already.
sampa: {
  "t`": ʈ, "d`": ɖ, "n`": ɳ, "l`": ɭ, "s`": ʂ, "z`": ʐ, "r`": ɽ, 'r\`': ɻ, 'r\': ɹ, 's\': ɕ, 'z\': ʑ,
  'h\': ɦ, 'j\': ʝ, 'J\': ɟ, 'p\': ɸ, 'v\': ʋ, 'R\': ʀ, 'X\': ħ, '?\': ʕ, 'M\': ɰ, '@\': ɘ, '3\': ɞ,
  "@`": ɚ, "3`": ɝ, _h: ʰ, _j: ʲ, "'": ʲ, _w: ʷ, _d: "\u032a", _0: "\u0325", _t: "\u0324", "_>": ʼ, _: "",
  "~": "\u0303", "=": "\u0329", A: ɑ, B: β, C: ç, D: ð, E: ɛ, F: ɱ, G: ɣ, H: ɥ, I: ɪ, J: ɲ, K: ɬ, L: ʎ, M: ɯ,
  "N": ŋ, O: ɔ, P: ʋ, Q: ɒ, R: ʁ, S: ʃ, T: θ, U: ʊ, V: ʌ, W: ʍ, X: χ, "Y": ʏ, Z: ʒ, "@": ə, "{": æ, "}": ʉ,
  "1": ɨ, "2": ø, "3": ɜ, "4": ɾ, "5": ɫ, "6": ɐ, "7": ɤ, "8": ɵ, "9": œ, "&": ɶ, "?": ʔ
}
