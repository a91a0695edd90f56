# A sibling of `live` for held-out figures: the same recipe, with four languages kept out.
hold_out:
  languages: [te, hi, id, es]
  test: 0.04
  calibration: 0.03
  noises: [city, waves, macroform-robot_dity]
  rooms: [EmptyApartmentBedroom, SpokaneWomansClub]
doubtful:
  ml: {voiced: p t̪ ʈ k tʃ}
  en: {voiced: b d ɡ dʒ, aspirated: p t k tʃ}
  de: {voiced: b d ɡ dʒ, aspirated: p t k}
  sv: {aspirated: p t k}
  cy: {voiced: b d ɡ, aspirated: p t k}
  fa: {aspirated: p t k tʃ}
unaspirated: [ca, dv, el, eo, es, et, eu, fi, fr, hu, ia, id, it, lt, lv, nl, pl, pt, ro, ru, sl, ta]
spoken_as:
  bn: {h: ɦ}
  en: {ɹː: ɹ}
  hi: {h: ɦ}
  ne: {h: ɦ}
  nl: {h: ɦ}
  pa: {h: ɦ}
live:
  steps: 16000
  learning_rate: 0.003
  teacher: openai/whisper-small
forecast:
  steps: 26000
  learning_rate: 0.003
