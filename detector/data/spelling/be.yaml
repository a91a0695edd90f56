# SOFT is the soft sign, and J the start of я, е, ё or ю: either softens the consonant before it.
name: Belarusian
ignored_marks: "\u0301"
letters: {
  а: a, б: b, в: v, г: ɣ, ґ: ɡ, д: d, дж: dʒ, дз: dz, е: J ɛ, ё: J ɔ, ж: ʒ, з: z, і: i, й: j, к: k, л: l, м: m,
  н: "n", о: ɔ, п: p, р: r, с: s, т: t, у: u, ў: w, ф: f, х: x, ц: ts, ч: tʃ, ш: ʃ, ы: ɨ, ь: SOFT, э: ɛ, ю: J u,
  я: J a, "'": HARD
}
classes:
  V: "[a ɛ i ɨ ɔ u]"
rules:
  - "J > j / [# V j w HARD SOFT] _"
  - "> j / [V HARD SOFT] _ i"
  - "[b d dz dʒ z ʒ ɣ] > [p t ts tʃ s ʃ x] / _ SOFT? [# p t k f s x ts tʃ ʃ]"
  - "[p t k s ts tʃ ʃ] > [b d ɡ z dz dʒ ʒ] / _ SOFT? [b d dz dʒ z ʒ ɣ]"
  - "[b v ɣ dz z k l m n p s f x ts] > [bʲ vʲ ɣʲ dzʲ zʲ kʲ lʲ mʲ nʲ pʲ sʲ fʲ xʲ tsʲ] / _ [SOFT J i]"
  - "[SOFT HARD J] >"
