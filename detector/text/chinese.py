"""Mandarin and Cantonese: characters to pinyin or Jyutping by a library, and those to phones by a table."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import regex

from ..formats.settings import load_yaml

if TYPE_CHECKING:
    from opencc import OpenCC

NAMES = {"zh": "Chinese (Mandarin)", "yue": "Chinese (Cantonese)"}
HAN = regex.compile(r"\p{Han}")

_TABLES = Path(__file__).parents[1] / "data" / "chinese.yaml"
_UNIT = regex.compile(r"\p{Han}|\d+(?:[.,]\d+)*[%％]?|(?:(?!\p{Han})\D)+")
_NUMBER = regex.compile(r"(?<whole>\d{1,3}(?:,\d{3})+|\d+)(?:\.(?<fraction>\d+))?(?<percent>[%％])?")
_TONE = regex.compile("[1-6'\u0300\u0301\u0304\u030c]")
_DIGITS = "零一二三四五六七八九"
_POWERS = ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十"))
_MAX_COUNTED_DIGITS = 10  # A longer number, as of a telephone, is said digit by digit.


class Romanisation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    initials: dict[str, str]
    finals: dict[str, str]
    finals_after: dict[str, dict[str, str]]  # By a list of initials.


def chinese_language(code: str) -> str | None:
    """`zh` or `yue`, for any lower-case code of Mandarin or Cantonese."""
    language, *subtags = code.split("-")
    if language == "yue" or (language == "zh" and {"yue", "hk", "mo"}.intersection(subtags)):
        return "yue"
    is_other = {"gan", "hak", "hakka", "hsn", "min", "nan", "wuu"}.intersection(subtags)
    return "zh" if language in ("zh", "cmn") and not is_other else None


def with_percent_signs(words: list[str]) -> list[str]:
    """Joins each percent sign to its number, which it is said before."""
    joined: list[str] = []
    for word in words:
        if word in ("%", "％") and joined and joined[-1][-1].isdecimal():
            word = joined.pop() + word
        joined.append(word)
    return joined


def split_units(text: str) -> list[str]:
    """Each character, number, and stretch of another script."""
    return _UNIT.findall(text)


class Chinese:
    def __init__(self, language: str) -> None:
        self._romanise = _pinyin if language == "zh" else _jyutping
        self._table = table = load_yaml(_TABLES, dict[str, Romanisation])[language]
        self._syllable = regex.compile(
            r"(\L<initials>|)(\L<finals>)(?![aeiouü])", initials=table.initials, finals=table.finals
        )

    def read(self, units: list[str]) -> list[tuple[str, ...]]:
        """The phones of each unit of a phrase, in view of its neighbours; none for other scripts."""
        spelled = [_in_characters(*pair) for pair in zip(units, [*units[1:], ""], strict=True)]
        syllables = iter(self._romanise("".join(spelled)))
        phones = [[self.read_romanised(next(syllables)) for _ in characters] for characters in spelled]
        return [sum(each, ()) if all(each) else () for each in phones]

    def read_romanised(self, word: str) -> tuple[str, ...]:
        """The phones of lower-case pinyin or Jyutping, with or without tones; none if it is neither."""
        word = _TONE.sub(lambda tone: " " * tone[0].isascii(), unicodedata.normalize("NFD", word))
        word = unicodedata.normalize("NFC", word).replace("v", "ü")
        syllables = self._syllable.findall(word)
        if "".join(map("".join, syllables)) != word.replace(" ", ""):
            return ()
        return tuple(phone for syllable in syllables for phone in self._phones(*syllable))

    def _phones(self, initial: str, final: str) -> list[str]:
        table = self._table
        special = (
            finals[final]
            for initials, finals in table.finals_after.items()
            if initial in initials.split() and final in finals
        )
        return f"{table.initials.get(initial, '')} {next(special, table.finals[final])}".split()


def _pinyin(characters: str) -> list[str]:
    from pypinyin import lazy_pinyin

    # Its phrases, which choose among a character's readings, are in simplified characters.
    simplified = _simplifier().convert(characters)
    phrase = simplified if len(simplified) == len(characters) else characters
    return lazy_pinyin(phrase, errors=lambda others: [""] * len(others))  # type: ignore[arg-type,return-value]


@cache
def _simplifier() -> "OpenCC":
    from opencc import OpenCC

    return OpenCC("t2s")


def _jyutping(characters: str) -> list[str]:
    from ToJyutping import get_jyutping_list

    return [reading or "" for _, reading in get_jyutping_list(characters)]


def _in_characters(unit: str, following: str) -> str:
    """A number as it is said; a space for what is neither a number nor a character."""
    number = _NUMBER.fullmatch(unit)
    if not number:
        return unit if HAN.match(unit) else " "
    whole = number["whole"].replace(",", "")
    is_year = len(whole) == 4 and following == "年"
    is_counted = not is_year and int(whole[0]) and len(whole) <= _MAX_COUNTED_DIGITS
    said = regex.sub("^一十", "十", _counted(int(whole))) if is_counted else _digit_by_digit(whole)
    fraction = f"点{_digit_by_digit(number['fraction'])}" if number["fraction"] else ""
    return "百分之" * bool(number["percent"]) + said + fraction


def _digit_by_digit(digits: str) -> str:
    return "".join(_DIGITS[int(digit)] for digit in digits)


def _counted(number: int) -> str:
    for power, name in _POWERS:
        if number >= power:
            count, rest = divmod(number, power)
            return _counted(count) + name + ("零" * (rest < power // 10) + _counted(rest) if rest else "")
    return _DIGITS[number]
