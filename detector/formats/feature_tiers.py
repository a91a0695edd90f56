"""Frames as a TextGrid: a tier per feature, with an interval wherever it is present."""

import zlib
from array import array
from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np

from ..frames import Frames
from ..timing import HOP_S
from .textgrids import TIER_LIST_LINE, Interval, textgrid_lines

FORMAT_VERSION = 1
# A comment, on a line that all readers skip. Praat drops it on saving; any other edit breaks the checksum.
_SIGNATURE = "item []: ! Phonoscope features, format {}, checksum {:08x}\n"


class TierWriter:
    """Keeps only the times at which each feature starts and stops, and writes them at the end."""

    def __init__(self, file: IO[bytes], features: Sequence[str], threshold: float) -> None:
        self._file = file
        self._threshold = threshold
        self._edges_s = {feature: array("d") for feature in features}
        self._end_s = 0.0

    def write(self, frames: Frames) -> None:
        if not len(frames):
            return
        starts_s = frames["time"] - HOP_S / 2
        for feature, edges_s in self._edges_s.items():
            changes = np.diff(frames[feature] >= self._threshold, prepend=len(edges_s) % 2 == 1)
            edges_s.extend(starts_s[changes].tolist())
        self._end_s = float(starts_s[-1]) + HOP_S

    def finish(self, duration_s: float) -> None:
        # Made twice, since the checksum comes first and an hour's text is too large to keep.
        checksum = 0
        for lines in self._lines(duration_s):
            checksum = 0 if lines is TIER_LIST_LINE else zlib.crc32(lines.encode(), checksum)
        for lines in self._lines(duration_s):
            text = _SIGNATURE.format(FORMAT_VERSION, checksum) if lines is TIER_LIST_LINE else lines
            self._file.write(text.encode())

    def _lines(self, duration_s: float) -> Iterator[str]:
        return textgrid_lines({feature: self._intervals(feature) for feature in self._edges_s}, duration_s)

    def _intervals(self, feature: str) -> Iterator[Interval]:
        edges_s = iter(self._edges_s[feature])
        return (Interval(start_s, next(edges_s, self._end_s), feature) for start_s in edges_s)
