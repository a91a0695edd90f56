"""Roughly where in a long transcript each few seconds of speech are, wherever that is plain.

Each block of speech is matched with the text near the last match, and failing that with all of it. Matches
extend rival chains that run forwards, and the best is chosen at the end, so repeated lines mislead nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..compiling import compiled
from .frame_scores import MIN_PHONE_FRAMES
from .phone_evidence import Evidence, label_scores
from .script import FIRST_SOUND, PAUSE, Script

_BLOCK_STEPS = 128  # Of a shortest phone's length each: nearly four seconds of speech.
_READ_FRAMES = 3000
_NEAR_PHONES = 300
_RIVALS = 3
# Salience is how far a match stands out from the places around it, in standard deviations.
MIN_SALIENCE, SURE_SALIENCE, MAX_SALIENCE = 3.5, 4.5, 9.0
# A text that repeats itself deviates widely, but never by more than this share of the way to a perfect match.
MAX_DEVIATION = 0.1
# A chain gains each match's salience above the least. Below it, it loses a little and keeps its place.
WEAK_SHARE = 0.2
JUMP_COST = 5.0
_SLACK_PHONES, _COST_PER_PHONE = 12, 0.1


class Anchor(NamedTuple):
    block: int
    last_frame: int
    first_phone: int
    last_phone: int

    def follows(self, other: "Anchor") -> bool:
        """With nothing between them, in the audio or in the text."""
        return self.block == other.block + 1 and abs(self.first_phone - other.last_phone) <= _SLACK_PHONES


class _Link(NamedTuple):
    anchor: Anchor
    is_salient: bool
    before: int  # The chain's previous link.


class _Chains:
    """For each phone, the best chain of matches that ends there."""

    def __init__(self, phone_count: int) -> None:
        self.scores = np.full(phone_count, -np.inf)
        self.scores[0] = 0
        self._last_links = np.full(phone_count, -1)
        self._links: list[_Link] = []

    def entry_scores(self, low: int, high: int) -> np.ndarray:
        """For a match that begins at each of these phones."""
        own = self.scores[low:high]
        entries = np.maximum(np.maximum.accumulate(own), self.scores[:low].max(initial=-np.inf)) - JUMP_COST
        for end in np.flatnonzero(own > entries).tolist():
            near = np.arange(max(0, end - _SLACK_PHONES), min(len(own), end + _SLACK_PHONES + 1))
            entries[near] = np.maximum(entries[near], own[end] - _COST_PER_PHONE * np.abs(near - end))
        return entries

    def extend(self, matches: list[tuple[Anchor, float, bool]]) -> None:
        """Each with the score of its whole chain, and whether it is salient."""
        links = [
            _Link(anchor, is_salient, self._last_link(anchor.first_phone))
            for anchor, _, is_salient in matches
        ]
        for link, (anchor, score, _) in zip(links, matches, strict=True):
            if score > self.scores[anchor.last_phone]:
                self.scores[anchor.last_phone], self._last_links[anchor.last_phone] = score, len(self._links)
                self._links.append(link)

    def best(self) -> list[Anchor]:
        chain, index = [], self._last_link(len(self.scores) - 1)
        while index >= 0:
            anchor, is_salient, index = self._links[index]
            chain += [anchor] if is_salient else []
        return chain[::-1]

    def _last_link(self, phone: int) -> int:
        """Of the best chain to go on from at this phone."""
        low = max(0, phone - _SLACK_PHONES)
        near = self.scores[low : phone + _SLACK_PHONES + 1]
        near = near - _COST_PER_PHONE * np.abs(np.arange(low, low + len(near)) - phone)
        far = self.scores[: phone + 1].argmax()
        return int(
            self._last_links[far if self.scores[far] - JUMP_COST > near.max() else low + near.argmax()]
        )


def find_anchors(evidence: Evidence, frames: range, script: Script) -> list[Anchor]:
    """In order of time."""
    positions = np.flatnonzero(script.columns >= FIRST_SOUND)
    columns = script.columns[positions].astype(np.uint32)
    if len(columns) < _BLOCK_STEPS:
        return []
    chains = _Chains(len(columns))
    for block, (last_frame, scores) in enumerate(_blocks(evidence, frames, script)):
        reached = int(chains.scores.argmax())
        near = max(0, reached - _NEAR_PHONES), min(len(columns), reached + _NEAR_PHONES)
        for low, high in dict.fromkeys([near, (0, len(columns))]):
            saliences, firsts = _saliences(scores, columns[low:high])
            gains = np.minimum(saliences, MAX_SALIENCE) - MIN_SALIENCE
            totals = chains.entry_scores(low, high)[firsts] + np.maximum(gains, WEAK_SHARE * gains)
            if totals.max() >= chains.scores[reached] + SURE_SALIENCE - MIN_SALIENCE:
                break
        ends = sorted({*_peaks(totals), *_peaks(saliences)})
        chains.extend(
            [
                (Anchor(block, last_frame, low + firsts[end], low + end), totals[end], gains[end] > 0)
                for end in ends
            ]
        )
    return [
        each._replace(
            first_phone=int(positions[each.first_phone]), last_phone=int(positions[each.last_phone])
        )
        for each in chains.best()
    ]


def _blocks(evidence: Evidence, frames: range, script: Script) -> Iterator[tuple[int, np.ndarray]]:
    """The last frame of each, and its [steps, columns] scores. Silence is left out."""
    size = _BLOCK_STEPS * MIN_PHONE_FRAMES
    numbers, phones = np.empty(0, int), np.empty((0, len(script.matrix)), np.float32)
    for first in frames[::_READ_FRAMES]:
        read = evidence.cut(first, min(first + _READ_FRAMES, frames.stop)).phones
        speech = np.flatnonzero(read[:, PAUSE] < 0.5)
        numbers, phones = np.append(numbers, first + speech), np.concatenate([phones, read[speech]])
        while len(numbers) >= size:
            steps = phones[:size].reshape(_BLOCK_STEPS, MIN_PHONE_FRAMES, -1).mean(1)
            yield int(numbers[size - 1]), label_scores(steps @ script.matrix, script.shares, script.matrix)
            numbers, phones = numbers[size:], phones[size:]


def _saliences(scores: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[phones] each: of the best match that ends at that phone, and where it begins."""
    totals = np.zeros((2, len(columns)), np.float32)
    firsts = np.tile(np.arange(len(columns), dtype=np.int32), (2, 1))
    _match(scores, columns, totals, firsts)
    saliences, perfect = totals[len(scores) % 2], scores[:, FIRST_SOUND:].max(1).sum()
    for part in np.array_split(saliences, max(1, len(columns) // (2 * _NEAR_PHONES))):
        middle, upper = np.sort(part)[[len(part) // 2, len(part) * 84 // 100]]
        part -= middle
        part /= max(min(upper - middle, MAX_DEVIATION * (perfect - middle)), 1e-3)
    return saliences, firsts[len(scores) % 2]


def _peaks(values: np.ndarray) -> Iterator[int]:
    rest = values.copy()
    for _ in range(_RIVALS):
        yield (peak := int(rest.argmax()))
        rest[max(0, peak - _SLACK_PHONES) : peak + _SLACK_PHONES] = -np.inf


@compiled()
def _match(scores: np.ndarray, columns: np.ndarray, totals: np.ndarray, firsts: np.ndarray) -> None:
    """The best score of a match that ends at each phone, and where it began. Steps take turns at two rows."""
    for step in range(len(scores)):
        row, total, first = scores[step], totals[step % 2], firsts[step % 2]
        new_total, new_first = totals[1 - step % 2], firsts[1 - step % 2]
        new_total[0], new_first[0] = total[0] + row[columns[0]], first[0]
        for before in range(len(columns) - 1):
            moved, stayed, moved_first, stayed_first = (
                total[before],
                total[before + 1],
                first[before],
                first[before + 1],
            )
            new_total[before + 1] = max(moved, stayed) + row[columns[before + 1]]
            new_first[before + 1] = moved_first if moved > stayed else stayed_first
