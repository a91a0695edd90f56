"""The best way through a lattice of timed arcs, with jumps over what was not said."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ..compiling import compiled

_IMPOSSIBLE = -1e30
_JUMP = -1


class Arcs(NamedTuple):
    """[arcs] each, in order of target. An arc leads to a later node, or loops; a node's loops come last."""

    sources: np.ndarray
    targets: np.ndarray
    columns: np.ndarray  # Which of the scores the arc's frames take.
    min_frames: np.ndarray
    costs: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, int, int, float]]) -> Self:
        *whole, costs = zip(*rows, strict=True)
        sources, targets, columns, min_frames = np.array(whole, np.int32)
        return cls(sources, targets, columns, min_frames, np.array(costs, np.float32))


def best_path(
    scores: np.ndarray, changes: np.ndarray, arcs: Arcs, jump_costs: np.ndarray, first_end: int = -1
) -> tuple[np.ndarray, np.ndarray]:
    """The arcs from the first node to the last, if there is a way, and their [arcs + 1] edges in frames.

    scores: [frames, columns] log scores.
    changes: [frames] the score for entering any arc at that frame.
    jump_costs: [nodes] a jump to any later node takes no time, and costs what its two ends do together.
    first_end: from this node on, the path may end wherever a jump could leave.
    """
    totals = np.zeros((scores.shape[1], len(scores) + 1), np.float32)
    shape = len(jump_costs), len(scores) + 1
    tables = np.full(shape, _IMPOSSIBLE, np.float32), np.empty(shape, np.int32), np.empty(shape, np.int32)
    jumps = np.full(shape[1], _IMPOSSIBLE, np.float32), np.zeros(shape[1], np.int32)
    loops = np.full(len(arcs.costs), _IMPOSSIBLE, np.float32), np.zeros(len(arcs.costs), np.int32)
    _fill(scores, totals, changes, *arcs, jump_costs, *tables, *jumps, *loops)
    best, winners, origins = tables
    may_end = np.isfinite(jump_costs)
    may_end[:first_end], may_end[-1] = False, True
    node, frame = int(np.where(may_end, best[:, -1], -np.inf).argmax()), len(scores)
    taken, edges = [], [frame]
    while frame and best[node, frame] > _IMPOSSIBLE / 2:
        arc, origin = winners.item(node, frame), origins.item(node, frame)
        if arc == _JUMP:
            node = origin
        else:
            node, frame = arcs.sources.item(arc), origin
            taken.append(arc)
            edges.append(frame)
    return np.array(taken[::-1], int), np.array(edges[::-1])


@compiled()
def _fill(
    scores: np.ndarray,
    totals: np.ndarray,
    changes: np.ndarray,
    sources: np.ndarray,
    targets: np.ndarray,
    columns: np.ndarray,
    min_frames: np.ndarray,
    costs: np.ndarray,
    jump_costs: np.ndarray,
    best: np.ndarray,
    winners: np.ndarray,
    origins: np.ndarray,
    jump_scores: np.ndarray,
    jump_origins: np.ndarray,
    loop_scores: np.ndarray,
    loop_origins: np.ndarray,
) -> None:
    """For each node and frame: the best score, the last arc, and the frame (for a jump, node) that it left.

    With running totals of the scores, an arc needs no states: only the best frame so far to have entered it.
    """
    for frame in range(len(scores)):
        for own in range(len(totals)):
            totals[own, frame + 1] = totals[own, frame] + scores[frame, own]
    best[0, 0] = 0
    arc, end = 0, best.shape[1]
    for node in range(len(jump_costs)):
        here, winner, origin = best[node], winners[node], origins[node]
        while arc < len(targets) and targets[arc] == node and sources[arc] != node:
            before, total, least, cost = best[sources[arc]], totals[columns[arc]], min_frames[arc], costs[arc]
            entered, entry_frame = np.float32(_IMPOSSIBLE), 0
            for frame in range(least, end):
                start = np.uint64(frame - least)
                entering = before[start] + changes[start] - total[start]
                if entering > entered:
                    entered, entry_frame = entering, frame - least
                leaving = entered + total[frame] - cost
                if leaving > here[frame]:
                    here[frame], winner[frame], origin[frame] = leaving, arc, entry_frame
            arc += 1
        first_loop, jump_cost = arc, jump_costs[node]
        while arc < len(targets) and targets[arc] == node:
            arc += 1
        for frame in range(end):
            if jump_scores[frame] - jump_cost > here[frame]:
                here[frame], winner[frame], origin[frame] = (
                    jump_scores[frame] - jump_cost,
                    _JUMP,
                    jump_origins[frame],
                )
            for loop in range(np.uint64(first_loop), np.uint64(arc)):
                if frame >= min_frames[loop]:
                    start, column = np.uint64(frame - min_frames[loop]), np.uint64(columns[loop])
                    entering = here[start] + changes[start] - totals[column, start]
                    if entering > loop_scores[loop]:
                        loop_scores[loop], loop_origins[loop] = entering, start
                    leaving = loop_scores[loop] + totals[column, frame] - costs[loop]
                    if leaving > here[frame]:
                        here[frame], winner[frame], origin[frame] = leaving, loop, loop_origins[loop]
            if here[frame] - jump_cost > jump_scores[frame]:
                jump_scores[frame], jump_origins[frame] = here[frame] - jump_cost, node
