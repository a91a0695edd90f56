"""Pronunciation from spelling, for the languages that have a file in `data/spelling`."""

import unicodedata
from functools import cache
from pathlib import Path

import msgspec
import regex

from ..formats.settings import load_yaml
from .rewriting import Rules

_FOLDER = Path(__file__).parents[1] / "data" / "spelling"
_DEVANAGARI_START = 0x0900
_INHERENT_VOWEL = "A"

SPELLED_LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("[!_]*.yaml")))


class Definition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each table takes a spelling to space-separated symbols. The longest spelling that fits is read."""

    name: str = ""
    ignored_marks: str = ""  # Combining marks of tone or stress.
    letters: dict[str, str] = {}
    consonants: dict[str, str] = {}  # Followed by the inherent vowel, `A`,
    signs: dict[str, str] = {}  # which these replace.
    brahmic_block: int | None = None  # Where the script starts in Unicode, if laid out like Devanagari.
    classes: dict[str, str] = {}
    rules: tuple[str, ...] = ()
    regions: dict[str, tuple[str, ...]] = {}  # Rules that run first for a code such as es-ES.


class Spelling:
    def __init__(self, definition: Definition, region: str) -> None:
        shared = load_yaml(_FOLDER / "_shared.yaml", Definition)
        self._symbols = _symbols(definition)
        if definition.brahmic_block:
            shift = definition.brahmic_block - _DEVANAGARI_START
            shifted = {
                "".join(chr(ord(character) + shift) for character in letter): symbols
                for letter, symbols in _symbols(shared).items()
            }
            # Unassigned code points, where this script lacks a letter, are not printable.
            self._symbols = {
                key: value for key, value in shifted.items() if key.isprintable()
            } | self._symbols
        self._unmarked = dict.fromkeys(map(ord, definition.ignored_marks))
        self._letter = regex.compile(r"\L<letters>", letters=self._symbols)
        rules = (*shared.rules, *definition.regions.get(region, ()), *definition.rules)
        self._rules = Rules(rules, shared.classes | definition.classes)

    def read(self, word: str) -> list[str] | None:
        """The symbols of a lower-case NFC word; None if it holds anything but the language's letters."""
        if self._unmarked:
            word = unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).translate(self._unmarked))
        letters = self._letter.findall(word)
        if "".join(letters) != word:
            return None
        return self._rules.apply([symbol for letter in letters for symbol in self._symbols[letter]])


@cache
def load_spelling(language: str, region: str = "") -> Spelling:
    return Spelling(load_yaml(_FOLDER / f"{language}.yaml", Definition), region)


def spelled_language_names() -> dict[str, str]:
    return {code: load_yaml(_FOLDER / f"{code}.yaml", Definition).name for code in SPELLED_LANGUAGES}


def _symbols(definition: Definition) -> dict[str, list[str]]:
    return (
        {letter: [*symbols.split(), _INHERENT_VOWEL] for letter, symbols in definition.consonants.items()}
        | {letter: ["-", *symbols.split()] for letter, symbols in definition.signs.items()}
        | {letter: symbols.split() for letter, symbols in definition.letters.items()}
    )
