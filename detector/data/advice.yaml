# What a learner can do to turn the sound that was heard into the one that was meant.

# By a trait that only one of the two has: [if it was missing, if it was there unasked]. The gravest come first.
traits:
  vowel: [open your mouth and let the air flow freely, narrow the gap in your mouth]
  click: [suck the air in with a click, let the air flow outward]
  nasal: [let the air out through your nose, keep the air out of your nose]
  lateral: [hold your tongue's tip up and let the air pass its sides, let the air pass over the middle of your tongue]
  affricate: ["stop the air, then let it out with a hiss", ""]
  stop: [stop the air completely, keep the air flowing]
  trill: [let it roll, don't let it roll]
  tap: [make one quick tap, ""]
  fricative: [narrow the gap until the air hisses, ""]
  approximant: [leave a wider gap so that nothing touches or hisses, ""]
  delayed_release: ["", let go cleanly with no hiss]
  voiced: [let your voice buzz, switch your voice off]
  aspirated: [add a puff of air, hold back the puff of air]
  round: [round your lips, don't round your lips]
  nasalised: [let some air out through your nose, keep the air out of your nose]
  rhoticised: [curl your tongue back as for r, keep your tongue's tip down]

places:
  bilabial: use both lips
  labiovelar: round your lips
  labiodental: put your upper teeth on your lower lip
  interdental: put your tongue's tip between your teeth
  alveolar: put your tongue's tip just behind your upper teeth
  postalveolar: raise your tongue just behind the ridge of your gums
  alveolopalatal: raise the middle of your tongue, with its tip behind your lower teeth
  retroflex: curl your tongue's tip back
  dorsopalatal: raise the middle of your tongue to the roof of your mouth
  dorsovelar: raise the back of your tongue
  uvular: raise the very back of your tongue
  pharyngeal: tighten your throat
  glottal: make it in your throat, with your mouth open

# [if more is wanted, if less]
height: [open your mouth more, close your mouth a little]
backness: [pull your tongue back, bring your tongue forward]
