"""Counts and columns, as the reports of `search` and `vowels` write them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from phonoscope.progress import printable

_NAMED_LABELS = 10


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def not_understood(labels: Counter[str]) -> str:
    named = [f"{label[:20]!r} × {count:,}" for label, count in labels.most_common(_NAMED_LABELS)]
    listed = ", ".join(named + ["…"] * (len(labels) > len(named)))
    return f"{counted(labels.total(), 'label')} left out, as not one IPA or ARPAbet phone: {listed}"


def aligned(rows: Sequence[Sequence[str]], sides: str) -> Iterator[list[str]]:
    """Each row's cells, padded to their column's width. `sides` has a `<` or `>` for each column."""
    rows = [[*map(printable, row)] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        pads = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        yield [
            cell + pad if side == "<" else pad + cell
            for cell, pad, side in zip(row, pads, sides, strict=True)
        ]
