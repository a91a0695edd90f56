# The recipe of the shipped `live` bundle.
hold_out:
  calibration: 0.035
  noises: [city, waves]
live:
  steps: 32000
  teacher: facebook/wav2vec2-base-960h
  realign: true
credits:
  - Malayalam Speech Corpus, Swathanthra Malayalam Computing (github.com/kavyamanohar/msc-reviewed-speech), CC BY-SA 4.0
  - Kannada recordings by Ajay Halthor (github.com/ajhalthor/Kannada-Speech-to-Text), MIT
  - The Bengali course of KDE Artikulate (github.com/KDE/artikulate-data), CC BY-SA 3.0
  - LibriSpeech, Panayotov et al. (2015), CC BY 4.0
  - Mozilla Common Voice, CC0, for the other languages
  - The labels are automatic. Pronunciations come from spelling rules, eSpeak NG and Google’s Bengali lexicon
    (CC BY 4.0), and times from the Montreal Forced Aligner. For training, the teacher realigned them.
    The aligned copy is not distributed.
  - Noises from the Blanket app, by kvgarlic and Falcet (CC0), alex36917, Digifish music and SDLx (CC BY) and ezwa
    (public domain)
  - A teacher built on wav2vec 2.0 base 960h, Baevski et al. (2020), Apache 2.0, was used in training only.
