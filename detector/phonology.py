"""What an IPA or ARPAbet label says about its sound. The tables are in `data/phonology.yaml`."""

import re
import unicodedata
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import yaml

from .errors import LabelError

MAX_LABEL_CHARACTERS = 64

_TABLES = yaml.load((Path(__file__).parent / "data" / "phonology.yaml").read_bytes(), yaml.CSafeLoader)

FEATURES: tuple[str, ...] = tuple(_TABLES["features"])
PLACES = ("labial", "dental", "retroflex", "palatal", "velar", "glottal")
MANNERS: tuple[str, ...] = tuple(_TABLES["manners"])


def _letter_traits() -> dict[str, set[str]]:
    traits: dict[str, set[str]] = {}
    for kind in ("consonant", "vowel"):
        for table in _TABLES[f"{kind}s"].values():
            for trait, letters in table.items():
                for letter in letters.split():
                    traits.setdefault(letter, {kind}).add(trait)
    return traits


_LETTERS = _letter_traits()
_MARKS = {mark: trait for trait, marks in _TABLES["marks"].items() for mark in marks}
_SPELLINGS = str.maketrans(_TABLES["spellings"])
_TIE_BARS = "\u0361\u035c‿"
_SAMPA_SYMBOL = re.compile("|".join(map(re.escape, sorted(_TABLES["sampa"], key=len, reverse=True))))

TRAITS = frozenset().union(*_LETTERS.values(), _MARKS.values(), FEATURES, MANNERS)
TRAITS |= {"affricate", "diphthong", "prenasalised"}


@dataclass(frozen=True)
class Phone:
    ipa: str
    base: str  # The letters alone.
    traits: frozenset[str]
    features: frozenset[str]  # The traits that are feature columns.
    place: str | None
    manner: str | None

    @property
    def is_vowel(self) -> bool:
        return "vowel" in self.features


def fits(traits: Set[str], terms: Iterable[str]) -> bool:
    """Whether every term is among the traits, and no term with a minus is."""
    return all((term.removeprefix("-") in traits) != term.startswith("-") for term in terms)


def is_silence(label: str) -> bool:
    return label.strip().lower() in _TABLES["silences"]


def is_unknown_word(label: str) -> bool:
    return label.strip().lower() in _TABLES["unknown_words"]


def is_arpabet(label: str) -> bool:
    return re.sub("[012]$", "", label) in _TABLES["arpabet"]


def sampa_to_ipa(label: str) -> str:
    """Only the caller can know that a label is SAMPA: `S` is ʃ there, and s in ARPAbet."""
    return _SAMPA_SYMBOL.sub(lambda symbol: _TABLES["sampa"][symbol[0]], label)


@lru_cache(maxsize=4096)
def parse_phone(label: str) -> Phone:
    ipa = _normalised(label)
    letters = _letters_with_marks(ipa) if len(label) <= MAX_LABEL_CHARACTERS else []
    traits = _joined_traits(letters, tied=any(tie in ipa for tie in _TIE_BARS))
    if traits is None or is_silence(label):
        raise LabelError(f"{label[:MAX_LABEL_CHARACTERS]!r} is not one IPA or ARPAbet phone")
    if "devoiced" in traits:
        traits.add("voiceless")
    if "revoiced" in traits:
        traits.discard("voiceless")
    for feature, rules in _TABLES["features"].items():
        if any(fits(traits, rule.split()) for rule in rules):
            traits.add(feature)
    manner = next((name for name, kinds in _TABLES["manners"].items() if traits.intersection(kinds)), None)
    return Phone(
        ipa="".join(character for character in ipa if character not in _TIE_BARS),
        base="".join(dict.fromkeys(letter for letter, _ in letters)),
        traits=frozenset(traits | {manner} if manner else traits),
        features=frozenset(traits.intersection(FEATURES)),
        place=next((place for place in PLACES if place in traits), None),
        manner=manner,
    )


def _normalised(label: str) -> str:
    label = label.strip()
    arpabet = _TABLES["arpabet"]
    label = arpabet.get(label) or arpabet.get(re.sub("[012]$", "", label), label)
    # ç is a letter in its own right, not c with a mark.
    return unicodedata.normalize("NFD", label).replace("c\u0327", "ç").translate(_SPELLINGS)


def _letters_with_marks(ipa: str) -> list[tuple[str, set[str]]]:
    """Each letter with its traits; none if the label holds anything but letters and marks."""
    letters: list[tuple[str, set[str]]] = []
    for character in ipa:
        if character in _LETTERS:
            letters.append((character, set(_LETTERS[character])))
        elif character in _MARKS and letters:
            letters[-1][1].add(_MARKS[character])
        elif not _is_mark(character):
            return []
    for _, traits in letters:
        if {"vowel", "non_syllabic"} <= traits and len(letters) == 1:
            traits.symmetric_difference_update(_LETTERS[letters[0][0]] ^ _nearest_glide(traits))
    return letters


def _is_mark(character: str) -> bool:
    """Diacritics, modifier letters, stress, and tones as bars, arrows or digits."""
    category = unicodedata.category(character)
    return category in ("Mn", "Lm", "Sk", "No", "Nd", "Cf") or character in ".‿↓↑↗↘"


def _nearest_glide(vowel: set[str]) -> set[str]:
    return _LETTERS["j" if "front" in vowel else "w" if "round" in vowel else "ɰ"]


def _joined_traits(letters: list[tuple[str, set[str]]], tied: bool) -> set[str] | None:
    """The traits of one phone written with these letters, or None if they are not one phone."""
    if not 1 <= len(letters) <= 4:
        return None
    (letter, first), *rest = letters
    if not rest:
        return first
    marks = {trait for _, traits in letters for trait in traits if trait in _TABLES["marks"]}
    vowels = [traits for _, traits in letters if "vowel" in traits]
    is_doubled = [name for name, _ in letters[:2]] == [name for name, _ in letters[2:]]
    if letter == rest[0][0] or is_doubled:
        second = _joined_traits(letters[len(letters) // 2 :] if is_doubled else rest, tied)
        return second and second | marks | {"long"}
    if vowels:
        if not tied and not all(traits & {"vowel", "glide", "rhotic"} for _, traits in letters):
            return None
        nucleus = next((traits for traits in vowels if "non_syllabic" not in traits), vowels[0])
        return (nucleus | marks | {"diphthong"}) - {"non_syllabic"}
    second = _joined_traits(rest, tied)
    if second is None:
        return None
    if "plosive" in first and "fricative" in second and (tied or _same_articulator(first, second)):
        return (second | marks | {"affricate"}) - {"fricative"}
    if "click" in second:
        return second | marks
    if "nasal" in first and second & {"plosive", "affricate", "fricative"}:
        return second | marks | {"prenasalised"}
    if "dorsovelar" in first and "bilabial" in second:
        return first | second
    return first | marks if tied else None


def _same_articulator(first: set[str], second: set[str]) -> bool:
    groups = (
        {"bilabial", "labiodental"},
        {"interdental", "alveolar", "postalveolar", "alveolopalatal", "retroflex"},
        {"dorsopalatal", "alveolopalatal"},
        {"dorsovelar", "uvular"},
    )
    return any(first & group and second & group for group in groups)
