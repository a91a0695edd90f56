"""What a stream gives: a table with a row per 10 ms, forecast events and phones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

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


class Frames:
    """`frames["nasal"]` is a NumPy column, and `len(frames)` the number of rows.

    `table` is float64 [rows, columns], with NaN where a value is empty.
    """

    __slots__ = ("columns", "forecasts", "phones", "table")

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

    @classmethod
    def concatenate(cls, parts: Sequence["Frames"]) -> "Frames":
        if len(parts) == 1:
            return parts[0]
        forecasts = [forecast for part in parts for forecast in part.forecasts]
        phones = [phone for part in parts for phone in part.phones]
        return cls(parts[0].columns, np.concatenate([part.table for part in parts]), forecasts, phones)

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
