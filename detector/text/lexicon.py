"""A user's pronunciation dictionary: Montreal Forced Aligner, Kaldi, CMUdict or Google's format."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..errors import LabelError
from ..files import read_text
from ..formats.settings import load_yaml
from ..phonology import is_arpabet, is_silence, is_unknown_word, parse_phone
from .segments import segment
from .transcripts import fold

MAX_LEXICON_BYTES = 128 << 20
LEXICON_NAME = "lexicon.tsv"  # In a corpus.

_NOTATIONS = Path(__file__).parents[1] / "data" / "lexicon_notations.yaml"
_COMMENTS = ("#", ";;;")
_HEADERS = ("word", "words", "spelling", "orthography")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
_NOTE = re.compile(r"#|[a-z]{4}")
_VARIANT_NUMBER = re.compile(r"\(\d+\)$")
_SAMPA_VOWELS = tuple("23456789")  # And two consonants. 1 is one too, but is far more often a probability.
_ARPABET_SIGN = re.compile(r"[aeiou][a-z]+\d?|[cdhjstz]h|ng")
# Capitals, digraphs, and digits that are no tone: a tone ends a syllable, or stands alone as a contour.
_OTHER_NOTATION = re.compile(r"[A-Z]|^(?:t?[a-z]h|ng|ny)[:ː]?$|[7-9]|^(?![1-5]{2,3}$)[0-9]")
_TONE_AFTER_SYLLABLE = re.compile(r"(?<![^0-9])[^0-9]+(?=[0-9])")


class _Line(NamedTuple):
    number: int
    word: str
    weight: str  # The number after the word, if any.
    has_weight_column: bool
    symbols: str


class Notation(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    signs: tuple[str, ...]  # Any of these shows that a lexicon uses the notation.
    ipa: dict[str, str]


class Lexicon:
    def __init__(self, path: Path, language: str) -> None:
        self._language = language
        self._entries: dict[str, list[tuple[float, str]]] = {}
        text = read_text(path, MAX_LEXICON_BYTES, LabelError)
        try:
            self._read(list(_lines(text)))
        except LabelError as error:
            raise LabelError(f"{path}: {error}") from None
        for word, entries in list(self._entries.items()):
            self._entries.setdefault(fold(word, language), entries)

    def __contains__(self, word: str) -> bool:
        return word in self._entries or fold(word, self._language) in self._entries

    def pronunciations(self, word: str) -> list[tuple[str, ...]]:
        """The most probable first, and equals in the file's order. Noise, as `<unk> spn`, has no phones."""
        entries = self._entries.get(word) or self._entries.get(fold(word, self._language), [])
        return [self._phones(symbols) for _, symbols in sorted(entries, key=lambda entry: -entry[0])]

    def _phones(self, symbols: str) -> tuple[str, ...]:
        return segment(
            self._spellings.get(symbol, symbol) for symbol in filterfalse(_is_noise, symbols.split())
        )

    def _read(self, lines: list[_Line]) -> None:
        if lines and lines[0].word.lower() in _HEADERS and _NOTE.match(lines[0].symbols.lower()):
            del lines[0]
        if not lines:
            raise LabelError("holds no line with a word and its phones")
        if 2 * sum(" " in line.word for line in lines) > len(lines):
            raise LabelError("most of its words hold spaces: the word comes first on a line, then its phones")
        used = {symbol for line in lines for symbol in line.symbols.split()}
        spellings = self._spellings = self._notation(used)
        arpabet, ipa, noise = (
            {symbol for symbol in used if fits(spellings.get(symbol, symbol))}
            for fits in (_fits_arpabet, _is_ipa, _is_noise)
        )
        for line in lines:
            entries = self._entries.setdefault(line.word, [])
            symbols = line.symbols.split()
            weight = float(line.weight.replace(",", ".") or 1)
            if line.weight == str(len(entries) + 1) and all(earlier == 1 for earlier, _ in entries):
                weight = 1  # NLTK's CMUdict numbers a word's entries.
            elif line.weight in _SAMPA_VOWELS and not (line.has_weight_column or arpabet.issuperset(symbols)):
                raise _fault(line, line.weight)
            if not (ipa.issuperset(symbols) or arpabet.issuperset(symbols) or noise.issuperset(symbols)):
                raise _fault(line, min(filterfalse(ipa.__contains__, symbols), key=is_arpabet))
            entries.append((weight, line.symbols))

    def _notation(self, symbols: set[str]) -> dict[str, str]:
        """IPA or ARPAbet for the symbols of a file that is in Google's notation, or in lower-case ARPAbet."""
        spoken = set(filterfalse(_is_noise, symbols))
        capitals = {symbol: symbol.upper() for symbol in spoken}
        if all(map(_fits_arpabet, capitals.values())) and any(map(_ARPABET_SIGN.fullmatch, spoken)):
            return capitals
        notation = load_yaml(_NOTATIONS, dict[str, Notation]).get(self._language)
        if notation and symbols.intersection(notation.signs):
            return {symbol: notation.ipa.get(symbol.strip("."), symbol) for symbol in symbols}
        return {}


def _lines(text: str) -> Iterator[_Line]:
    """Those that have symbols."""
    for number, line in enumerate(unicodedata.normalize("NFC", text).replace('"', "").split("\n"), 1):
        line = line.strip()
        if line.startswith(_COMMENTS):
            continue
        line = line.partition(" #")[0]
        delimiter = next((each for each in "\t;," if each in line[1:]), None)
        word, *cells = [*filter(None, map(str.strip, line.split(delimiter)))] or [""]
        weight = cells.pop(0) if len(cells) > 1 and _NUMBER.fullmatch(cells[0]) else ""
        # The Montreal Forced Aligner adds figures for silence.
        while weight and len(cells) > 1 and _NUMBER.fullmatch(cells[0]) and cells[0] not in _SAMPA_VOWELS:
            del cells[0]
        # Columns after the phones are notes, unless each phone has a column of its own.
        if delimiter and len(cells) > 1:
            if " " not in cells[0] and " " in cells[1] and not _NOTE.match(cells[1]):
                raise LabelError(
                    f"line {number}: {cells[0][:40]!r} stands before the phones, and is no number"
                )
            if " " in cells[0] or _NOTE.match(cells[1]):
                del cells[1:]
        if cells:
            yield _Line(number, _VARIANT_NUMBER.sub("", word), weight, " " in cells[0], " ".join(cells))


def _is_noise(symbol: str) -> bool:
    return is_silence(symbol) or is_unknown_word(symbol)


def _fits_arpabet(symbol: str) -> bool:
    return is_arpabet(symbol) or is_silence(symbol) or symbol == "."


def _is_ipa(symbol: str) -> bool:
    """Whether reading it as IPA loses nothing but stress and tone."""
    if is_silence(symbol):
        return True
    if _OTHER_NOTATION.search(symbol) or is_unknown_word(symbol):
        return False
    try:
        syllables = [segment([syllable]) for syllable in _TONE_AFTER_SYLLABLE.findall(symbol)]
        segment(["a", symbol])  # After a letter, since a mark may stand alone.
    except LabelError:
        return False
    return all(
        any(parse_phone(phone).features & {"vowel", "nasal"} for phone in phones) for phones in syllables
    )


def _fault(line: _Line, symbol: str) -> LabelError:
    return LabelError(
        f"line {line.number}: {symbol[:40]!r} is not IPA, nor part of a line of ARPAbet. "
        "X-SAMPA and spellings such as sh are not read: write them in IPA"
    )
