# SOFT is the soft sign, and J the start of я, ю or є: either softens the consonant before it.
name: Ukrainian
ignored_marks: "\u0301"
letters: {
  а: a, б: b, в: ʋ, г: ɦ, ґ: ɡ, д: d, дж: dʒ, дз: dz, е: ɛ, є: J ɛ, ж: ʒ, з: z, и: ɪ, і: i, ї: j i, й: j, к: k,
  л: l, м: m, н: "n", о: ɔ, п: p, р: r, с: s, т: t, у: u, ф: f, х: x, ц: ts, ч: tʃ, ш: ʃ, щ: ʃ tʃ, ь: SOFT, ю: J u,
  я: J a, "'": HARD
}
classes:
  V: "[a ɛ ɪ i ɔ u]"
rules:
  - "J > j / [# V j HARD SOFT] _"
  - t SOFT s > ts ts / _ J
  - "[d dz z l n r s t ts] > [dʲ dzʲ zʲ lʲ nʲ rʲ sʲ tʲ tsʲ] / _ [SOFT J i]"
  - "[b ʋ m p f] > [bʲ ʋʲ mʲ pʲ fʲ] / _ J"
  - "[SOFT HARD J] >"
  - "ʋ > w / V _ [^ V]"
