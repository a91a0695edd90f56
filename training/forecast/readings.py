"""What a bundle forecast, set against a corpus's labels: columns at each lead time, and events judged."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from phonoscope.bundle import Model
from phonoscope.columns import FORECASTS
from phonoscope.detection import detect
from phonoscope.frames import Forecast, Frames
from phonoscope.progress import track
from phonoscope.timing import FRAME_S, HOP_S

from ..corpora.corpus import Recording
from ..formants.vowels import (
    CONSONANT,
    MIN_VOWEL_S,
    PAUSE,
    VOWEL,
    read_phone_table,
    vowels_before_consonants,
)

# From a frame's centre to the consonant. With the second, the frame ends where the consonant starts.
AHEAD_MS, AT_END_MS = 30.0, 1000 * FRAME_S / 2
LEADS_MS = (80.0, 70.0, 60.0, 50.0, 40.0, AHEAD_MS, 20.0, AT_END_MS)

RIGHT, WRONG_PLACE, NO_CONSONANT = "right", "wrong place", "before a pause or vowel"
# The labels put these in a consonant or a pause. A late one names the consonant that is under way.
LATE, OUTSIDE = "late", "outside a vowel"
UNSCORED = "unscored"  # Before a glottal, or in or before a label that says nothing.


@dataclass(frozen=True)
class Readings:
    phones: pd.DataFrame  # As `read_phone_table` gives it.
    at_lead: dict[float, pd.DataFrame]  # By lead in ms: the columns for each vowel before a consonant.
    events: pd.DataFrame  # As `judge_events` gives it.
    spill: float  # The share of consonants whose middle frame has a forecast.

    def vowels(self, lead_ms: float) -> pd.DataFrame:
        """The vowels with their columns. Beyond AHEAD_MS, only those that are longer by as much."""
        shortest_s = MIN_VOWEL_S + max(0, lead_ms - AHEAD_MS) / 1000
        return vowels_before_consonants(self.phones, shortest_s).join(self.at_lead[lead_ms])


def read_forecasts(recordings: Sequence[Recording], model: Model) -> Readings:
    phones = read_phone_table(recordings)
    at_lead: dict[float, list[pd.DataFrame]] = {lead_ms: [] for lead_ms in LEADS_MS}
    events, spills = [], []
    for index, own in track(phones.groupby("recording"), "Forecasting"):
        frames = detect(recordings[index].audio, model=model, columns=FORECASTS)
        vowels = vowels_before_consonants(own)
        for lead_ms, parts in at_lead.items():
            rows = rows_before(frames, vowels["end"].to_numpy() - lead_ms / 1000)
            parts.append(pd.DataFrame(rows, vowels.index, frames.columns))
        events.append(judge_events(frames.forecasts, own))
        middles_s = own.loc[own["kind"] == CONSONANT, ["start", "end"]].mean(axis=1).to_numpy()
        spills.append(np.isfinite(rows_before(frames, middles_s + HOP_S / 2)[:, 1]))
    columns = {lead_ms: pd.concat(parts) for lead_ms, parts in at_lead.items()}
    return Readings(phones, columns, pd.concat(events, ignore_index=True), np.concatenate(spills).mean())


def rows_before(frames: Frames, deadlines_s: np.ndarray) -> np.ndarray:
    """[deadlines, columns]: the last frame that is centred by each deadline, or NaN if none is."""
    reached = np.searchsorted(frames["time"], deadlines_s, "right")
    return np.vstack([np.full(len(frames.columns), np.nan), frames.table])[reached]


def judge_events(forecasts: Sequence[Forecast], phones: pd.DataFrame) -> pd.DataFrame:
    """One recording's events: `place`, `manner`, `verdict`; in a vowel, its row and `lead_ms`.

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
    table["place"], table["manner"] = [each.place for each in forecasts], [each.manner for each in forecasts]
    return table.astype({"verdict": str, "vowel": int, "lead_ms": float})
