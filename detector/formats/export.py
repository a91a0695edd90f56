"""Frames as CSV, JSON Lines or JSON arrays. Formatting numbers in Python would take longer than detecting."""

import csv
import io
import json
from collections.abc import Sequence
from functools import lru_cache
from typing import IO, TYPE_CHECKING

import numpy as np

from ..compiling import compiled
from .tables import spreadsheet_text

if TYPE_CHECKING:
    from ..frames import Frames

_DECIMALS = {"time": 4, "intensity": 1, "f0": 1, "f1": 1, "f2": 1, "f3": 1}
_PROBABILITY_DECIMALS = 3
_LARGEST = 1e12  # anything larger is written as empty, like NaN, so that a number's width has a bound
_MAX_NUMBER_BYTES = 20  # a sign, 13 digits, a point and 4 decimals


def column_decimals(column: str) -> int:
    return _DECIMALS.get(column, _PROBABILITY_DECIMALS)


class CsvWriter:
    """Writes the header at once, then rows as they come, to a binary file. `source` fills a column `file`."""

    def __init__(self, file: IO[bytes], columns: Sequence[str], source: str | None = None) -> None:
        self._file = file
        end = "\n" if source is None else csv_line(["", source])
        self._format = _row_format(tuple(columns), "csv", end)
        file.write(_csv_header(tuple(columns) if source is None else (*columns, "file")))

    def write(self, frames: "Frames") -> None:
        self._file.write(self._format.rows(frames.table))


class JsonLinesWriter:
    """Writes an object a frame to a binary file. `source` fills a key `file`."""

    def __init__(self, file: IO[bytes], columns: Sequence[str], source: str | None = None) -> None:
        self._file = file
        end = "}\n" if source is None else f',"file":{json.dumps(source)}}}\n'
        self._format = _row_format(tuple(columns), "object", end)

    def write(self, frames: "Frames") -> None:
        self._file.write(self._format.rows(frames.table))


def json_rows(table: np.ndarray, columns: Sequence[str]) -> bytes:
    """float64 [rows, columns] as the JSON `[[…],[…]]`, with null for NaN."""
    return b"".join([b"[", _row_format(tuple(columns), "array", "],").rows(table)[:-1], b"]"])


def csv_line(cells: Sequence[str]) -> str:
    """Cells of text, quoted where they need it, and never a formula."""
    line = io.StringIO()
    csv.writer(line).writerow(map(spreadsheet_text, cells))
    return line.getvalue().removesuffix("\r\n") + "\n"


def encoded(text: str) -> bytes:
    """UTF-8, even of a file name that is not."""
    return text.encode(errors="backslashreplace")


class _RowFormat:
    """A row is fixed text and numbers by turns: `texts` has one entry more than there are columns."""

    def __init__(self, columns: Sequence[str], texts: Sequence[str], empty: str) -> None:
        pieces = [*map(encoded, texts), empty.encode()]
        self._decimals = np.array([column_decimals(column) for column in columns], np.uint8)
        self._texts = np.frombuffer(b"".join(pieces), np.uint8).copy()
        self._bounds = np.cumsum([0, *map(len, pieces)], dtype=np.uint64)
        self._max_row_bytes = len(self._texts) + _MAX_NUMBER_BYTES * len(columns)

    def rows(self, table: np.ndarray) -> memoryview:
        if table.shape[1] != len(self._decimals):
            raise ValueError(f"{table.shape[1]} columns of numbers, for {len(self._decimals)} names")
        out = np.empty(len(table) * self._max_row_bytes, np.uint8)
        size = _write_rows(np.ascontiguousarray(table), self._decimals, self._texts, self._bounds, out)
        return out.data[:size]


@lru_cache(maxsize=64)
def _row_format(columns: tuple[str, ...], shape: str, end: str) -> _RowFormat:
    start = {"csv": "", "array": "[", "object": "{"}[shape]
    keys = [f"{json.dumps(column)}:" if shape == "object" else "" for column in columns]
    texts = [start + keys[0], *("," + key for key in keys[1:]), end]
    return _RowFormat(columns, texts, "" if shape == "csv" else "null")


@lru_cache(maxsize=8)
def _csv_header(columns: tuple[str, ...]) -> bytes:
    return encoded(csv_line(columns))


# Positions are unsigned, which spares Numba a test for negative indices at every byte.
_ONE, _TWO, _THREE, _FOUR, _FIVE, _TEN = map(np.uint64, (1, 2, 3, 4, 5, 10))
_ZERO_DIGIT, _POINT, _MINUS = map(np.uint8, b"0.-")
_THOUSANDTHS = np.array([list(b"%.3f   " % (count / 1000)) for count in range(1001)], np.uint8)
_SCALES = 10.0 ** np.arange(5)


@compiled()
def _write_rows(
    table: np.ndarray, decimals: np.ndarray, texts: np.ndarray, bounds: np.ndarray, out: np.ndarray
) -> np.uint64:
    """Piece `i` of `texts` lies between `bounds[i]` and `bounds[i + 1]`. The last stands for NaN."""
    at = np.uint64(0)
    count = len(decimals)
    for row in range(len(table)):
        for column in range(count + 1):
            index = bounds[column]
            while index < bounds[column + 1]:
                out[at] = texts[index]
                at += _ONE
                index += _ONE
            if column == count:
                break
            value = table[row, column]
            if decimals[column] == _PROBABILITY_DECIMALS and 0 <= value <= 1:
                thousandths = np.uint64(np.int64(value * 1000 + 0.5))
                out[at] = _THOUSANDTHS[thousandths, 0]
                out[at + _ONE] = _POINT
                out[at + _TWO] = _THOUSANDTHS[thousandths, 2]
                out[at + _THREE] = _THOUSANDTHS[thousandths, 3]
                out[at + _FOUR] = _THOUSANDTHS[thousandths, 4]
                at += _FIVE
            elif abs(value) < _LARGEST:
                at = _write_number(value, np.uint64(decimals[column]), out, at)
            else:
                index = bounds[count + 1]
                while index < bounds[count + 2]:
                    out[at] = texts[index]
                    at += _ONE
                    index += _ONE
    return at


@compiled(inline="always")
def _write_number(value: float, decimals: np.uint64, out: np.ndarray, at: np.uint64) -> np.uint64:
    units = np.uint64(np.int64(abs(value) * _SCALES[decimals] + 0.5))
    if value < 0 and units:
        out[at] = _MINUS
        at += _ONE
    digits, rest = _ONE, units // _TEN
    while rest:
        digits += _ONE
        rest //= _TEN
    end = at + max(digits, decimals + _ONE) + _ONE
    position = end
    while position > at:
        position -= _ONE
        if end - position == decimals + _ONE:
            out[position] = _POINT
        else:
            out[position] = _ZERO_DIGIT + units % _TEN
            units //= _TEN
    return end
