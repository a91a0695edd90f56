"""Tables as spreadsheets save them, and text that a spreadsheet will leave as text."""

import csv
import io
import os
import re
from collections.abc import Collection, Iterator
from itertools import islice

from ..errors import CorpusError
from ..files import read_text

_DELIMITERS = "\t,;|"
# The header is looked for in so many rows, since titles and notes may stand above it.
_HEADER_SEARCH_ROWS = 30
# Transcripts hold bare quotes, so a line break is inside a cell only if quotes enclose that one whole cell.
_TAB_SEPARATED_ROW = re.compile(r'(?:[^\n"]++|(?<![^\t\n])"(?:[^"\t]++|"")*+"(?![^\t\n])|")*+\n?')


def read_table(path: str | os.PathLike[str], required: Collection[str] = ()) -> list[dict[str, str]]:
    """The rows of a table, by lower-cased header, trimmed. Empty rows and titles are left out.

    `required` names columns that must be there, which also makes sure of the header.
    """
    text = read_text(path, fault=CorpusError)
    try:
        delimiter, header_row = _find_header(text, required)
        rows = islice(_rows(text, delimiter), header_row, None)
        header = _names(next(rows, (0, []))[1])
        if missing := [name for name in required if name not in header]:
            raise CorpusError(f"has no column {missing[0]!r}; its header is {', '.join(header)[:200]!r}")
        if repeated := [name for name in header if name and header.count(name) > 1]:
            raise CorpusError(f"has two columns named {repeated[0]!r}")
        table = []
        for line, cells in rows:
            if any(cells[len(header) :]):
                raise CorpusError(f"line {line} has {len(cells)} cells, but the header has {len(header)}")
            if _names(cells) != header:  # tables joined end to end repeat it
                cells += [""] * (len(header) - len(cells))
                table.append({name: cell for name, cell in zip(header, cells, strict=False) if name})
    except csv.Error as error:
        raise CorpusError(f"{path}: has a quote that is not closed, or not doubled ({error})") from error
    except CorpusError as error:
        raise CorpusError(f"{path}: {error}") from error
    return table


def _find_header(text: str, required: Collection[str]) -> tuple[str, int]:
    """The delimiter and the row: the first with the required names, or else the first that is full."""
    best, best_score = (_DELIMITERS[0], 0), (0, 0, 0)
    for delimiter in _DELIMITERS:
        try:
            rows = [cells for _, cells in islice(_rows(text, delimiter, strict=False), _HEADER_SEARCH_ROWS)]
        except csv.Error:
            continue
        for index, cells in enumerate(rows):
            filled = sum(map(bool, cells))
            agreeing = sum(len(other) == len(cells) for other in rows)
            score = len(set(required) & set(_names(cells))), (filled > 1) * agreeing, -index
            if score > best_score and (score[0] or 2 * filled >= len(cells)):
                best, best_score = (delimiter, index), score
    return best


def _rows(text: str, delimiter: str, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that is not empty."""
    if delimiter == "\t":
        rows = _tab_separated(text)
    else:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
        rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return ((number, cells) for number, cells in rows if any(cells))


def _tab_separated(text: str) -> Iterator[tuple[int, list[str]]]:
    number = 0
    for row in _TAB_SEPARATED_ROW.finditer(text):
        number += row[0].count("\n") or 1
        yield number, [*map(_unquoted, row[0].split("\t"))]


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if cell.startswith('"') and re.fullmatch(r'"(?:[^"]|"")*+"', cell):
        return cell[1:-1].replace('""', '"').strip()
    return cell


def _names(cells: list[str]) -> list[str]:
    return [cell.lower() for cell in cells]


def spreadsheet_text(text: str) -> str:
    """Text for a CSV cell, with an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text[:1] in ("\t", "\r") else text
