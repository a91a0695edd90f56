"""Roughly where in a long transcript each few seconds of speech are, wherever that is plain.

Each block of speech is matched with the text near the last match, and failing that with all of it. Of all the
matches, the best chain that runs forwards is kept, so a line that is said twice misleads nothing.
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
_RIVALS = 4
# How far a match stands out from the places around it, in standard deviations.
MIN_SALIENCE = 3.5
SURE_SALIENCE = 4.5
_JUMP_COST = 2.0
_SLACK_PHONES = 30


class Anchor(NamedTuple):
    block: int
    last_frame: int
    first_phone: int
    last_phone: int

    def follows(self, other: "Anchor") -> bool:
        """With nothing between them, in the audio or in the text."""
        return self.block == other.block + 1 and abs(self.first_phone - other.last_phone) <= _SLACK_PHONES


def find_anchors(evidence: Evidence, frames: range, script: Script) -> list[Anchor]:
    """In order of time."""
    positions = np.flatnonzero(script.columns >= FIRST_SOUND)
    columns = script.columns[positions].astype(np.uint32)
    if len(columns) < 2 * _SLACK_PHONES:
        return []
    found, saliences, reached = [], [], 0
    for block, (last_frame, scores) in enumerate(_blocks(evidence, frames, script)):
        low = max(0, reached - _NEAR_PHONES)
        matches = _matches(scores, columns, low, low + 2 * _NEAR_PHONES, reached)
        goes_on = matches and matches[0][0] >= SURE_SALIENCE and abs(matches[0][1] - reached) <= _SLACK_PHONES
        if not goes_on and len(columns) > 2 * _NEAR_PHONES:
            matches = _matches(scores, columns, 0, len(columns), reached)
        if matches and max(matches)[0] >= SURE_SALIENCE:
            _, reached = max(
                (salience - _JUMP_COST * (abs(first - reached) > _SLACK_PHONES), last)
                for salience, first, last in matches
            )
        for salience, first, last in matches:
            found.append(Anchor(block, last_frame, int(positions[first]), int(positions[last])))
            saliences.append(salience)
    return _best_chain(found, saliences)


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


def _matches(
    scores: np.ndarray, columns: np.ndarray, low: int, high: int, reached: int
) -> list[tuple[float, int, int]]:
    """The salience and first and last phone of the best few, and of the best that goes on from `reached`."""
    columns = columns[low:high]
    totals, firsts = (
        np.zeros((2, len(columns)), np.float32),
        np.tile(np.arange(len(columns), dtype=np.int32), (2, 1)),
    )
    _match(scores, columns, totals, firsts)
    total, first = totals[len(scores) % 2], firsts[len(scores) % 2] + low
    ends = [int(np.where(np.abs(first - reached) <= _SLACK_PHONES, total, -np.inf).argmax())]
    rest = total.copy()
    for _ in range(_RIVALS):
        rest[max(0, ends[-1] - _SLACK_PHONES) : ends[-1] + _SLACK_PHONES] = -np.inf
        ends.append(int(rest.argmax()))
    matches = []
    for end in set(ends):
        around = np.sort(total[max(0, end - _NEAR_PHONES) : end + _NEAR_PHONES])
        middle, upper = around[len(around) // 2], around[len(around) * 84 // 100]
        if (salience := float((total[end] - middle) / max(upper - middle, 1e-3))) >= MIN_SALIENCE:
            matches.append((salience, int(first[end]), low + end))
    return sorted(matches, reverse=True)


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


def _best_chain(found: list[Anchor], saliences: list[float]) -> list[Anchor]:
    if not found:
        return []
    blocks, _, _, last_phones = np.array(found).T
    totals, parents = np.zeros(len(found)), np.full(len(found), -1)
    for index, anchor in enumerate(found):
        passed = anchor.first_phone - last_phones[:index]
        options = totals[:index] - _JUMP_COST * (passed > _SLACK_PHONES)
        options[(passed < -_SLACK_PHONES) | (blocks[:index] == anchor.block)] = -np.inf
        options = np.append(-_JUMP_COST * (anchor.first_phone > _SLACK_PHONES), options)
        parents[index] = options.argmax() - 1
        totals[index] = options.max() + min(saliences[index], 2 * SURE_SALIENCE) - MIN_SALIENCE
    chain, index = [], int(totals.argmax()) if totals.max() > 0 else -1
    while index >= 0:
        chain.append(found[index])
        index = parents[index]
    return chain[::-1]
