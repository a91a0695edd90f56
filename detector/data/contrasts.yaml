# The contrasts of Johny, Gutkin and Jansche (2019), and the pair of classes that forecasts are scored on.
p-f:
  positive: p -aspirated
  negative: f
voiced:
  positive: consonant voiced
  negative: consonant -voiced
close:
  positive: vowel close -diphthong
  negative: vowel -close -diphthong
front:
  positive: front -diphthong
  negative: back -diphthong
retroflex:
  positive: retroflex
  negative: t d n l s r ɾ
high_specified:
  positive: high_specified
  negative: -high_specified
delayed_release:
  positive: delayed_release
  negative: consonant -delayed_release
anterior:
  positive: anterior
  negative: consonant -anterior
retroflex_or_dental:
  positive: retroflex
  negative: t d n l s r ɾ
