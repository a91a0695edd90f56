"""A user's pronunciation dictionary: Montreal Forced Aligner, Kaldi, CMUdict or Google's format."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import msgspec

from ..errors import LabelError
from ..files import read_text
from ..formats.settings import load_yaml
from ..phonology import is_silence, is_unknown_word
from .segments import segment, split_symbol
from .transcripts import fold

MAX_LEXICON_BYTES = 128 << 20
LEXICON_NAME = "lexicon.tsv"  # In a corpus.

_NOTATIONS = Path(__file__).parents[1] / "data" / "lexicon_notations.yaml"
_COMMENTS = ("#", ";;;")
_HEADERS = ("word", "words", "spelling", "orthography")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_NOTE = re.compile(r"#|[a-z]{4}")
_VARIANT_NUMBER = re.compile(r"\(\d+\)$")


class Notation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    signs: tuple[str, ...]  # Any of these shows that a lexicon uses the notation.
    ipa: dict[str, str]


class Lexicon:
    """Of several pronunciations of a word it keeps the most probable, or else the first."""

    def __init__(self, path: Path, language: str) -> None:
        self._language = language
        self._entries: dict[str, str] = {}
        text = read_text(path, MAX_LEXICON_BYTES, LabelError)
        try:
            first_lines = self._read(text)
            notation = load_yaml(_NOTATIONS, dict[str, Notation]).get(language)
            self._ipa = notation.ipa if notation and first_lines.keys() & notation.signs else {}
            self._check(first_lines)
        except LabelError as error:
            raise LabelError(f"{path}: {error}") from None
        for word, symbols in list(self._entries.items()):
            self._entries.setdefault(fold(word, language), symbols)

    def phones(self, word: str) -> tuple[str, ...] | None:
        """None if the word is not listed; no phones if it is listed as noise, as `<unk> spn` is."""
        symbols = self._entries.get(word) or self._entries.get(fold(word, self._language))
        if symbols is None:
            return None
        return segment(self._to_ipa(symbol) for symbol in symbols.split() if not _is_noise(symbol))

    def _read(self, text: str) -> dict[str, int]:
        """Fills the entries, and gives the line on which each symbol first occurs."""
        probabilities: dict[str, float] = {}
        first_lines: dict[str, int] = {}
        for number, word, probability, symbols in _entries(text):
            if not self._entries and word.lower() in _HEADERS and _NOTE.match(symbols.lower()):
                continue
            if probability > probabilities.get(word, -1):
                self._entries[word], probabilities[word] = symbols, probability
            for symbol in symbols.split():
                first_lines.setdefault(symbol, number)
        return first_lines

    def _check(self, first_lines: dict[str, int]) -> None:
        if not self._entries:
            raise LabelError("holds no line with a word and its phones")
        if 2 * sum(" " in word for word in self._entries) > len(self._entries):
            raise LabelError("most of its words hold spaces: the word comes first on a line, then its phones")
        for symbol, number in first_lines.items():
            try:
                if not _is_noise(symbol):
                    split_symbol(self._to_ipa(symbol))
            except LabelError:
                raise LabelError(f"line {number}: {symbol[:40]!r} is not IPA or ARPAbet") from None

    def _to_ipa(self, symbol: str) -> str:
        return self._ipa.get(symbol.strip("."), symbol)


def _entries(text: str) -> Iterator[tuple[int, str, float, str]]:
    """The number, word, probability and symbols of each line that has symbols."""
    for number, line in enumerate(unicodedata.normalize("NFC", text).replace('"', "").split("\n"), 1):
        line = line.strip()
        if line.startswith(_COMMENTS):
            continue
        line = line.partition(" #")[0]
        delimiter = next((each for each in "\t;," if each in line[1:]), None)
        word, *cells = [*filter(None, map(str.strip, line.split(delimiter)))] or [""]
        numbers = []
        while cells and _NUMBER.fullmatch(cells[0]):
            numbers.append(float(cells.pop(0).replace(",", ".")))
        # Columns after the phones are notes, unless each phone has a column of its own.
        if delimiter and len(cells) > 1:
            if " " not in cells[0] and " " in cells[1] and not _NOTE.match(cells[1]):
                raise LabelError(
                    f"line {number}: {cells[0][:40]!r} stands before the phones, and is no number"
                )
            if " " in cells[0] or _NOTE.match(cells[1]):
                del cells[1:]
        if cells:
            yield number, _VARIANT_NUMBER.sub("", word), numbers[0] if numbers else 1, " ".join(cells)


def _is_noise(symbol: str) -> bool:
    return is_silence(symbol) or is_unknown_word(symbol)
