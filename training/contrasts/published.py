"""The paper's own figures, to stand beside ours."""

from functools import cache
from pathlib import Path

import msgspec

from phonoscope.formats.settings import load_yaml

from .selection import common_code


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    table: int
    tests: list[str]
    rows: dict[str, list[float | None]]


def published_aoc(contrast: str, train: str, test: str) -> float | None:
    """`train` is a language or a family."""
    return _cells().get((contrast, common_code(train), common_code(test)))


@cache
def _cells() -> dict[tuple[str, str, str], float | None]:
    tables = load_yaml(Path(__file__).parent / "published.yaml", dict[str, _Table])
    return {
        (contrast, common_code(train), test): aoc
        for contrast, table in tables.items()
        for train, row in table.rows.items()
        for test, aoc in zip(table.tests, row, strict=True)
    }
