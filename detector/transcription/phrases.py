"""Phones in runs between pauses, and the tiers that a transcription is saved as."""

import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..formats.tiers import Interval
from ..frames import HeardPhone

PAUSE_S = 0.2
# Where there is no such pause, a phrase this long ends at any gap, and one twice as long at any phone.
LONG_S = 8.0


def phrases(phones: Iterable[HeardPhone]) -> Iterator[list[HeardPhone]]:
    """Each comes as soon as the phone after it does."""
    phrase: list[HeardPhone] = []
    for phone in phones:
        if phrase:
            gap_s, length_s = phone.start - phrase[-1].end, phrase[-1].end - phrase[0].start
            if gap_s > (PAUSE_S - 1e-6 if length_s < LONG_S else 0) or length_s >= 2 * LONG_S:
                yield phrase
                phrase = []
        phrase.append(phone)
    if phrase:
        yield phrase


class _PackedTier(Sequence[Interval]):
    """Takes 24 bytes an interval, since a file of tiers can be written only once all are known."""

    def __init__(self) -> None:
        self._starts, self._ends = array("d"), array("d")
        self._labels: list[str] = []

    def add(self, start_s: float, end_s: float, label: str) -> None:
        self._starts.append(start_s)
        self._ends.append(end_s)
        self._labels.append(sys.intern(label))

    def __len__(self) -> int:
        return len(self._labels)

    def __getitem__(self, index: Any) -> Any:
        fields = self._starts[index], self._ends[index], self._labels[index]
        return [*map(Interval, *fields)] if isinstance(index, slice) else Interval(*fields)


def transcription_tiers(phones: Iterable[HeardPhone]) -> dict[str, Sequence[Interval]]:
    """For a TextGrid or an EAF file. A phrase's label is its phones with spaces, as `align` takes them."""
    texts, labels, confidences = _PackedTier(), _PackedTier(), _PackedTier()
    for phrase in phrases(phones):
        texts.add(phrase[0].start, phrase[-1].end, " ".join(phone.label for phone in phrase))
        for phone in phrase:
            labels.add(phone.start, phone.end, phone.label)
            confidences.add(phone.start, phone.end, f"{phone.confidence:.2f}")
    return {"phrases": texts, "phones": labels, "confidence": confidences}
