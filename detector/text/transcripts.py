"""The words of a transcript, and the form in which two spellings of one word are equal."""

import unicodedata

import regex

_WORD = regex.compile(
    r"""
    \[[^][\s]{1,40}\] | <[^<>\s]{1,40}>                       # [laughter], <unk>
    | [\p{L}\p{N}] (?: [\p{L}\p{M}\p{N}\u200c\u200d]
        | ['’_·\-‐‑] (?=[\p{L}\p{N}])                         # don't, well-known
        | (?<=\d) [.,] (?=\d) )*                              # 1,000.5
    | [%&+=@°\p{Sc}]                                          # Signs that are read aloud.
    """,
    regex.VERBOSE,
)
_PRICE = regex.compile(r"(\p{Sc})\s?(\d+(?:[.,]\d+)*)")
_INVISIBLE = regex.compile(r"[\u00ad\u2060\ufeff\u200e\u200f\ufe00-\ufe0f]")
_HYPHEN = regex.compile("[-‐‑]")

# Before Unicode 5.1, a Malayalam consonant without a vowel was written with a joiner, and it often still is.
_CHILLUS = dict(zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True))
_JOINED_CHILLU = regex.compile(f"([{''.join(_CHILLUS)}])\u0d4d\u200d")
_PLAIN = str.maketrans({"’": "'", "‐": "-", "‑": "-", "\u200c": None, "\u200d": None})
_DOTLESS_I_LANGUAGES = ("tr", "az")


def split_words(text: str) -> list[str]:
    """The words as written, in NFC, in the order spoken, without the punctuation around them."""
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return _WORD.findall(_PRICE.sub(r" \2 \1 ", text))


def split_compound(word: str) -> list[str]:
    """The parts between hyphens. A tag such as `[side-speech]` or `t_letter-en` has no parts."""
    return [word] if word[0] in "[<" or "_" in word else _HYPHEN.split(word)


def fold(word: str, language: str) -> str:
    """Lower case and NFC, with ASCII digits and no joiners."""
    if language in _DOTLESS_I_LANGUAGES:
        word = word.replace("I", "ı").replace("İ", "i")
    if word.isascii():
        return word.lower()
    word = _JOINED_CHILLU.sub(lambda match: _CHILLUS[match[1]], word).translate(_PLAIN)
    word = "".join(str(int(character)) if character.isdecimal() else character for character in word)
    return unicodedata.normalize("NFC", word.lower())
