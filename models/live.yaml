# The recipe of the shipped `live` bundle.
hold_out:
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
credits:
  - Malayalam Speech Corpus, Swathanthra Malayalam Computing (github.com/kavyamanohar/msc-reviewed-speech), CC BY-SA 4.0
  - Kannada recordings by Ajay Halthor (github.com/ajhalthor/Kannada-Speech-to-Text), MIT
  - The Bengali course of KDE Artikulate (github.com/KDE/artikulate-data), CC BY-SA 3.0
  - LibriSpeech, Panayotov et al. (2015), CC BY 4.0
  - Mandarin words by Yue Tan, for Shtooka (github.com/hugolpz/audio-cmn), CC BY-SA
  - Google’s Nepali corpus, OpenSLR 54, CC BY-SA 4.0
  - Mozilla Common Voice, CC0, for the other languages
  - The labels are automatic. Pronunciations come from spelling rules, eSpeak NG, Epitran, pypinyin, ToJyutping, TLTK
    and Google’s Bengali lexicon (CC BY 4.0), and times from the aligner of Phonoscope 0.1. The aligned copy is not
    distributed.
  - Learners of English, children among them, from the training half of speechocean762, Zhang et al. (2021),
    OpenSLR 101. Their phones are model-labelled; the scores are the corpus’s experts’.
  - Noises from the Blanket app, by kvgarlic and Falcet (CC0), alex36917, Digifish music and SDLx (CC BY) and ezwa
    (public domain); sounds from ESC-10, Piczak (2015), CC BY 3.0; music by Macroform (Paul Shuler), CC BY-SA 3.0;
    rooms from the OpenAIR library, public domain and CC BY-SA
  - A teacher built on the encoder of Whisper small, Radford et al. (2023), Apache 2.0, was used in training only.
