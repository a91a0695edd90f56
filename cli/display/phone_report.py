"""A row per phone: as CSV, as JSON Lines, or as a table for the terminal."""

import math
import unicodedata
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import IO

import msgspec

from phonoscope.formats.export import column_decimals, csv_line, encoded
from phonoscope.formats.json_events import rounded
from phonoscope.formats.textgrids import Interval
from phonoscope.frames import Frames
from phonoscope.phone_scores import PhoneScore, score_phones
from phonoscope.progress import printable
from phonoscope.timing import FRAME_S

from .lane_style import BOLD, FAINT, WARNING, styled

_TIMES = ("start", "end", "duration")
_VOICE = ("f0", "f1", "f2", "f3")
# Left out of the table's short description, since the other features imply them.
_UNSPOKEN = {"speech", "anterior", "high_specified", "delayed_release"}
_LABEL_CELLS = 6
_HEARD_CELLS = 32


class PhoneScorer:
    """Scores each phone once its frames have come, and keeps no others. Phones are in order of start."""

    def __init__(self, phones: Sequence[Interval], write_row: Callable[[PhoneScore], None]) -> None:
        self._phones = deque(phones)
        self._write_row = write_row
        self._kept: list[Frames] = []

    def write(self, frames: Frames) -> None:
        frames = Frames.concatenate([*self._kept, frames])
        if len(frames):
            self._score(frames, up_to_s=frames["time"][-1] - FRAME_S)
        needed_s = self._phones[0].start - 2 * FRAME_S if self._phones else math.inf
        self._kept = [Frames(frames.columns, frames.table[frames["time"] >= needed_s], [])]

    def finish(self, duration_s: float) -> None:
        self._score(self._kept[0], up_to_s=math.inf)

    def _score(self, frames: Frames, up_to_s: float) -> None:
        ready = []
        while self._phones and self._phones[0].end <= up_to_s:
            ready.append(self._phones.popleft())
        for score in score_phones(frames, ready):
            self._write_row(score)


def csv_rows(file: IO[bytes], features: Sequence[str], source: str | None) -> Callable[[PhoneScore], None]:
    """Writes the header, and gives the function that writes a row. So do the two below."""
    names = ["label", *_TIMES, *_VOICE, *features, "note"]
    file.write(encoded(csv_line(names if source is None else [*names, "file"])))

    def write(score: PhoneScore) -> None:
        numbers = {name: getattr(score, name) for name in (*_TIMES, *_VOICE)} | score.features
        cells = [
            "" if math.isnan(value) else f"{value:.{_decimals(name)}f}" for name, value in numbers.items()
        ]
        file.write(
            encoded(csv_line([score.label, *cells, score.note, *[source or ""] * (source is not None)]))
        )

    return write


def json_lines(file: IO[bytes], source: str | None) -> Callable[[PhoneScore], None]:
    def write(score: PhoneScore) -> None:
        row = rounded(asdict(score)) | ({} if source is None else {"file": encoded(source).decode()})
        file.write(msgspec.json.encode(row) + b"\n")  # NaN becomes null

    return write


def table_rows(file: IO[bytes], title: str, colour: bool) -> Callable[[PhoneScore], None]:
    header = _table_line("start", "ms", "phone", ["F1", "F2", "F3"], "heard") + "differs from its label"
    file.write(encoded(f"{styled(printable(title), BOLD, colour)}\n{styled(header, FAINT, colour)}\n"))

    def write(score: PhoneScore) -> None:
        formants = ["" if math.isnan(hz) else f"{hz:.0f}" for hz in (score.f1, score.f2, score.f3)]
        heard = " ".join(
            name for name, mean in score.features.items() if mean >= 0.5 and name not in _UNSPOKEN
        )
        line = _table_line(f"{score.start:.2f}", f"{score.duration * 1000:.0f}", score.label, formants, heard)
        file.write(
            encoded((line + styled(score.note, WARNING, colour) if score.note else line.rstrip()) + "\n")
        )

    return write


def _table_line(start: str, duration: str, label: str, formants: list[str], heard: str) -> str:
    label = printable(label)
    label_cells = sum(not unicodedata.combining(character) for character in label)
    label += " " * (_LABEL_CELLS - label_cells)
    numbers = "".join(f"{formant:>5}" for formant in formants)
    return f"{start:>6} {duration:>4}  {label}{numbers}  {printable(heard):<{_HEARD_CELLS}} "


def _decimals(name: str) -> int:
    return column_decimals("time" if name in _TIMES else name)
