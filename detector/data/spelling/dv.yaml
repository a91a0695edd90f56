# Dhivehi. Every letter carries a vowel or the sukun, but for the n of a prenasalised stop.
name: Dhivehi
letters: {
  "\u0780": h, "\u0781": ʂ, "\u0782": "n", "\u0783": ɾ, "\u0784": b, "\u0785": ɭ, "\u0786": k, "\u0787": ALIFU,
  "\u0788": ʋ, "\u0789": m, "\u078a": f, "\u078b": d̪, "\u078c": t̪, "\u078d": l, "\u078e": ɡ, "\u078f": ɲ,
  "\u0790": s, "\u0791": ɖ, "\u0792": z, "\u0793": ʈ, "\u0794": j, "\u0795": p, "\u0796": dʒ, "\u0797": tʃ,
  "\u0798": s, "\u0799": h, "\u079a": h, "\u079b": z, "\u079c": ʒ, "\u079d": ʃ, "\u079e": s, "\u079f": l,
  "\u07a0": t̪, "\u07a1": z, "\u07a2": ALIFU, "\u07a3": ɡ, "\u07a4": k, "\u07a5": ʋ, "\u07b1": ɳ,
  "\u07a6": a, "\u07a7": aː, "\u07a8": i, "\u07a9": iː, "\u07aa": u, "\u07ab": uː, "\u07ac": e, "\u07ad": eː,
  "\u07ae": o, "\u07af": oː, "\u07b0": SUKUN
}
rules:
  - t̪ SUKUN > j ʔ
  - "[ALIFU ʂ] SUKUN > ʔ"
  - "[ALIFU SUKUN] >"
  - ʔ > ŋ / _ [h V]
  - "n > ŋ / _ #"
  # A glottal stop doubles the next consonant.
  - "[p b t̪ d̪ ʈ ɖ tʃ dʒ k ɡ f s z ʃ m n l ʋ j ɾ] > [pː bː t̪ː d̪ː ʈː ɖː tʃː dʒː kː ɡː fː sː zː ʃː mː nː lː ʋː jː ɾː] / ʔ _"
  - ʔ > / _ C
