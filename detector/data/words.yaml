# Single words, by a list of languages. Commas part a word's pronunciations.

# These come before the rules and eSpeak NG, which would mostly say a letter's name.
fixed:
  en: {
    a: ə, "'s": "z, s", "'d": d, "'m": m, "'t": t, "'n": ə n, "'n'": ə n, "'em": ə m, "o'": ə,
    "'cause": "k ə z, k ʌ z, k ɔː z"
  }
  ca fr it: {"d'": d, "l'": l, "m'": m, "n'": "n", "s'": s, "t'": t}
  ca: {"'l": l, "'m": m, "'n": "n", "'s": s, "'t": t}
  fr: {"c'": s, "j'": ʒ, t: t, à: a, "y": i}
  it: {"c'": tʃ, "v'": v, "e'": ɛ, è: ɛ}
  af de lb nl: {"'s": s, "'t": ə t, "'m": ə m}
  af: {"'n": ə}
  de nl: {"'n": ə n}
  nl: {"'k": k, "'r": ə r}
  cy: {"'r": r, "'n": "n", "'m": m, i: i}
  ga gd: {"b'": b, "d'": d, "m'": m, "'s": s}
  el: {"θ'": θ, "κ'": k, "μ'": m, "ν'": "n", "π'": p, "σ'": s, "τ'": t, ω: o}
  hu: {s: ʃ}
  pt: {à: a}
  ro: {c: k, l: l, m: m, "n": "n", s: s, v: v}
  bs hbs hr sr: {k: k, s: s}
  cs sk: {k: "k, ɡ", s: "s, z", v: "v, f", z: "z, s"}
  pl: {w: "v, f", z: "z, s"}
  sl: {h: x, k: k, s: s, v: "u, w, ʋ", z: z}
  bg mk ru sr: {в: "v, f", к: "k, ɡ", с: "s, z"}
  ru: {б: "b, p", ж: "ʒ, ʃ", й: j, л: lʲ, м: m, х: x}
  bg: {й: j, ѝ: i}
  mk: {ѝ: i, ѐ: ɛ}
  be: {з: "z, s", ж: "ʒ, ʃ", б: "b, p"}
  hy hyw: {է: e}

# Forms of running speech, which are right whatever a lexicon says.
weak:
  en: {
    a: "ə, e ɪ, ʌ", an: "ə n, æ n, n", the: "ð ə, ð i, ð iː, ð ɪ, ð ʌ", some: "s ə m, s m",
    and: "ə n d, ə n, n, æ n, æ n d", but: b ə t, or: "ə ɹ, ɔː ɹ", nor: n ə ɹ, as: "ə z, æ z",
    than: "ð ə n, ð æ n", that: "ð ə t, ð æ t", because: "b ɪ k ə z, b ɪ k ʌ z, b ɪ k ɔː z, b ɪ k ɒ z, k ə z",
    at: "ə t, æ t", for: "f ə ɹ, f ɔː ɹ", from: "f ɹ ə m, f ɹ ʌ m, f ɹ ɒ m", of: "ə v, ə, ʌ v, ɒ v",
    to: "t ə, t ʊ, t uː", into: "ɪ n t ə, ɪ n t uː", onto: "ɒ n t ə, ɒ n t uː", upon: ə p ə n, till: t ə l,
    am: "ə m, m, æ m", are: "ə ɹ, ɑː ɹ", is: "z, s, ə z", was: "w ə z, w ʌ z, w ɒ z", were: w ə ɹ, be: "b i, b ɪ",
    been: "b ɪ n, b iː n", do: "d ə, d ʊ", does: d ə z, have: "h ə v, ə v, v, æ v, h æ f",
    has: "h ə z, ə z, æ z, h æ s", had: "h ə d, ə d, æ d", can: "k ə n, k n, k æ n", could: k ə d,
    shall: "ʃ ə l, ʃ l", should: ʃ ə d, will: "w ə l, ə l, l", would: "w ə d, ə d", must: "m ə s t, m ə s",
    he: "h i, iː, i", him: "ɪ m, ə m", his: ɪ z, her: "h ə ɹ, ə ɹ", she: ʃ i, me: m i, we: w i, us: ə s,
    you: "j ə, j ʊ", your: "j ə ɹ, j ʊ ɹ, j ɔː ɹ", "you're": "j ə ɹ, j ʊ ɹ, j ɔː ɹ", our: "ɑː ɹ, a ʊ ɹ, a ʊ ə ɹ",
    them: "ð ə m, ə m", there: ð ə ɹ, their: ð ə ɹ, who: "h u, uː", it: ə t, just: "dʒ ə s t, dʒ ə s",
    "don't": d o ʊ n, "i'll": ɑː l, "we'll": w ɪ l, "we're": w ə ɹ
  }

