# What is scored on VoxAngeles and EmoDB. The first twelve leave out glides and glottals, as Phonet has no class for them.
vowel: {positive: vowel -diphthong, negative: consonant -glide -glottal}
close: {positive: vowel close -diphthong, negative: vowel -close -diphthong}
front: {positive: front -diphthong, negative: back -diphthong}
voiced:
  positive: [stop voiced -glottal, fricative voiced -glottal]
  negative: [stop -voiced -glottal, fricative -voiced -glottal]
delayed_release: {positive: delayed_release, negative: consonant -glide -glottal -delayed_release}
sibilant: {positive: sibilant, negative: consonant -glide -glottal -sibilant}
nasal: {positive: nasal, negative: consonant -glide -glottal -nasal}
lateral: {positive: lateral, negative: consonant -glide -glottal -lateral}
rhotic: {positive: rhotic, negative: consonant -glide -glottal -rhotic}
labial: {positive: labial -glide -velar, negative: consonant -glide -glottal -labial}
velar: {positive: velar -glide -labial, negative: consonant -glide -glottal -velar}
anterior: {positive: anterior -glide -velar, negative: consonant -glide -glottal -anterior}
glide: {positive: glide, negative: consonant -glide}
palatal: {positive: palatal, negative: consonant -palatal}
glottal: {positive: glottal, negative: consonant -glottal}
aspirated: {positive: p t ʈ k aspirated, negative: p t ʈ k -aspirated}
