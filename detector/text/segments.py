"""One way to count phones, whoever transcribed them: a geminate is one, a diphthong is two."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

import regex

from ..errors import LabelError
from ..phonology import parse_phone

_PROSODY = regex.compile(r"[ˈˌ.‿˥-˩↓↑↗↘\p{N}]")
_MARKS = regex.compile(r"(?:(?![ˈˌ])[\p{M}\p{Lm}˞:])+")
_PRENASALS = tuple("ᵐⁿᶮᵑ")
_LETTER_WITH_MARKS = regex.compile(r"[\p{Lm}\p{M}]*[^\p{Lm}\p{M}][\p{Lm}\p{M}\p{Sk}:']*")


def segment(symbols: Iterable[str]) -> tuple[str, ...]:
    """The phones of a word given in IPA or ARPAbet, without stress or tone. LabelError if one is neither."""
    phones: list[str] = []
    prefix = ""
    for symbol in symbols:
        if _MARKS.fullmatch(symbol):
            if not phones or symbol in _PRENASALS:
                prefix += symbol
                continue
            symbol = phones.pop() + symbol
        symbol, prefix = prefix + symbol, ""
        for phone in split_symbol(symbol):
            if phones and _is_geminate(phones[-1], phone):
                phones[-1] = phone if "ː" in phone else f"{phone}ː"
            else:
                phones.append(phone)
    return tuple(phones)


@lru_cache(maxsize=4096)
def split_symbol(symbol: str) -> tuple[str, ...]:
    """The phones in one symbol, such as `aɪ`, `AY1` or `ɑːɹ`."""
    with suppress(LabelError):
        symbol = parse_phone(symbol).ipa
    plain = unicodedata.normalize("NFC", _PROSODY.sub("", symbol))
    phones: list[str] = []
    for letter in _LETTER_WITH_MARKS.findall(plain):
        if phones and _is_complex_consonant(phones[-1], letter):
            phones[-1] += letter
        else:
            phones.append(letter)
    return tuple(unicodedata.normalize("NFC", parse_phone(phone).ipa) for phone in phones)


def _is_complex_consonant(first: str, second: str) -> bool:
    try:
        return (
            not parse_phone(first + second).is_vowel and parse_phone(first).base != parse_phone(second).base
        )
    except LabelError:
        return False


def _is_geminate(first: str, second: str) -> bool:
    """The second may add a release to the first, as in `t̪ t̪ʰ` and `t tʃ`."""
    return second.startswith(first.removesuffix("ː")) and not parse_phone(first).is_vowel
