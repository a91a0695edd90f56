name: Sinhala
consonants: {
  ක: k, ඛ: k, ග: ɡ, ඝ: ɡ, ඞ: ŋ, ඟ: ᵑɡ, ච: tʃ, ඡ: tʃ, ජ: dʒ, ඣ: dʒ, ඤ: ɲ, ඥ: ɲ, ඦ: ⁿdʒ, ට: ʈ, ඨ: ʈ, ඩ: ɖ, ඪ: ɖ,
  ණ: "n", ඬ: ⁿɖ, ත: t̪, ථ: t̪, ද: d̪, ධ: d̪, න: "n", ඳ: ⁿd̪, ප: p, ඵ: p, බ: b, භ: b, ම: m, ඹ: ᵐb, ය: j, ර: r,
  ල: l, ව: ʋ, ශ: ʃ, ෂ: ʃ, ස: s, හ: h, ළ: l, ෆ: f
}
signs: {
  "්": "", "ා": aː, "ැ": æ, "ෑ": æː, "ි": i, "ී": iː, "ු": u, "ූ": uː, "ෘ": r u, "ෲ": r uː, "ෙ": e, "ේ": eː,
  "ෛ": a j, "ො": o, "ෝ": oː, "ෞ": a ʋ, "ෟ": l u
}
letters: {
  අ: a, ආ: aː, ඇ: æ, ඈ: æː, ඉ: i, ඊ: iː, උ: u, ඌ: uː, ඍ: r i, ඎ: r iː, එ: e, ඒ: eː, ඓ: a j, ඔ: o, ඕ: oː,
  ඖ: a ʋ, "ං": ŋ, "ඃ": h
}
rules:
  # The inherent vowel is a in the first syllable and in closed ones, and otherwise ə.
  - "A > ə / # k _ [r l] A"
  - "A > a / # C* _"
  - "A > a / _ ([^ V # r] [C #] | r C)"
  - A j i > a j
  - "j i > j / a _ C"
  - A > a / [a æ e o] h _
  - A > a / [A ə] h _
  - A > a / _ h a
  - A > a / _ r u
  - ʋ u > ʋ / a _ C
  - A > ə
  - "j i > j / V _ #"
  - "ʋ > / # _ [u uː]"
  - "[t̪ d̪ k] > [t̪ː d̪ː kː] / V _ [r j]"
  # Endings are spelled long and said short.
  - "aː > a / V C+ V C* [ʋ l] _ #"
