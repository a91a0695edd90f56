"""Which differences are mistakes, by the target's language or else by its labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal

import msgspec

from ..errors import SettingsError
from ..formats.settings import load_yaml
from ..phonology import Phone, parse_phone
from ..text.codes import for_language

Position = Literal["anywhere", "between_vowels", "before_no_vowel"]
SILENCE = "-"
_Variants = dict[str, dict[str, str]]


class _Tables(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    contrasts: dict[str, str]
    english: str
    anywhere: _Variants
    between_vowels: _Variants
    before_no_vowel: _Variants


@dataclass(frozen=True)
class Conventions:
    language: str  # Empty if it is not known.
    contrasts: frozenset[str]

    def variants(self, letters: str, position: Position) -> list[str]:
        tables = [
            table
            for name in dict.fromkeys(["anywhere", position])
            for table in for_language(getattr(_tables(), name), self.language)
        ]
        return [variant for table in tables for variant in table.get(letters, "").split()]

    def judges_length(self, phone: Phone, is_final: bool = False) -> bool:
        """Before a pause, anything may be drawn out."""
        if is_final and "long" not in phone.traits:
            return False
        kind = "vowel_length" if phone.is_vowel else "consonant_length"
        return kind in self.contrasts and "diphthong" not in phone.traits


def conventions_of(phones: Sequence[Phone], language: str | None) -> Conventions:
    code = (language or "").strip().lower().replace("_", "-").partition("-")[0]
    if code and not (code.isascii() and code.isalpha() and len(code) in (2, 3)):
        raise SettingsError(f"{code[:40]!r} is not a language code such as en or kn")
    if not code and _are_english(phones):
        code = "en"
    if code:
        known = _tables().contrasts
        return Conventions(code, frozenset(name for name in known if code in known[name].split()))
    distinct = set(phones)
    # Languages that set dental against retroflex stops are strict about length and aspiration too.
    is_south_asian = any(
        "dentalised" in each.traits or ("retroflex" in each.traits and "sibilant" not in each.traits)
        for each in distinct
    )
    has_length = is_south_asian or any("long" in each.traits for each in distinct)
    shown = {
        "aspiration": is_south_asian or any("aspirated" in each.features for each in distinct),
        "vowel_length": has_length,
        "consonant_length": has_length,
        "trill": True,
    }
    return Conventions("", frozenset(name for name in shown if shown[name]))


def position_of(before: Phone | None, after: Phone | None) -> Position:
    """A neighbour is None beyond a pause."""
    if after is None or not (after.is_vowel or "syllabic" in after.traits):
        return "before_no_vowel"
    return "between_vowels" if before and (before.is_vowel or "rhotic" in before.features) else "anywhere"


def _are_english(phones: Sequence[Phone]) -> bool:
    """A diphthong may be written as two labels."""
    english, labels = _english(), [phone.ipa for phone in phones]
    return all(one in english or one + other in english for one, other in pairwise([*labels, ""]))


@cache
def _english() -> frozenset[str]:
    return frozenset(parse_phone(label).ipa for label in _tables().english.split())


@cache
def _tables() -> _Tables:
    return load_yaml(Path(__file__).parents[1] / "data" / "variants.yaml", _Tables)
