"""Frames as a TextGrid: a tier per feature, with an interval wherever it is present."""

import zlib
from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np

from ..compiling import compiled
from ..frames import Frames
from ..timing import HOP_S
from .textgrids import TIER_LIST_LINE, Interval, textgrid_lines

FORMAT_VERSION = 1
MIN_FRAMES = 3  # A clear tap of two frames is widened to this, and a doubtful flicker is dropped.
_MAX_LOG_ODDS = 4
_STEPS = 16  # to one unit of log odds
# A comment, on a line that all readers skip. Praat drops it on saving; any other edit breaks the checksum.
_SIGNATURE = "item []: ! Phonoscope features, format {}, checksum {:08x}\n"


class TierWriter:
    """Keeps a packed byte of evidence for each frame and feature, and writes the tiers at the end."""

    def __init__(self, file: IO[bytes], features: Sequence[str], threshold: float) -> None:
        self._file = file
        self._threshold = threshold
        self._evidence: dict[str, list[bytes]] = {feature: [] for feature in features}
        self._start_s: float | None = None

    def write(self, frames: Frames) -> None:
        if len(frames) and self._start_s is None:
            self._start_s = float(frames["time"][0]) - HOP_S / 2
        for feature, parts in self._evidence.items():
            parts.append(zlib.compress(_evidence(frames[feature], self._threshold).tobytes(), 1))

    def finish(self, duration_s: float) -> None:
        # Made twice, since the checksum comes first and an hour's text is too large to keep.
        checksum = 0
        for lines in self._lines(duration_s):
            checksum = 0 if lines is TIER_LIST_LINE else zlib.crc32(lines.encode(), checksum)
        for lines in self._lines(duration_s):
            text = _SIGNATURE.format(FORMAT_VERSION, checksum) if lines is TIER_LIST_LINE else lines
            self._file.write(text.encode())

    def _lines(self, duration_s: float) -> Iterator[str]:
        return textgrid_lines({feature: self._intervals(feature) for feature in self._evidence}, duration_s)

    def _intervals(self, feature: str) -> Iterator[Interval]:
        evidence = np.frombuffer(b"".join(map(zlib.decompress, self._evidence[feature])), np.int8)
        edges = np.flatnonzero(np.diff(_present(evidence), prepend=False, append=False))
        for start_s, end_s in ((self._start_s or 0) + edges * HOP_S).reshape(-1, 2).tolist():
            yield Interval(start_s, end_s, feature)


def _evidence(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    """int8: how far the log odds lie above the threshold's. Positive from the threshold on."""
    limited = np.append(np.nan_to_num(probabilities), threshold).clip(1e-6, 1 - 1e-6)
    log_odds = np.log(limited / (1 - limited))
    size = np.abs(log_odds[:-1] - log_odds[-1]).clip(1 / _STEPS, _MAX_LOG_ODDS) * _STEPS
    return np.where(probabilities >= threshold, size, -size).astype(np.int8)


@compiled()
def _present(evidence: np.ndarray) -> np.ndarray:
    """The marking that gathers most evidence, of those whose stretches and gaps last `MIN_FRAMES` or more."""
    count = len(evidence)
    scores = np.zeros((MIN_FRAMES + 1, 2), np.int64)  # of the last few frames, ending absent or present
    switched = np.zeros((count, 2), np.bool_)
    for frame in range(count):
        for state in range(2):
            best = scores[(frame - 1) % len(scores), state] + state * evidence[frame]
            if frame >= MIN_FRAMES:
                entered = scores[(frame - MIN_FRAMES) % len(scores), 1 - state]
                for back in range(MIN_FRAMES):
                    entered += state * evidence[frame - back]
                switched[frame, state] = entered > best and (state == 1 or frame >= 2 * MIN_FRAMES - 1)
                best = entered if switched[frame, state] else best
            scores[frame % len(scores), state] = best
    present = np.zeros(count, np.bool_)
    frame = count - 1
    state = int(scores[frame % len(scores), 1] > scores[frame % len(scores), 0])
    while frame >= 0:
        switches = switched[frame, state]
        for _ in range(MIN_FRAMES if switches else 1):
            present[frame] = state
            frame -= 1
        state ^= switches
    return present
