"""A row per phone: as CSV, as JSON Lines, or as a table for the terminal."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import IO

import msgspec
from rich.cells import cell_len

from phonoscope.formats.export import column_decimals, csv_line, encoded
from phonoscope.formats.json_events import rounded
from phonoscope.formats.tiers import SpokenPhone
from phonoscope.phone_scores import PhoneScore
from phonoscope.progress import printable

from .lane_style import BOLD, FAINT, WARNING, styled

_TIMES = ("start", "end", "duration")
_VOICE = ("f0", "f1", "f2", "f3")
# Left out of the table's short description, since the other features imply them.
_UNSPOKEN = {"speech", "anterior", "high_specified", "delayed_release"}
_LABEL_CELLS = 6
_NAME_CELLS = 14
_HEARD_CELLS = 32


def csv_rows(file: IO[bytes], features: Sequence[str], source: str | None) -> Callable[[PhoneScore], None]:
    """Writes the header, and gives the function that writes a row. So do the two below."""
    names = ["label", *_TIMES, *_VOICE, *features, "note", "speaker", "word", "score", "heard"]
    file.write(encoded(csv_line(names if source is None else [*names, "file"])))

    def write(score: PhoneScore) -> None:
        numbers = {name: getattr(score, name) for name in (*_TIMES, *_VOICE)} | score.features
        cells = [
            "" if math.isnan(value) else f"{value:.{_decimals(name)}f}" for name, value in numbers.items()
        ]
        texts = [
            score.note,
            score.speaker,
            score.word,
            _score_cell(score, 3),
            score.heard,
            *[source or ""] * (source is not None),
        ]
        file.write(encoded(csv_line([score.label, *cells, *texts])))

    return write


def json_lines(file: IO[bytes], source: str | None) -> Callable[[PhoneScore], None]:
    def write(score: PhoneScore) -> None:
        row = rounded(asdict(score)) | ({} if source is None else {"file": encoded(source).decode()})
        file.write(msgspec.json.encode(row) + b"\n")  # NaN becomes null

    return write


def table_rows(
    file: IO[bytes], title: str, colour: bool, phones: Sequence[SpokenPhone]
) -> Callable[[PhoneScore], None]:
    """Speakers and words have a column only if `phones` have any."""
    widths = {
        name: max(len(name), min(_NAME_CELLS, max(len(getattr(phone, name)) for phone in phones)))
        for name in ("speaker", "word")
        if any(getattr(phone, name) for phone in phones)
    }
    header = "".join(_padded(name, width + 1) for name, width in widths.items())
    header += _table_line("start", "ms", "phone", ["F1", "F2", "F3"], "features") + "score  note"
    file.write(encoded(f"{styled(printable(title), BOLD, colour)}\n{styled(header, FAINT, colour)}\n"))

    def write(score: PhoneScore) -> None:
        formants = ["" if math.isnan(hz) else f"{hz:.0f}" for hz in (score.f1, score.f2, score.f3)]
        heard = " ".join(
            name for name, mean in score.features.items() if mean >= 0.5 and name not in _UNSPOKEN
        )
        line = "".join(_padded(getattr(score, name)[:width], width + 1) for name, width in widths.items())
        line += _table_line(
            f"{score.start:.2f}", f"{score.duration * 1000:.0f}", score.label, formants, heard
        )
        line += f"{_score_cell(score, 2):>5}  "
        file.write(
            encoded((line + styled(score.note, WARNING, colour) if score.note else line.rstrip()) + "\n")
        )

    return write


def _score_cell(row: PhoneScore, decimals: int) -> str:
    return "" if math.isnan(row.score) else f"{row.score:.{decimals}f}"


def _table_line(start: str, duration: str, label: str, formants: list[str], heard: str) -> str:
    label = _padded(label, _LABEL_CELLS)
    numbers = "".join(f"{formant:>5}" for formant in formants)
    return f"{start:>6} {duration:>4}  {label}{numbers}  {printable(heard):<{_HEARD_CELLS}} "


def _padded(text: str, cells: int) -> str:
    text = printable(text)
    return text + " " * (cells - cell_len(text))


def _decimals(name: str) -> int:
    return column_decimals("time" if name in _TIMES else name)
