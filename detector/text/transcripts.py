"""The words of a transcript, and the form in which two spellings of one word are equal."""

import unicodedata

import regex

from .annotations import ANNOTATION, mark_unsaid

APOSTROPHES = "'’‘ʼʻʽʹ′`´＇"

_WORD = regex.compile(
    rf"""
    {ANNOTATION}
    | [{APOSTROPHES}]? (?![{APOSTROPHES}]) [\p{{L}}\p{{N}}]
        (?: (?![{APOSTROPHES}]) [\p{{L}}\p{{M}}\p{{N}}\u200c\u200d]
        | [{APOSTROPHES}_·\-‐‑] (?![{APOSTROPHES}]) (?=[\p{{L}}\p{{N}}])  # don't, well-known
        | (?<=\d) [.,] (?=\d) )*  # 1,000.5
      [{APOSTROPHES}]?
    | [%％&+=@°\p{{Sc}}]  # Signs that are read aloud.
    """,
    regex.VERBOSE,
)
_PRICE = regex.compile(r"(\p{Sc})\s?(\d+(?:[.,]\d+)*)")
# Armenian writes its marks of question and emphasis inside the word.
_INVISIBLE = regex.compile(r"[՛՜՞\u00ad\u2060\ufeff\u200e\u200f\ufe00-\ufe0f]")
_HYPHEN = regex.compile("[-‐‑]")

# Before Unicode 5.1, a Malayalam consonant without a vowel was written with a joiner, and it often still is.
_CHILLUS = dict(zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True))
_JOINED_CHILLU = regex.compile(f"([{''.join(_CHILLUS)}])\u0d4d\u200d")
_PLAIN = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'") | {"‐": "-", "‑": "-", "\u200c": "", "\u200d": "", "\u0640": ""}
)
_WIDE_OR_LIGATED = regex.compile(r"[\ufb00-\ufdff\ufe70-\uffef]+")
_DOTLESS_I_LANGUAGES = ("tr", "az")


def split_words(text: str) -> list[str]:
    """The words as written, in NFC, in the order spoken, without the punctuation around them.

    An apostrophe at a word's edge stays, though it may be a quotation mark. An annotation is one word.
    """
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return _WORD.findall(_PRICE.sub(r" \2 \1 ", mark_unsaid(text)))


def is_annotation(word: str) -> bool:
    return word[0] in "[<{"


def split_compound(word: str) -> list[str]:
    """The parts between hyphens. A tag such as `[side-speech]` or `t_letter-en` has no parts."""
    return [word] if is_annotation(word) or "_" in word else _HYPHEN.split(word)


def fold(word: str, language: str) -> str:
    """Lower case and NFC, with ASCII digits and apostrophes, and no joiners."""
    if language in _DOTLESS_I_LANGUAGES:
        word = word.replace("I", "ı").replace("İ", "i")
    if word.isascii():
        return word.lower().replace("`", "'")
    word = _WIDE_OR_LIGATED.sub(lambda match: unicodedata.normalize("NFKC", match[0]), word)
    word = _JOINED_CHILLU.sub(lambda match: _CHILLUS[match[1]], word).translate(_PLAIN)
    word = "".join(str(int(character)) if character.isdecimal() else character for character in word)
    return unicodedata.normalize("NFC", word.lower())
