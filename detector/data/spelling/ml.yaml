# Malayalam. Single stops are voiceless, as spelled, though most speakers voice them between vowels.
name: Malayalam
brahmic_block: 0x0D00
consonants: {ഫ: f, റ്റ: t t, ന്റ: n d, ൻ്റ: n d, ൻറ: n d, ഺ: t}
signs: {"ൗ": a u, "്": VIRAMA}
letters: {ൺ: ɳ, ൻ: "n", ർ: r, ൽ: l, ൾ: ɭ, ൿ: k, ൎ: r}
rules:
  - u VIRAMA > VIRAMA
  - "VIRAMA > ə / C _ #"  # The half u.
  - VIRAMA >
  - A > a
  - R > ɾ i
  - CANDRA >
  - H > h
  - M > ŋ / _ [ɡ ɡʱ kʰ]
  - M > m
