"""Knowing the results of `detect` 0.1, which kept no ledger, by their exact shape.

Saving one from a spreadsheet or from Praat, or adding or filtering rows or columns, changes that shape.
"""

import mmap
import re
import zlib
from itertools import pairwise
from pathlib import Path

_NUMBER = r"(?:-?\d+\.\d|[01]\.\d{3})"
_TIME = r"\d+\.\d\d25"
_NOTE = r'(?:"(?:(?:heard|not) \w+, [01]\.\d\d(?:; )?)+"|label not understood|outside the recording)?'
_SHAPES = {
    ".csv": rf"time(?:,\w+)+\n(?:{_TIME}(?:,{_NUMBER}?)+\n)++"
    rf"|label,start,end,duration,f0,f1,f2,f3(?:,\w+)+,note\n"
    rf"(?:[^,\n]+(?:,\d+\.\d{{4}}){{3}}(?:,{_NUMBER}?)+,{_NOTE}\n)++",
    ".jsonl": rf'(?:\{{"time":{_TIME}(?:,"\w+":(?:{_NUMBER}|null))+\}}\n)++'
    rf'|(?:\{{"label":"[^"]+"(?:,"\w+":[-\w.]+){{7}},"features":.*,"note":(?:{_NOTE}|"")\}}\n)++',
    ".txt": r".+\n(?: *seconds  ╷.*\n(?:[ \w]+ │.*│\n)++\n)++"
    r"A bar is .*\n(?:Ranges: .*\n)?(?:Next place, .*\n)?\n",
    ".png": r"(?s).{0,256}Software\0Phonoscope.*",
}
_ROW_TIME = re.compile(rb'^(?:\{"time":)?(\d+)\.(\d\d)25,', re.MULTILINE)
_GRID_CHECKSUM = re.compile(rb"item \[\]: ! Phonoscope features, format 1, checksum ([0-9a-f]{8})\n")


def is_first_result(path: Path) -> bool:
    suffix = path.suffix.lower()
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if signature := _GRID_CHECKSUM.search(data[:512]):
            return zlib.crc32(data[signature.end() :]) == int(signature[1], 16)
        if suffix not in _SHAPES or not re.fullmatch(_SHAPES[suffix].encode(), data):
            return False
        hops = [int(row[1] + row[2]) for row in _ROW_TIME.finditer(data)]
    return all(later == earlier + 1 for earlier, later in pairwise(hops))
