"""A user's own table of vowels: F1-F3 in Hz, and a label for the consonant that follows."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from phonoscope.errors import CorpusError
from phonoscope.formats.tables import read_table
from phonoscope.phonology import PLACES

from ..corpora.corpus import UNKNOWN_LANGUAGE, normalise_sentence
from .measure import MEANS
from .vowels import CONSONANT, Sound, describe

FORMAT_VERSION = 1
MAX_ROWS = 500_000
# Less than a factor of 1000 apart, so only one reading of 1,234 or 1.234 can be a formant.
LOWEST_HZ, HIGHEST_HZ = 50, 10_000

# The headers that may stand for each column, best first.
HEADERS = {
    "label": ("label", "consonant", "next", "class", "place", "retroflex"),
    "speaker": ("speaker", "speaker_id", "subject", "participant"),
    "sentence": ("sentence", "word", "item"),
    "language": ("language",),
}
_FORMANT_HEADER = re.compile(
    r"(?:mean[ _]?)?(f[123])(?:[ _]?mean|[ _.@](\d{1,3}) ?%?)?[ _]?(?:hz|\(hz\)|\[hz\])?"
)
_MISSING = {"", "0", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "--undefined--"}
_RETROFLEX, _DENTAL = Sound(CONSONANT, "retroflex", None, 1.0), Sound(CONSONANT, "dental", None, 0.0)
_CLASS_NAMES = (
    {place: Sound(CONSONANT, None if place == "glottal" else place) for place in PLACES}
    | dict.fromkeys(("retroflex", "1", "1.0", "1,0", "true"), _RETROFLEX)
    | dict.fromkeys(("dental", "alveolar", "0", "0.0", "0,0", "false"), _DENTAL)
)


def read_vowel_table(path: Path) -> pd.DataFrame:
    """A row per vowel: language, speaker, sentence, `next` (its label) with what that means, and formants."""
    rows = read_table(path)
    if not 0 < len(rows) <= MAX_ROWS:
        raise CorpusError(f"{path}: has {len(rows):,} rows of vowels, and must have 1 to {MAX_ROWS:,}")
    cells = pd.DataFrame(rows)
    if "format_version" in cells and (cells["format_version"] != str(FORMAT_VERSION)).any():
        raise CorpusError(f"{path}: is not of format version {FORMAT_VERSION}, which this Phonoscope reads")
    headers = _find_columns(path, list(cells.columns))

    vowels = pd.DataFrame({"language": UNKNOWN_LANGUAGE, "speaker": "", "sentence": ""}, cells.index)
    for column, header in headers.items():
        if column not in HEADERS:
            vowels[column] = [_hertz(path, row, header, cell) for row, cell in enumerate(cells[header], 1)]
        elif column != "label" and (filled := cells[header] != "").any():
            if not filled.all():
                # As a group of their own, such rows would put one speaker on both sides of a fold.
                raise CorpusError(f"{path}: row {filled.argmin() + 1} below the header has no {header}")
            vowels[column] = cells[header]
    for column in "speaker", "sentence":  # "Ravi" and "RAVI." must not fall on two sides of a fold.
        vowels[column] = vowels[column].str.normalize("NFKC").map(normalise_sentence)
    labels = cells[headers["label"]]
    sounds = pd.DataFrame([_CLASS_NAMES.get(label.lower()) or describe(label) for label in labels])
    return pd.concat([vowels.assign(next=labels), sounds.rename(columns={"kind": "next_kind"})], axis=1)


def _find_columns(path: Path, headers: list[str]) -> dict[str, str]:
    """The table's header for each column that it has."""
    found: dict[str, str] = {}
    for header in headers:
        if match := _FORMANT_HEADER.fullmatch(header):
            column = f"{match[1]}_{int(match[2])}" if match[2] else match[1]
            if column in found:
                raise CorpusError(f"{path}: both {found[column]!r} and {header!r} could be {column}")
            found[column] = header
    for column, names in HEADERS.items():
        if present := [name for name in names if name in headers]:
            found[column] = present[0]
    if missing := [column for column in (*MEANS, "label") if column not in found]:
        raise CorpusError(
            f"{path}: needs the columns f1, f2, f3 and label, and has no {missing[0]}; "
            f"its header is {', '.join(headers)[:200]!r}"
        )
    return found


def _hertz(path: Path, row: int, header: str, cell: str) -> float:
    """With a decimal point or comma, and any separator of thousands."""
    if cell.lower() in _MISSING:
        return np.nan
    number = re.sub(r"[\s'’]|hz$", "", cell.lower())
    for text in (number, re.sub(r"^([1-9])[.,](?=\d{3}(?:$|[.,]))", r"\1", number)):
        try:
            hertz = float(text.replace(",", "."))
        except ValueError:
            continue
        if LOWEST_HZ <= hertz <= HIGHEST_HZ:
            return hertz
        if hertz == 0:
            return np.nan
    raise CorpusError(
        f"{path}: row {row} below the header has {cell[:40]!r} as {header}, "
        f"which is not a formant in Hz ({LOWEST_HZ} to {HIGHEST_HZ:,})"
    )
