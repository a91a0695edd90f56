name: Bengali
brahmic_block: 0x0980
consonants: {
  ঞ: "n", ণ: "n", ফ: f, য: YA, "য\u09bc": "Y", র: r, ৰ: r, ৱ: b, "ড\u09bc": r, "ঢ\u09bc": r, ষ: ʃ, শ: SHA, স: SA,
  ক্ষ: KSA, ক্ষ্ম: KSA, জ্ঞ: GYA
}
signs: {"া": a, "ী": i, "ূ": u, "ৃ": RI i, "ে": e, "ো": o, "ৈ": o j, "ৌ": o w}
letters: {
  অ: ɔ, আ: a, ঈ: i, ঊ: u, ঋ: r i, এ: e, ও: O, ঐ: o j, ঔ: o w, অ্যা: æ, এ্যা: æ, ৎ: t̪, "ং": NG, "ঁ": "", "'": ""
}
classes:
  V: "[A a i u e o O æ ɔ]"
  C: "[^ V # H j w e̯ o̯]"
  GLIDE: "[j w e̯ o̯]"
  HIGH: "[i u]"
  SIBILANT: "[SA SHA ʃ]"
  SUFFIX: >-
    (ʈ [i a] (r | k e | t̪ e | Y | i | O)? | ɡ u l [o i] (r | k e | t̪ e)? | d̪ e r | k e | SA A h A
    | tʃʰ [i e] (l (A | a m | e n?) | n)? | bʱ a b e i? | p u r (e r?)? | b a r | k RI t̪ A | ɡ A t̪ A)
  ENGLISH: "([ɖ f æ] | SA ʈ | ʈ r | [n r l k] ʈ | k SA | i NG # | SHA A n | YA a)"
rules:
  # Endings that join a finished word, whose last inherent vowel is gone.
  - "A > / V GLIDE? C _ SUFFIX [i O]? #"
  - "A > / [r n l SA k] [ʈ ɖ] _ SUFFIX? [i O]? #"
  - "A > / (k SA | [n l r p m] SA | NG [k ɡ] | r [k f]) _ SUFFIX? #"
  - "A O > o / _ #"
  - "A i > i / V C _ #"
  - "A > / V C _ [e u a]"
  # s stays s in clusters, and in words that look English.
  - "[SA SHA] > s / _ [RI l t̪ t̪ʰ n r ʈ]"
  - "SA > s / _ [k p f m] [^ RI A]"
  - "SA > s / _ [^ #]* ENGLISH"
  - "SA > s / ENGLISH [^ #]* _"
  - "SA > s / k _"
  # Conjuncts. A second y, b or m is mostly silent, and doubles the first consonant inside a word.
  - "KSA > kʰ / # _"
  - KSA > k kʰ
  - "GYA a > ɡ æ / # _"
  - "GYA > ɡ / # _"
  - GYA > ɡ ɡ YA
  - h YA > dʒ dʒʱ / V _ A
  - h b > bʱ
  - "YA > dʒ / ([# V NG H] | V r) _"
  - "YA [a A] > æ / # C+ _"
  - YA a > æ / [ʈ ɖ f p m r] _
  - b > BA / [SIBILANT t̪ d̪ d̪ʱ dʒ] _
  - m > BA / [SIBILANT t̪ d̪] _
  - "[SA SHA] > ʃ"
  - RI > r
  - R > r i
  - "A H > o / _ #"
  # The inherent vowel: gone at the end and between two full syllables, o before a high vowel or where
  # unstressed, and ɔ where it seems to begin a word or a compound's second half.
  - "A > ɔ / (ʃ | ɡ) _ (h A | t̪ A) #"
  - "A > o / (C C | h | H C) _ #"
  - "A > o / (i Y | [i u ɔ] t̪ | t̪ A [m r]) _ #"
  - "A > / V GLIDE? C _ #"
  - A > o / _ C* [HIGH YA]
  - A > o / _ k kʰ
  - "A > o / # C r _"
  - "ɔ > o / # _ C* [HIGH YA]"
  - "A > ɔ / # C+ _"
  - A >> / [a i u e o æ] GLIDE? C _ C A C
  - A >> / [a i u e o æ] GLIDE? [^ V h] _ C [a o]
  - "A >> / [a i u e o æ] GLIDE? [^ V h] _ [l b t̪ tʃʰ] e n? #"
  - A >> / V r _ [^ V n] [a o]
  - o >> / [a e æ] GLIDE? [^ V h] _ C HIGH
  - A > ɔ / V C _ [r n NG ʃ l m] C
  - "A > ɔ / [a i u e o æ] GLIDE? C C _ C [# e]"
  - A > o
  - >-
    [k ɡ ʈ ɖ t̪ d̪ n p b m l ʃ dʒ tʃ kʰ t̪ʰ d̪ʱ bʱ] > [kː ɡː ʈː ɖː t̪ː d̪ː nː pː bː mː lː ʃː dʒː tʃː kʰː t̪ʰː d̪ʱː bʱː]
    / V _ [YA BA]
  - "[kʰ k ʃ] > [kʰː kː ʃː] / H _"
  - "[YA BA H] >"
  - NG > ŋ
  - "e > æ / # _ k [^ HIGH ʈ s]"
  # Glides.
  - O Y > o̯ / _ a
  - Y > / [i e u o] _ V
  - Y > / _ [i e]
  - Y > e̯
  - i > j / [a ɔ e o u æ] _
  - u > w / [a ɔ e o æ] _
  - O > o̯ / V _
  - O > o
