"""What a stream gives: a table with a row per 10 ms, forecast events and phones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np


@dataclass(frozen=True, slots=True)
class Forecast:
    """The consonant expected after the vowel that is heard at `time`. A manner that is unsure is None."""

    time: float
    place: str
    place_probability: float
    manner: str | None
    manner_probability: float | None


@dataclass(frozen=True, slots=True)
class HeardPhone:
    """Times are in seconds. `confidence` is about the chance that the label's letters are right."""

    label: str
    start: float
    end: float
    confidence: float


class Source(NamedTuple):
    """The 16 kHz audio behind some frames. Scoring needs the phone network, which a stream doesn't run."""

    model: Path
    first_sample: int
    last_sample: int
    blocks: list[np.ndarray]

    @staticmethod
    def joined(parts: Sequence["Source | None"]) -> "Source | None":
        """None unless each goes on where the one before ends."""
        kept = [part for part in parts if part]
        if len(kept) < len(parts) or any(
            one.last_sample != other.first_sample for one, other in pairwise(kept)
        ):
            return None
        blocks = [block for part in kept for block in part.blocks]
        return Source(kept[0].model, kept[0].first_sample, kept[-1].last_sample, blocks)


class Frames:
    """`frames["nasal"]` is a NumPy column, and `len(frames)` the number of rows.

    `table` is float64 [rows, columns], with NaN where a value is empty.
    """

    __slots__ = ("columns", "forecasts", "phones", "source", "table")

    def __init__(
        self,
        columns: tuple[str, ...],
        table: np.ndarray,
        forecasts: list[Forecast],
        phones: Iterable[HeardPhone] = (),
    ) -> None:
        self.columns = columns
        self.table = table
        self.forecasts = forecasts
        self.phones = list(phones)
        self.source: Source | None = None

    @classmethod
    def concatenate(cls, parts: Sequence["Frames"]) -> "Frames":
        if len(parts) == 1:
            return parts[0]
        forecasts = [forecast for part in parts for forecast in part.forecasts]
        phones = [phone for part in parts for phone in part.phones]
        frames = cls(parts[0].columns, np.concatenate([part.table for part in parts]), forecasts, phones)
        frames.source = Source.joined([part.source for part in parts])
        return frames

    def __getitem__(self, column: str) -> np.ndarray:
        if column not in self.columns:
            raise KeyError(f"there is no column {column!r}, only {', '.join(self.columns)}")
        return self.table[:, self.columns.index(column)]

    def keys(self) -> tuple[str, ...]:
        """With this, `dict(frames)` works, and so does `pandas.DataFrame(dict(frames))`."""
        return self.columns

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        events = f"{len(self.forecasts)} forecasts" + f", {len(self.phones)} phones" * bool(self.phones)
        return f"<Frames: {len(self)} rows, {len(self.columns)} columns, {events}>"
