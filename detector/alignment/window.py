"""Aligns some seconds of audio with the slots that may have been said in them."""

from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .frame_scores import MIN_PHONE_FRAMES, PAUSE_COST, FrameScores
from .lattice import Arcs, best_path
from .script import PAUSE, STRAY, Script, Slot

GAP = -1  # The slot of a pause, or of stray speech: that which the transcript lacks.
PAUSE_IN_WORD_COST = 30.0
VARIANT_COST = 2.0
STRAY_COST = 8.0
WHOLE_STRAY_COST = 18.0  # A sound that is badly said is not to be cut off its word.
MIN_STRAY_FRAMES = 15
JUMP_COST = 40.0
# Stray speech of so many frames for each phone of the words passed over is those words, badly said.
_PLAUSIBLE_FRAMES = 1, 25
# Where all is to be scored, fewer phones than this are never passed over.
_MIN_UNSAID_PHONES = 30
_MIN_FIRM_PHONES = 25  # So many in a row are no chance match.
# A word is a misfit if it falls short by this share of the tolerance in every frame, and by this much more.
MISFIT_SHARE = 1.3
MISFIT_SCORE = 17.0


class Path(NamedTuple):
    """[stretches] each, in order of time."""

    slots: np.ndarray
    labels: list[str]
    columns: np.ndarray
    edges: np.ndarray  # [stretches + 1] in frames.
    scores: np.ndarray


def align_window(
    heard: FrameScores, script: Script, indices: Sequence[int], due: int
) -> tuple[Path, set[int]]:
    """The path through some of these slots, and those on it that don't sound as written.

    By the window's end, the slots before `due` are said or passed over.
    """
    path = search(heard, script, {index: script.slots[index] for index in indices}, due)
    misfits = _misfits(path, heard)
    said = set(path.slots.tolist()) - {GAP}
    span = range(indices[0], max(due, max(said, default=-1) + 1)) if indices else range(0)
    if not misfits and len(said) >= len(span):
        return path, misfits

    # Words that are badly said or heard tend to be passed over or squeezed, and their sound taken for stray
    # speech: in the very place, or beyond a few words that were matched by chance.
    restored: set[int] = set()
    crowded: set[int] = set()
    is_fitting = np.isin(path.slots, list(said - misfits))
    is_long_word = np.isin(
        path.slots, [each for each in said if script.phones_in(each) > 2 or not script.slots[each].ends_word]
    )
    for is_firm, fewest_phones in (is_fitting & is_long_word, 1), (in_long_runs(path), _MIN_FIRM_PHONES // 2):
        for slots, stretches in _between(path, is_firm, span):
            lost = [index for index in slots if index not in said or index in misfits]
            phones = sum(map(script.phones_in, lost))
            frames = np.repeat(~is_fitting[stretches], np.diff(path.edges)[stretches])
            speech = heard.speech[path.edges[stretches.start] : path.edges[stretches.stop]][frames]
            fewest, most = (phones * each for each in _PLAUSIBLE_FRAMES)
            has_room = len(speech) >= phones * MIN_PHONE_FRAMES and fewest <= speech.sum() <= most
            if phones >= fewest_phones and (has_room or (script.whole and phones < _MIN_UNSAID_PHONES)):
                restored.update(lost)
                crowded.update(range(slots.start - 1, slots.stop) if speech.sum() <= most else ())
    if restored:
        again = {index: script.slots[index] for index in sorted(said | restored)}
        forced = search(heard, script, again, None, crowded)
        if forced.labels:
            return forced, restored | misfits
    return path, misfits


def in_long_runs(path: Path) -> np.ndarray:
    """[stretches] whether it is one of many phones with no jump and no stray speech among them."""
    phones = np.flatnonzero(path.slots != GAP)
    strays = np.cumsum(path.columns == STRAY)[phones]
    runs = np.cumsum((np.diff(path.slots[phones], prepend=0) > 1) | (np.diff(strays, prepend=0) > 0))
    is_long = np.zeros(len(path.slots), bool)
    is_long[phones] = np.bincount(runs)[runs] >= _MIN_FIRM_PHONES
    return is_long


def _between(path: Path, is_firm: np.ndarray, span: range) -> Iterator[tuple[range, slice]]:
    """The slots, and the path's stretches, wherever some slots lie between two firm phones."""
    firm = np.flatnonzero(is_firm)
    slots, places = [span.start - 1, *path.slots[firm].tolist(), span.stop], [-1, *firm, len(path.slots)]
    for (before, after), (left, right) in zip(pairwise(slots), pairwise(places), strict=True):
        if after > before + 1:
            yield range(before + 1, after), slice(left + 1, right)


def search(
    heard: FrameScores, script: Script, slots: dict[int, Slot], due: int | None, crowded: Container[int] = ()
) -> Path:
    """With nothing `due`, every slot is said. No stray speech may follow a slot that is `crowded`."""
    rows: list[tuple[int, int, int, int, float]] = []
    owners: list[tuple[int, str]] = []
    junctions, stray_cost = [0], WHOLE_STRAY_COST if script.whole else STRAY_COST

    def add_gaps(node: int, pause_cost: float, may_stray: bool) -> None:
        rows.append((node, node, PAUSE, MIN_PHONE_FRAMES, pause_cost))
        owners.append((GAP, ""))
        if may_stray:
            rows.append((node, node, STRAY, MIN_STRAY_FRAMES, pause_cost + stray_cost))
            owners.append((GAP, ""))

    add_gaps(0, 0, next(iter(slots), 0) - 1 not in crowded)
    node = 0
    for index, slot in slots.items():
        endings = []
        for choice, labels in enumerate(slot.pronunciations):
            source = junctions[-1]
            for label in labels[:-1]:
                node += 1
                rows.append((source, node, script.column_of[label], MIN_PHONE_FRAMES, 0))
                owners.append((index, label))
                add_gaps(node, PAUSE_IN_WORD_COST, may_stray=False)
                source = node
            endings.append((source, labels[-1], VARIANT_COST if choice else 0))
        node += 1
        for source, label, cost in endings:
            rows.append((source, node, script.column_of[label], MIN_PHONE_FRAMES, cost))
            owners.append((index, label))
        junctions.append(node)
        pause_cost = PAUSE_COST if slot.ends_word else PAUSE_IN_WORD_COST
        add_gaps(node, 0 if len(junctions) > len(slots) else pause_cost, index not in crowded)

    jump_costs = np.full(node + 1, np.inf, np.float32)
    if due is not None:
        jump_costs[junctions] = JUMP_COST / 2
    arcs = Arcs.of(rows)
    first_end = junctions[bisect_left(list(slots), due or 0)]
    taken, edges = best_path(heard.scores, heard.changes, arcs, jump_costs, first_end)
    columns = arcs.columns[taken]
    own_scores = heard.scores[np.arange(edges[0], edges[-1]), np.repeat(columns, np.diff(edges))]
    return Path(
        np.array([owners[arc][0] for arc in taken], int),
        [owners[arc][1] for arc in taken],
        columns,
        edges,
        np.add.reduceat(own_scores, edges[:-1]) + heard.changes[edges[:-1]],
    )


def _misfits(path: Path, heard: FrameScores) -> set[int]:
    said = path.slots != GAP
    indices, members = np.unique(path.slots[said], return_inverse=True)
    margins = (path.scores + MISFIT_SHARE * heard.tolerance * np.diff(path.edges))[said]
    return set(indices[np.bincount(members, margins) < -MISFIT_SCORE].tolist())
