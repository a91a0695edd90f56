"""What a bundle forecast, set against a corpus's labels: columns at each lead time, and events judged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from phonoscope.bundle import Model
from phonoscope.detection import detect
from phonoscope.frames import Forecast, Frames
from phonoscope.progress import track
from phonoscope.timing import FRAME_S

from ..corpora.corpus import Recording
from ..formants.vowels import (
    CONSONANT,
    MIN_VOWEL_S,
    PAUSE,
    TOLERANCE_S,
    VOWEL,
    read_phone_table,
    vowels_before_consonants,
)

LEAD_MS = 30  # The lead at which forecasts are scored.
LEADS_MS = tuple(range(100, -1, -10))

RIGHT, WRONG_PLACE, NO_CONSONANT = "right", "wrong place", "before a pause or vowel"
# The labels put these in a consonant or a pause. A late one names the consonant that is under way.
LATE, OUTSIDE = "late", "outside a vowel"
UNSCORED = "unscored"  # Before a glottal, or in or before a label that says nothing.
VERDICTS = (RIGHT, WRONG_PLACE, NO_CONSONANT, LATE, OUTSIDE)


@dataclass(frozen=True)
class Readings:
    phones: pd.DataFrame  # As `read_phone_table` gives it.
    at_lead: dict[int, pd.DataFrame]  # By lead in ms: the columns for each vowel before a consonant.
    events: pd.DataFrame  # As `judge_events` gives it.

    def vowels(self, lead_ms: int) -> pd.DataFrame:
        """The vowels with their columns. Beyond LEAD_MS, only those that are longer by as much have begun."""
        shortest_s = MIN_VOWEL_S + max(0, lead_ms - LEAD_MS) / 1000
        return vowels_before_consonants(self.phones, shortest_s).join(self.at_lead[lead_ms])


def read_forecasts(recordings: Sequence[Recording], model: Model, columns: Sequence[str]) -> Readings:
    phones = read_phone_table(recordings)
    at_lead: dict[int, list[pd.DataFrame]] = {lead_ms: [] for lead_ms in LEADS_MS}
    events = []
    for index, own in track(phones.groupby("recording"), "Forecasting"):
        frames = detect(recordings[index].audio, model=model, columns=columns)
        vowels = vowels_before_consonants(own)
        onsets_s = vowels["end"].to_numpy()
        for lead_ms, parts in at_lead.items():
            rows = rows_before(frames, onsets_s - lead_ms / 1000)
            parts.append(pd.DataFrame(rows, vowels.index, frames.columns))
        events.append(judge_events(frames.forecasts, own).assign(language=recordings[index].language))
    return Readings(
        phones, {lead_ms: pd.concat(parts) for lead_ms, parts in at_lead.items()}, pd.concat(events)
    )


def rows_before(frames: Frames, deadlines_s: np.ndarray) -> np.ndarray:
    """[deadlines, columns]: the last frame that has ended by each deadline, or NaN if none has."""
    ended = np.searchsorted(frames["time"] + FRAME_S / 2, deadlines_s + TOLERANCE_S)
    return np.vstack([np.full(len(frames.columns), np.nan), frames.table])[ended]


def judge_events(forecasts: Sequence[Forecast], phones: pd.DataFrame) -> pd.DataFrame:
    """One recording's events: `verdict`, and for one in a vowel that `vowel`'s row and `lead_ms`.

    An event belongs to the phone at its frame's centre. Its lead runs from the frame's end to the vowel's.
    """
    rows = list(phones.itertuples())
    judged = []
    latest = np.searchsorted(phones["start"], [event.time for event in forecasts], "right") - 1
    for event, index in zip(forecasts, latest, strict=True):
        phone = rows[index] if index >= 0 and event.time < rows[index].end else None
        if phone is None:
            judged.append((OUTSIDE, -1, np.nan))
        elif phone.kind == VOWEL:
            if phone.next_kind in (PAUSE, VOWEL):
                verdict = NO_CONSONANT
            else:
                verdict = (
                    UNSCORED if pd.isna(phone.place) else RIGHT if phone.place == event.place else WRONG_PLACE
                )
            judged.append((verdict, phone.Index, 1000 * (phone.end - event.time - FRAME_S / 2)))
        elif phone.kind == CONSONANT:
            late = index > 0 and rows[index - 1].kind == VOWEL and rows[index - 1].place == event.place
            judged.append((LATE if late else OUTSIDE, -1, np.nan))
        else:
            judged.append((UNSCORED, -1, np.nan))
    table = pd.DataFrame(judged, columns=["verdict", "vowel", "lead_ms"])
    return table.astype({"verdict": str, "vowel": int, "lead_ms": float})