# Homographs, and words that speakers differ on, unless a lexicon lists the word.
# English is written with r and with ɒ; `accents` suits it to the voice.
alternatives:
  en: {
    either: "iː ð ə ɹ, a ɪ ð ə ɹ", neither: "n iː ð ə ɹ, n a ɪ ð ə ɹ", read: "ɹ iː d, ɹ ɛ d",
    live: "l ɪ v, l a ɪ v", lives: "l ɪ v z, l a ɪ v z", lead: "l iː d, l ɛ d", wind: "w ɪ n d, w a ɪ n d",
    winds: "w ɪ n d z, w a ɪ n d z", wound: "w uː n d, w a ʊ n d", tear: "t ɪ ɹ, t ɛ ɹ", tears: "t ɪ ɹ z, t ɛ ɹ z",
    bow: "b o ʊ, b a ʊ", bows: "b o ʊ z, b a ʊ z", row: "ɹ o ʊ, ɹ a ʊ", sow: "s o ʊ, s a ʊ", bass: "b e ɪ s, b æ s",
    dove: "d ʌ v, d o ʊ v", close: "k l o ʊ s, k l o ʊ z", use: "j uː s, j uː z", uses: "j uː s ɪ z, j uː z ɪ z",
    used: "j uː z d, j uː s t", house: "h a ʊ s, h a ʊ z", houses: "h a ʊ z ɪ z, h a ʊ s ɪ z",
    excuse: "ɪ k s k j uː s, ɪ k s k j uː z", abuse: "ə b j uː s, ə b j uː z", refuse: "ɹ ɪ f j uː z, ɹ ɛ f j uː s",
    minute: "m ɪ n ɪ t, m a ɪ n uː t", desert: "d ɛ z ə ɹ t, d ɪ z ɜː t", present: "p ɹ ɛ z ə n t, p ɹ ɪ z ɛ n t",
    presents: "p ɹ ɛ z ə n t s, p ɹ ɪ z ɛ n t s", record: "ɹ ɛ k ə ɹ d, ɹ ɛ k ɔː ɹ d, ɹ ɪ k ɔː ɹ d",
    records: "ɹ ɛ k ə ɹ d z, ɹ ɪ k ɔː ɹ d z", object: "ɒ b dʒ ɛ k t, ə b dʒ ɛ k t",
    subject: "s ʌ b dʒ ɪ k t, s ə b dʒ ɛ k t", project: "p ɹ ɒ dʒ ɛ k t, p ɹ ə dʒ ɛ k t",
    produce: "p ɹ ə d uː s, p ɹ ə d j uː s, p ɹ o ʊ d uː s", progress: "p ɹ ɒ ɡ ɹ ɛ s, p ɹ o ʊ ɡ ɹ ɛ s, p ɹ ə ɡ ɹ ɛ s",
    content: "k ɒ n t ɛ n t, k ə n t ɛ n t", contract: "k ɒ n t ɹ æ k t, k ə n t ɹ æ k t",
    conduct: "k ɒ n d ʌ k t, k ə n d ʌ k t", contest: "k ɒ n t ɛ s t, k ə n t ɛ s t",
    conflict: "k ɒ n f l ɪ k t, k ə n f l ɪ k t", perfect: "p ɜː f ɪ k t, p ə ɹ f ɛ k t",
    permit: "p ɜː m ɪ t, p ə ɹ m ɪ t", rebel: "ɹ ɛ b ə l, ɹ ɪ b ɛ l", suspect: "s ʌ s p ɛ k t, s ə s p ɛ k t",
    address: "ə d ɹ ɛ s, æ d ɹ ɛ s", adult: "ə d ʌ l t, æ d ʌ l t", research: "ɹ iː s ɜː tʃ, ɹ ɪ s ɜː tʃ",
    separate: "s ɛ p ə ɹ e ɪ t, s ɛ p ə ɹ ə t, s ɛ p ɹ ə t", estimate: "ɛ s t ɪ m e ɪ t, ɛ s t ɪ m ə t",
    graduate: "ɡ ɹ æ dʒ u e ɪ t, ɡ ɹ æ dʒ u ə t", learned: "l ɜː n d, l ɜː n t, l ɜː n ɪ d",
    with: "w ɪ ð, w ɪ θ", without: "w ɪ ð a ʊ t, w ɪ θ a ʊ t", often: "ɒ f ə n, ɒ f t ə n, ɔː f ə n, ɔː f t ə n",
    again: "ə ɡ ɛ n, ə ɡ e ɪ n", against: "ə ɡ ɛ n s t, ə ɡ e ɪ n s t", "on": "ɒ n, ɔː n",
    what: "w ʌ t, w ɒ t", want: "w ɒ n t, w ɔː n t, w ʌ n t", aunt: "æ n t, ɑː n t", "can't": "k æ n t, k ɑː n t",
    route: "ɹ uː t, ɹ a ʊ t", data: "d e ɪ t ə, d æ t ə, d ɑː t ə", tomato: "t ə m e ɪ t o ʊ, t ə m ɑː t o ʊ",
    schedule: "s k ɛ dʒ uː l, ʃ ɛ d j uː l", leisure: "l iː ʒ ə ɹ, l ɛ ʒ ə ɹ", vase: "v e ɪ s, v e ɪ z, v ɑː z",
    garage: "ɡ ə ɹ ɑː ʒ, ɡ ə ɹ ɑː dʒ, ɡ æ ɹ ɪ dʒ", herb: "ɜː b, h ɜː b", envelope: "ɛ n v ə l o ʊ p, ɒ n v ə l o ʊ p",
    direct: "d ə ɹ ɛ k t, d a ɪ ɹ ɛ k t", direction: "d ə ɹ ɛ k ʃ ə n, d a ɪ ɹ ɛ k ʃ ə n",
    new: "n uː, n j uː", knew: "n uː, n j uː", news: "n uː z, n j uː z", due: "d uː, d j uː",
    student: "s t uː d ə n t, s t j uː d ə n t", tuesday: "t uː z d e ɪ, t j uː z d e ɪ, t uː z d i",
    sure: "ʃ ʊ ɹ, ʃ ɔː ɹ, ʃ ɜː", poor: "p ʊ ɹ, p ɔː ɹ", room: "ɹ uː m, ɹ ʊ m", roof: "ɹ uː f, ɹ ʊ f",
    clothes: "k l o ʊ ð z, k l o ʊ z", february: "f ɛ b ɹ u ɛ ɹ i, f ɛ b j u ɛ ɹ i", every: "ɛ v ɹ i, ɛ v ə ɹ i",
    family: "f æ m ə l i, f æ m l i", different: "d ɪ f ɹ ə n t, d ɪ f ə ɹ ə n t", camera: "k æ m ɹ ə, k æ m ə ɹ ə",
    favorite: "f e ɪ v ɹ ɪ t, f e ɪ v ə ɹ ɪ t", favourite: "f e ɪ v ɹ ɪ t, f e ɪ v ə ɹ ɪ t",
    interesting: "ɪ n t ɹ ə s t ɪ ŋ, ɪ n t ə ɹ ɛ s t ɪ ŋ", comfortable: "k ʌ m f t ə b ə l, k ʌ m f ə ɹ t ə b ə l",
    twenty: "t w ɛ n t i, t w ɛ n i", dr: "d ɒ k t ə ɹ, d ɹ a ɪ v", st: "s e ɪ n t, s t ɹ iː t"
  }
  zh: {
    地: "t i, t ɤ", 得: "t ɤ, t e i", 了: "l ɤ, l j a u", 着: "ʈʂ ɤ, ʈʂ a u", 著: "ʈʂ ɤ, ʈʂ u", 还: "x a i, x w a n",
    還: "x a i, x w a n", 长: "ʈʂ a ŋ, ʈʂʰ a ŋ", 長: "ʈʂ a ŋ, ʈʂʰ a ŋ", 谁: "ʂ e i, ʂ w e i", 誰: "ʂ e i, ʂ w e i",
    这: "ʈʂ ɤ, ʈʂ e i", 這: "ʈʂ ɤ, ʈʂ e i", 那: "n a, n e i", 儿: "ə ɻ, ɻ", 兒: "ə ɻ, ɻ", "2": "ə ɻ, l j a ŋ"
  }

# By the whole code.
accents:
  en en-us en-ca: ["ɒ > ɑː"]
  en-gb en-gb-x-rp en-gb-x-gbcwmd en-gb-x-gbclan en-au en-nz en-za:
    - o ʊ > ə ʊ
    - "> ə / [ɪ ʊ] _ ɹ [^ V]"
    - "ɛ > e ə / _ ɹ [^ V]"
    - "ɹ > / _ [^ V]"
