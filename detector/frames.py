"""What a stream gives: a table with a row per 10 ms, and forecast events."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True)
class Forecast:
    """The consonant expected after the vowel that is heard at `time`."""

    time: float
    place: str
    place_probability: float
    manner: str
    manner_probability: float


class Frames:
    """`frames["nasal"]` is a NumPy column, and `len(frames)` the number of rows.

    `table` is float64 [rows, columns], with NaN where a value is empty.
    """

    __slots__ = ("columns", "forecasts", "table")

    def __init__(self, columns: tuple[str, ...], table: np.ndarray, forecasts: list[Forecast]) -> None:
        self.columns = columns
        self.table = table
        self.forecasts = forecasts

    @classmethod
    def concatenate(cls, parts: Sequence["Frames"]) -> "Frames":
        if len(parts) == 1:
            return parts[0]
        forecasts = [forecast for part in parts for forecast in part.forecasts]
        return cls(parts[0].columns, np.concatenate([part.table for part in parts]), forecasts)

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
        return f"<Frames: {len(self)} rows, {len(self.columns)} columns, {len(self.forecasts)} forecasts>"
