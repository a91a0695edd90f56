import csv
import io
from pathlib import Path


def rows_of(table):
    """Of CSV as a path or as text."""
    return list(csv.DictReader(io.StringIO(table.read_text("utf-8") if isinstance(table, Path) else table)))
