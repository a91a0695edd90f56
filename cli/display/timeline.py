"""Frames for reading in a terminal: a lane of bars per column, wrapped like a musical score."""

import math
import warnings
from collections.abc import Sequence
from functools import partial
from typing import IO

import numpy as np

from phonoscope.columns import FORECAST_PLACES
from phonoscope.formats.export import encoded
from phonoscope.frames import Frames
from phonoscope.progress import printable
from phonoscope.timing import FRAME_S, HOP_S

from .lane_style import BOLD, FAINT, MEASURE_RANGES, grouped, styled

_BARS = np.array(list(" ▁▂▃▄▅▆▇█"))
PLACE_COLUMNS = tuple(f"next_{place}" for place in FORECAST_PLACES)
_PLACE_LETTERS = np.array([*(place[0].upper() for place in FORECAST_PLACES), " "])
_PLACE_LANE = "next place"
_MAX_FRAMES_PER_CELL = 4  # any coarser, and short consonants vanish
_MIN_CELLS = 20
_TICK_CELLS = 10


class Timeline:
    """Writes a page whenever the width is full. `with_places` sums up the forecast in a lane of letters."""

    def __init__(
        self,
        file: IO[bytes],
        title: str,
        lanes: Sequence[str],
        duration_s: float | None,
        width: int,
        colour: bool,
        with_places: bool,
    ) -> None:
        self._file = file
        self._styled = partial(styled, colour=colour)
        self._lanes = [(name, group) for group, names in grouped(lanes).items() for name in names]
        self._with_places = with_places
        self._label_width = max([len(_PLACE_LANE), *(len(printable(lane)) for lane in lanes)])
        cells = max(_MIN_CELLS, width - self._label_width - 3)
        fitting = math.ceil(duration_s / HOP_S / cells) if duration_s else _MAX_FRAMES_PER_CELL
        self._cell_frames = min(max(fitting, 1), _MAX_FRAMES_PER_CELL)
        # Pages of whole ticks start at round times.
        self._page_frames = self._cell_frames * (
            cells if fitting <= _MAX_FRAMES_PER_CELL else cells - cells % _TICK_CELLS
        )
        self._columns = ["time", *lanes, *(PLACE_COLUMNS if with_places else ())]
        self._waiting = np.empty((0, len(self._columns)))
        self._is_empty = True
        self._print(self._styled(printable(title), BOLD))

    def write(self, frames: Frames) -> None:
        rows = np.concatenate([self._waiting, np.stack([frames[name] for name in self._columns], 1)])
        while len(rows) >= self._page_frames:
            self._page(rows[: self._page_frames])
            rows = rows[self._page_frames :]
        self._waiting = rows

    def finish(self, duration_s: float) -> None:
        if len(self._waiting):
            self._page(self._waiting)
        if self._is_empty:
            self._print(f"no frames in {duration_s:.3f} s\n")
            return
        legend = [f"A bar is {self._cell_frames * HOP_S * 1000:.0f} ms; █ is a probability of 1."]
        ranges = [
            f"{name} {low:g} to {high:g} {unit}"
            for name, (low, high, unit) in MEASURE_RANGES.items()
            if name in self._columns
        ]
        if ranges:
            legend.append(f"Ranges: {', '.join(ranges)}.")
        if self._with_places:
            legend.append("Next place, forecast in a vowel: Labial, Dental, Retroflex, Palatal, Velar.")
        self._print(self._styled("\n".join(legend), FAINT) + "\n")

    def _page(self, rows: np.ndarray) -> None:
        self._is_empty = False
        padded = np.pad(rows, [(0, -len(rows) % self._cell_frames), (0, 0)], constant_values=np.nan)
        with warnings.catch_warnings(action="ignore"):  # a cell may be all empty
            cells = np.nanmean(padded.reshape(-1, self._cell_frames, rows.shape[1]), axis=1)
        values = dict(zip(self._columns, cells.T, strict=True))
        lines = [self._styled(self._axis(rows[0, 0] - FRAME_S / 2, len(cells)), FAINT)]
        for name, group in self._lanes:
            low, high, _ = MEASURE_RANGES.get(name, (0, 1, ""))
            heights = np.nan_to_num((values[name] - low) / (high - low)).clip(0, 1)
            lines.append(self._lane(name, _BARS[np.rint(heights * 8).astype(int)], group.ansi))
        if self._with_places:
            places = np.stack([values[name] for name in PLACE_COLUMNS])
            letters = _PLACE_LETTERS[np.where(places.max(0) >= 0.5, places.argmax(0), -1)]
            lines.append(self._lane(_PLACE_LANE, letters, BOLD))
        self._print("\n".join(lines) + "\n")

    def _axis(self, start_s: float, cell_count: int) -> str:
        times_s = start_s + np.arange(0, cell_count, _TICK_CELLS) * self._cell_frames * HOP_S
        ticks = [f"╷{abs(time_s):.2f}" for time_s in times_s]
        if (len(ticks) - 1) * _TICK_CELLS + len(ticks[-1]) > cell_count + 1 and len(ticks) > 1:
            ticks[-1] = "╷"
        return (
            f"{'seconds':>{self._label_width}}  "
            + "".join(tick.ljust(_TICK_CELLS) for tick in ticks).rstrip()
        )

    def _lane(self, name: str, cells: np.ndarray, style: str) -> str:
        edge = self._styled("│", FAINT)
        label = self._styled(printable(name).rjust(self._label_width), style)
        return f"{label} {edge}{self._styled(''.join(cells.tolist()), style)}{edge}"

    def _print(self, text: str) -> None:
        self._file.write(encoded(text + "\n"))
