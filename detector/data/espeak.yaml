# The voice for a code, where it is not the code itself.
voices: {en: en-us, es: es-419, es-es: es, fr: fr-fr}

# Voices that are not used, by what version 1.51 does with ordinary words.
refused:
  as chr hak ja kok: eSpeak NG says the names of its letters
  he: eSpeak NG leaves out its vowels
  gn ht mt my piqd quc shn th tn: eSpeak NG misreads its spelling
  cmn yue zh: only Mandarin and Cantonese are built in

# The languages that are written in each script. Every voice reads Latin letters too.
scripts:
  Arabic: ar fa sd ug ur
  Armenian: hy hyw
  Bengali: bn bpy
  Cyrillic: ba be bg cv kk ky mk nog ru sr tt uk uz
  Devanagari: hi mr ne
  Ethiopic: am
  Georgian: ka
  Greek: el grc
  Gujarati: gu
  Gurmukhi: pa
  Hangul: ko
  Kannada: kn
  Malayalam: ml
  Oriya: or
  Sinhala: si
  Tamil: ta
  Telugu: te

# Letters that it would name or misread. Between [[ and ]] is its own notation.
respellings:
  or: {ୱ: ଵ, "ଡ\u0b3c": ଡ, "ଢ\u0b3c": ଢ}
  bg mk ru sr: {"\u0301": ""}  # Stress, as learners' texts mark it.
  sw: {"ng'": "[[N]]"}

# What it writes for sounds that have no IPA in its tables, with `_` between phones.
symbols:
  all: {
    r.: ɽ, r._h: ɽʱ, s.: ʂ, ts.: ʈʂ, ts.h: ʈʂʰ, "t[": t̪, "d[": d̪, 'u"': ʉ, "??": ʊ_ɐ, "?": ʔ, A: ɑ, X: χ, Φ: ɸ,
    S: ʃ, Z: ʒ, "N": ŋ, K: ɬ, ᵻ: ɪ, ɚ: ə_ɹ, ɚ_ɹ: ə_ɹ, ːː: ː, ʲʲ: ʲ, _ʲ_ʲ: ʲ, "-": "", "+": "", ^: "", "`": "", "#": ""
  }
  am om qu: {"`": ʼ, "`_ʔ": ʼ, "??": ʔ}
  ar: {a.: a, i.: i, u.: u, t̪: tˤ, s̪: sˤ}
  da: {"?": "", ʔ: ""}  # Stød, a quality of the voice.
  is kl: {"tl#": t_ɬ, "l#": l̥, "r#": r̥, "m#": m̥, "n#": n̥, "ɲ#": ɲ̊, "ŋ#": ŋ̊, "h_n#": n̥}
  kk nog: {ʔ: ""}  # The soft sign.
  ko: {q: ɡ, q-: k, kh: kʰ, k_h: kʰ, ph: pʰ, p_h: pʰ, th: tʰ, t_h: tʰ, tʃ_h: tɕʰ, tɕ_h: tɕʰ, ɐ: a}
  ky: {"t[": t, "d[": d, q: k, X: x, oe: ø}
  qu: {k_h: kʰ, p_h: pʰ, t_h: tʰ, q_h: qʰ, tʃ_h: tʃʰ}
  vi: {ɜː: ɜː, ɜ: "", t̪: t, tʃ: tɕ, "y": ɯ, aː: a}  # A short ɜ is the tone numbered 3.

classes:
  C: "[b d dˤ dʒ f h j k l m n q r s sˤ t tˤ w x z ð ħ ɣ ʃ ʔ ʕ θ χ]"  # Arabic's

# Corrections to its IPA, in the notation of rewriting.py. A word that is given capitals is unknown.
rules:
  ar: ["> UNVOWELLED / (# | C) C _ C"]  # A word that its dictionary lacks gets no short vowels.
  bn bpy gu hi kn ml mr ne or pa sd si ta te ur:
    - "[c cʰ cː cʰcʰ cʰː ɟ ɟʰ ɟː] > [tʃ tʃʰ tʃː tʃʰː tʃʰː dʒ dʒʱ dʒː]"
    - "[t tʰ tː tʰː d dʰ dː dʰː] > [t̪ t̪ʰ t̪ː t̪ʰː d̪ d̪ʱ d̪ː d̪ʱː]"
    - "[bʰ ɖʰ ɡʰ] > [bʱ ɖʱ ɡʱ]"
  kn ml ta te:
    - "[ɐ ʌ ɹ ɽ ʲ] > [a a ɾ ɻ j]"
    - "n > ɳ / _ [ʈ ɖ]"
  bs hbs hr mk sr: ["[æ ɐ ɑ ɪ ʊ] > [a a a i u]"]
  cy: [ø > ə]
  de: [r > ʁ]
  fa: ["[a aː q] > [æ æː ɣ]"]
  lt: ["[a e i u] > [ɐ ɛ ɪ ʊ]"]
  lb: [ɳ > ŋ]
  be lt uk: ["[ɭ ɭʲ] > [l lʲ]"]
  mi: ["[ʉ ʉː] > [u uː]"]
  nb no: [x > ç]
  ne: ["[tʃ tʃʰ tʃː tʃʰː dʒ dʒʱ dʒː] > [ts tsʰ tsː tsʰː dz dzʰ dzː]"]
  or: ["[ɖ ɖʱ] > [ɽ ɽʱ] / [a e i o u ɔ] _ [a e i o u ɔ]"]
  pt-br: ["[æ y] > [ɐ i]"]
  ru: ["[ɑ y ɭ ɭʲ ʉ] > [a ɨ l lʲ u]"]
  sv: [sx > x]
  tr tt: [ɫ > l]
