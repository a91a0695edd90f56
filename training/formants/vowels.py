"""A corpus's phones as a table, each with what follows it, and the vowels that come before consonants."""

from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from phonoscope.contrasts import Contrast, load_contrasts
from phonoscope.phonology import parse_phone
from phonoscope.progress import track

from ..corpora.corpus import Recording
from ..phone_table import CONSONANT, VOWEL, label_kind, phone_table

MIN_VOWEL_S = 0.050
# TextGrids round their times: boundaries this close are the same boundary.
TOLERANCE_S = 1e-4

PAUSE = "pause"


class Sound(NamedTuple):
    kind: str
    place: str | None = None
    manner: str | None = None
    retroflex: float = np.nan  # 1 for a retroflex, 0 for a dental, NaN for anything else.


@cache
def _retroflex_or_dental() -> Contrast:
    return load_contrasts()["retroflex_or_dental"]


@cache
def describe(label: str) -> Sound:
    if (kind := label_kind(label)) != CONSONANT:
        return Sound(kind)
    phone = parse_phone(label)
    if phone.place == "glottal":
        # The tongue makes no gesture for these, so the vowel has nothing to announce.
        return Sound(CONSONANT)
    side = _retroflex_or_dental().classify(phone)
    return Sound(CONSONANT, phone.place, phone.manner, np.nan if side is None else float(side))


def read_phone_table(recordings: Sequence[Recording]) -> pd.DataFrame:
    """A row per phone, in order. `recording` indexes `recordings`; `next` is the label that touches it.

    `next_kind`, `place`, `manner` and `retroflex` describe that next sound.
    """
    rows = []
    for index, recording in enumerate(track(recordings, "Reading TextGrids")):
        source = (index, recording.language, recording.speaker, recording.sentence)
        phones = phone_table(recording.grid, recording.audio)
        for phone, after in zip_longest(phones, phones[1:]):
            touches = after is not None and abs(after.start - phone.end) < TOLERANCE_S
            following = (after.label, *describe(after.label)) if touches else ("", *Sound(PAUSE))
            rows.append((*source, *phone, *following))
    columns = "recording language speaker sentence start end label kind next next_kind place manner retroflex"
    table = pd.DataFrame(rows, columns=columns.split())
    return table.astype({"recording": int, "start": float, "end": float, "retroflex": float})


def vowels_before_consonants(phones: pd.DataFrame, min_duration_s: float = MIN_VOWEL_S) -> pd.DataFrame:
    """The vowels, long enough, that touch a consonant other than a glottal."""
    long_enough = phones["end"] - phones["start"] > min_duration_s - TOLERANCE_S
    return phones[(phones["kind"] == VOWEL) & phones["place"].notna() & long_enough]


def with_retroflexes(vowels: pd.DataFrame) -> pd.DataFrame:
    """The vowels before a retroflex or a dental, in the languages that have retroflexes."""
    languages = vowels.loc[vowels["retroflex"] == 1, "language"].unique()
    return vowels[vowels["retroflex"].notna() & vowels["language"].isin(languages)]
