"""The words in `data/words.yaml`: those that rules get wrong, and those with several right pronunciations."""

from functools import cache
from pathlib import Path

import msgspec

from ..formats.settings import load_yaml
from .codes import for_language
from .rewriting import Rules

_WORDS = Path(__file__).parents[1] / "data" / "words.yaml"
_CLASSES = {"V": "[a ɑː ɒ æ e ɛ ə ɜː i iː ɪ o ɔː u uː ʊ ʌ]"}

_ByLanguages = dict[str, dict[str, str]]


class Tables(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    fixed: _ByLanguages
    weak: _ByLanguages
    alternatives: _ByLanguages
    accents: dict[str, tuple[str, ...]]


class WordList:
    def __init__(self, table: _ByLanguages, code: str, accent: Rules) -> None:
        self._entries = {word: said for words in for_language(table, code) for word, said in words.items()}
        self._accent = accent

    def __contains__(self, word: str) -> bool:
        return word in self._entries

    def pronunciations(self, word: str) -> list[tuple[str, ...]]:
        entries = filter(None, self._entries.get(word, "").split(","))
        return [tuple(self._accent.apply(entry.split())) for entry in entries]


class CommonWords:
    """Words are looked up folded."""

    def __init__(self, code: str) -> None:
        tables = _tables()
        accents = (rules for codes, rules in tables.accents.items() if code in codes.split())
        accent = Rules(next(accents, ()), _CLASSES)
        self.fixed = WordList(tables.fixed, code, accent)
        self.weak = WordList(tables.weak, code, accent)
        self.alternatives = WordList(tables.alternatives, code, accent)


@cache
def _tables() -> Tables:
    return load_yaml(_WORDS, Tables)
