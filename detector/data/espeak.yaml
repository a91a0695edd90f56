# The voice for a code, where it is not the code itself.
voices: {en: en-us, es: es-419, es-es: es}

# The languages that are written in each script. Every voice reads Latin letters too.
scripts:
  Arabic: ar fa sd ug ur
  Armenian: hy hyw
  Bengali: as bn bpy
  Cherokee: chr
  Cyrillic: ba be bg cv kk ky mk nog ru sr tt uk uz
  Devanagari: hi kok mr ne
  Ethiopic: am
  Georgian: ka
  Greek: el grc
  Gujarati: gu
  Gurmukhi: pa
  Han: cmn hak yue zh
  Hangul: ko
  Hebrew: he
  Hiragana: ja
  Kannada: kn
  Katakana: ja
  Malayalam: ml
  Myanmar: my shn
  Oriya: or
  Sinhala: si
  Tamil: ta
  Telugu: te
  Thai: th

# What it writes for sounds that have no IPA in its tables, with `_` between phones.
symbols: {
  r.: ɽ, r._h: ɽʱ, s.: ʂ, ts.: ʈʂ, ts.h: ʈʂʰ, i.: ɨ, "t[": t̪, "d[": d̪, 'u"': ʉ, "??": ʊ_ɐ, "?": ʔ, A: ɑ, X: χ, Φ: ɸ,
  ᵻ: ɪ, ɚ: ə_ɹ, ɚ_ɹ: ə_ɹ, ːː: ː, ʲʲ: ʲ, "-": "", "+": "", ^: "", "`": "", "#": ""
}

# Corrections to its IPA, by language, in the notation of rewriting.py.
rules:
  as bn bpy gu hi kn kok ml mr ne or pa sd si ta te ur:
    - "[c cʰ cː cʰcʰ cʰː ɟ ɟʰ ɟː] > [tʃ tʃʰ tʃː tʃʰː tʃʰː dʒ dʒʱ dʒː]"
    - "[t tʰ tː tʰː d dʰ dː dʰː] > [t̪ t̪ʰ t̪ː t̪ʰː d̪ d̪ʱ d̪ː d̪ʱː]"
    - "[bʰ ɖʰ ɡʰ] > [bʱ ɖʱ ɡʱ]"
  kn ml ta te:
    - "[ɐ ʌ ɹ ɽ ʲ] > [a a ɾ ɻ j]"
    - "n > ɳ / _ [ʈ ɖ]"
  de: [r > ʁ]
  en: ["eɪ > ə / # _ #"]  # Said alone, "a" is the letter.
  ru: ["[ɑ y ɭ ɭʲ ʉ] > [a ɨ l lʲ u]"]
