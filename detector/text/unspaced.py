"""Finding a lexicon's words in scripts that put no spaces between words."""

from itertools import groupby

import regex

from .lexicon import Lexicon

MAX_WORD_LETTERS = 20

UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")


def split_by_lexicon(text: str, lexicon: Lexicon) -> list[str]:
    """The cut with fewest letters unlisted, and then fewest words. Unlisted letters stay together."""
    letters = regex.findall(r"\X", text)
    # For the text from each letter on: its unlisted letters, its words, and its first word's length or 0.
    best = [(0, 0, 0)] * (len(letters) + 1)
    for start in reversed(range(len(letters))):
        cuts = [(best[start + 1][0] + 1, best[start + 1][1], 0)]
        for end in range(start + 1, min(start + MAX_WORD_LETTERS, len(letters)) + 1):
            if "".join(letters[start:end]) in lexicon:
                cuts.append((best[end][0], best[end][1] + 1, end - start))
        best[start] = min(cuts, key=lambda cut: (cut[0], cut[1], -cut[2]))
    pieces, start = [], 0
    while start < len(letters):
        length = best[start][2]
        pieces.append((start if length else None, "".join(letters[start : start + (length or 1)])))
        start += length or 1
    return ["".join(piece for _, piece in group) for _, group in groupby(pieces, lambda piece: piece[0])]
