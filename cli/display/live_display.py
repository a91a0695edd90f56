"""The terminal display of `listen`: level, formants, forecast, phones, and a lane for each feature."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

import numpy as np
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from phonoscope.columns import FORECASTS, NOT_FEATURES
from phonoscope.feature_guide import load_guide
from phonoscope.frames import Forecast, Frames, HeardPhone
from phonoscope.listening.microphone import Device, Microphone
from phonoscope.progress import printable
from phonoscope.transcription.phrases import phrases
from phonoscope.voice.tracker import VOICE_COLUMNS

from .transcript import SURE_CONFIDENCE

REFRESH_S = 1 / 15
FRAMES_PER_CELL = 5
HISTORY_CELLS = 200
FORECAST_SHOWN_S = 1.5
QUIETEST_DB = -70
MUTED = "only zeros come in: is the microphone muted, or not allowed for this terminal?"
_HEADER_LINES = 6
_METER_CELLS = 6
_HEIGHTS = np.array(list(" ▁▂▃▄▅▆▇█"))
_COLOURS = {"Voice": "blue", "Vowels": "yellow", "Manner": "green", "Place": "magenta", "Other": "cyan"}
_UNLISTED = {"group": "Other", "sounds": ""}


class Dashboard:
    """The latest frames, as lines of text that keep their places."""

    def __init__(self, columns: Sequence[str], phones: bool = False) -> None:
        self._shows_phones = phones
        self._phones: deque[HeardPhone] = deque(maxlen=HISTORY_CELLS)
        self._positions = {name: position for position, name in enumerate(columns)}
        guide = load_guide()
        others = [name for name in columns if name not in NOT_FEATURES]
        self._lanes = {name: guide.get(name, _UNLISTED) for name in (*guide, *others) if name in columns}
        self._recent = np.full((HISTORY_CELLS * FRAMES_PER_CELL, len(columns)), np.nan)
        self._frame_count = 0
        self._forecast: Forecast | None = None

    def add(self, frames: Frames) -> None:
        if count := min(len(frames), len(self._recent)):
            self._recent[:-count] = self._recent[count:]
            self._recent[-count:] = frames.table[-count:]
        self._frame_count += len(frames)
        self._phones += frames.phones
        if frames.forecasts:
            self._forecast = frames.forecasts[-1]

    def render(self, title: str, warning: str, width: int, height: int) -> Text:
        lines = [
            Text.assemble(
                ("Phonoscope  ", "bold"), f"{self._now('time'):.1f} s  ", (printable(title), "dim")
            ),
            Text(warning, "bold red"),
            self._measures_line(),
            self._forecast_line(),
            *([self._phones_line(width)] if self._shows_phones else []),
            Text(),
            *self._lane_lines(width, height - _HEADER_LINES),
        ]
        return Text("\n", no_wrap=True, overflow="crop").join(lines)

    def _phones_line(self, width: int) -> Text:
        """The newest that fit, with a bar between phrases."""
        line, pieces = Text("Phones:"), []
        for phrase in phrases(self._phones):
            pieces.append(Text(" |", "dim"))
            for phone in phrase:
                pieces.append(
                    Text(f" {phone.label}", "bold" if phone.confidence >= SURE_CONFIDENCE else "dim")
                )
        first, used = len(pieces), len(line)
        while first > 1 and (used := used + pieces[first - 1].cell_len) <= width:
            first -= 1
        return Text.assemble(line, *pieces[first:])

    def _now(self, column: str) -> float:
        return float(np.nan_to_num(self._recent[-1, self._positions[column]]))

    def _measures_line(self) -> Text:
        line = Text()
        if "intensity" in self._positions:
            level_db = self._now("intensity") if self._frame_count else QUIETEST_DB
            line.append("Level ").append(_meter(1 - level_db / QUIETEST_DB, 14, "default"))
            line.append(f" {level_db:4.0f} dB  ")
        for name in VOICE_COLUMNS:
            if name in self._positions:
                hz = f"{self._now(name):4.0f}" if self._now(name) else "   –"
                line.append(f" {'Pitch' if name == 'f0' else name.upper()} ").append(hz, "bold")
                line.append(" Hz", "dim")
        return line

    def _forecast_line(self) -> Text:
        if not self._positions.keys() & FORECASTS:
            return Text()
        line, forecast = Text("Next consonant: "), self._forecast
        if forecast is None or self._now("time") - forecast.time > FORECAST_SHOWN_S:
            return line.append("waiting for a vowel", "dim")
        line.append(f"{forecast.place} {forecast.manner or ''}".strip(), "bold")
        line.append(f"  place {forecast.place_probability:.0%}")
        return line.append(f", manner {forecast.manner_probability:.0%}" if forecast.manner else "")

    def _lane_lines(self, width: int, height: int) -> list[Text]:
        """In as few columns as the terminal's height allows."""
        names = list(self._lanes)
        if not names:
            return []
        column_count = -(-len(names) // max(1, height))
        row_count = -(-len(names) // column_count)
        # Cells are cut at fixed frames, so that the history slides and doesn't shimmer.
        end = len(self._recent) - self._frame_count % FRAMES_PER_CELL
        cells = np.nan_to_num(self._recent[end % FRAMES_PER_CELL : end])
        history = cells.reshape(-1, FRAMES_PER_CELL, cells.shape[1]).max(axis=1)
        lanes = [self._lane(name, history, (width + 1) // column_count - 1) for name in names]
        columns = [lanes[first : first + row_count] for first in range(0, len(lanes), row_count)]
        return [Text(" ").join(row) for row in zip_longest(*columns, fillvalue=Text())]

    def _lane(self, name: str, history: np.ndarray, width: int) -> Text:
        colour, probability = _COLOURS[self._lanes[name]["group"]], self._now(name)
        lane = Text.assemble((f"{printable(name):<15.15} ", "bold" if probability >= 0.5 else ""))
        if width >= 50:
            lane.append(f"{self._lanes[name]['sounds']:<10}", "dim")
        cell_count = min(max(1, width - len(lane) - _METER_CELLS - 1), len(history))
        heights = np.rint(history[-cell_count:, self._positions[name]].clip(0, 1) * 8).astype(int)
        lane.append("".join(_HEIGHTS[heights]), colour).append("│", "dim")
        return lane.append(_meter(probability, _METER_CELLS, colour))


def _meter(share: float, cell_count: int, colour: str) -> Text:
    filled = round(min(max(share, 0), 1) * cell_count)
    return Text.assemble(("■" * filled, colour), ("·" * (cell_count - filled), "dim"))


class LiveDisplay:
    def __init__(self, live: Live, dashboard: Dashboard, microphone: Microphone, title: str) -> None:
        self._live = live
        self._dashboard = dashboard
        self._microphone = microphone
        self._title = title
        self._drawn_at = 0.0

    def write(self, frames: Frames) -> None:
        self._dashboard.add(frames)
        if frames.forecasts or time.monotonic() - self._drawn_at >= REFRESH_S:
            warning = MUTED if self._microphone.seems_muted else losses(self._microphone)
            picture = self._dashboard.render(self._title, warning, *self._live.console.size)
            self._live.update(picture, refresh=True)
            self._drawn_at = time.monotonic()


@contextmanager
def live_display(
    columns: Sequence[str], microphone: Microphone, title: str, phones: bool
) -> Iterator[LiveDisplay]:
    with Live(console=Console(), screen=True, auto_refresh=False) as live:
        yield LiveDisplay(live, Dashboard(columns, phones), microphone, title)


def losses(microphone: Microphone) -> str:
    if not microphone.overflows:
        return ""
    return f"{microphone.overflows} overflow(s): {microphone.lost_s:.2f} s lost, and filled with silence"


def print_devices(devices: list[Device]) -> None:
    table = Table("Number", "Name", "System", "Channels", "Hz", "", box=None)
    for number, name, system, channels, sample_rate, is_default in devices:
        cells = (number, name, system, channels, sample_rate, "default" if is_default else "")
        table.add_row(*(Text(printable(str(cell))) for cell in cells))
    Console().print(table)
