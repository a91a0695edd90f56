"""A TextGrid's phones, each with what its label turns out to be."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

from phonoscope.errors import LabelError
from phonoscope.formats.textgrids import all_phones, read_phones, read_textgrid
from phonoscope.phonology import is_unknown_word, parse_phone
from phonoscope.speakers import in_audio_time

VOWEL, CONSONANT, UNKNOWN_WORD, NOT_UNDERSTOOD = "vowel", "consonant", "unknown word", "not understood"
MAX_LABELS_SHOWN = 20


class PhoneRow(NamedTuple):
    start: float
    end: float
    label: str
    kind: str


def phone_table(grid: Path, audio: Path | None) -> list[PhoneRow]:
    """With the audio, times are in it, and the grid of some other recording is refused."""
    phones = read_phones(grid) if audio is None else all_phones(in_audio_time(read_textgrid(grid), audio))
    return [PhoneRow(each.start, each.end, each.label, label_kind(each.label)) for each in phones]


@cache
def label_kind(label: str) -> str:
    if is_unknown_word(label):
        return UNKNOWN_WORD
    try:
        return VOWEL if parse_phone(label).is_vowel else CONSONANT
    except LabelError:
        return NOT_UNDERSTOOD


def not_understood_note(labels: Counter[str]) -> str:
    """Empty if there are none."""
    listed = ", ".join(f"{label[:40]!r} × {count}" for label, count in labels.most_common(MAX_LABELS_SHOWN))
    return listed and f"{labels.total()} labels are not understood and are left out: {listed}."
