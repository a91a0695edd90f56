"""Places a script in a recording of any length, a window at a time."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .anchors import Anchor, find_anchors
from .fit import Fit, Jury
from .frame_scores import FrameScores, frame_scores
from .phone_evidence import Evidence
from .script import STRAY, Script
from .viterbi import refined_edges
from .window import GAP, MIN_STRAY_FRAMES, Path, align_window, in_long_runs

TEMPERATURE = 3.0
_SHORT_FRAMES = 3000  # So little needs no anchors.
_WINDOW_FRAMES, _MAX_WINDOW_FRAMES = 1000, 6000  # A window runs on to an anchor, if there is one.
_OVERLAP_FRAMES = 200
_REACH_PHONES = 1000  # More than anyone says in a window.
_SLACK_PHONES = 20
_MAX_WAITING_PHONES = 150
_LOST_FRAMES = 100


class Placed(NamedTuple):
    slot: int
    label: str
    start: float  # In frames.
    end: float
    confidence: float


@dataclass
class Placing:
    phones: list[Placed] = field(default_factory=list)
    strays: list[tuple[int, int]] = field(default_factory=list)  # The frames of speech that the script lacks.
    misfits: set[int] = field(default_factory=set)  # Slots that don't sound as written.
    fit: Fit = Fit.RIGHT


class _Window(NamedTuple):
    last_frame: int
    slots: list[int]  # Those that may be said in it.
    due: int  # By its end, the slots before this are said or passed over.
    can_wait: bool  # No anchor ends it, and the few words before the next one may be said much later.


def place(
    evidence: Evidence, frames: range, script: Script, judge: bool, advance: Callable[[int], None]
) -> Placing:
    """Whether the script fits at all is only found if `judge`. `advance` is told of the frames done."""
    is_short = len(frames) <= _SHORT_FRAMES and script.phone_count <= _REACH_PHONES
    anchors = [] if is_short else find_anchors(evidence, frames, script)
    placing, jury, first, next_slot = Placing(), Jury(script), frames.start, 0
    while first < frames.stop:
        last, slots, due, can_wait = _next_window(anchors, range(first, frames.stop), script, next_slot)
        heard = frame_scores(evidence.cut(first, last), script)
        path, misfits = align_window(heard, script, slots, due)
        if can_wait and (firm := _last_firm_slot(path)) < path.slots.max():
            path, misfits = align_window(heard, script, [slot for slot in slots if slot <= firm], due)
        count, done = _settled(path, last - first - (_OVERLAP_FRAMES if last < frames.stop else 0))
        _keep(placing, path, heard, first, count, done)
        said = [slot for slot in path.slots[:count].tolist() if slot != GAP]
        placing.misfits |= misfits.intersection(said)
        next_slot = said[-1] + 1 if said else next_slot
        if judge:
            jury.hear(heard, slots, path)
        advance(done)
        first += done
    if judge:
        placing.fit = jury.verdict(anchors) if placing.phones else Fit.WRONG
    return placing


def _next_window(anchors: list[Anchor], left: range, script: Script, next_slot: int) -> _Window:
    first_anchor, closing = (
        bisect_left(anchors, frame, key=lambda anchor: anchor.last_frame)
        for frame in (left.start, left.start + _WINDOW_FRAMES)
    )
    # Just after a break, too few words are at stake to keep them from chance matches within it.
    closing += _is_linked(anchors, closing) and not _is_linked(anchors, closing - 1)
    ahead = anchors[closing] if closing < len(anchors) else None
    limit = ahead.last_phone + _SLACK_PHONES // 2 if ahead else script.phone_count
    can_wait = False
    if ahead and ahead.last_frame - left.start <= _MAX_WINDOW_FRAMES:
        # Where the text breaks off within an anchor, its end is a guess.
        goes_on = _is_linked(anchors, closing)
        last, due = ahead.last_frame, ahead.last_phone - _SLACK_PHONES if goes_on else ahead.first_phone
    elif not ahead and len(left) <= _MAX_WINDOW_FRAMES:
        last, due = left.stop, script.phone_count
    else:
        # The next window is left room to reach the anchor from well before it.
        room = (ahead.last_frame if ahead else left.stop) - _MAX_WINDOW_FRAMES // 2
        last, due = min(left.start + _MAX_WINDOW_FRAMES, room), 0
        reached = anchors[closing - 1].last_phone if closing else 0
        can_wait = ahead is not None and ahead.first_phone - reached < _MAX_WAITING_PHONES

    wanted = np.zeros(len(script.slots), bool)
    for phone in (
        script.offsets[next_slot],
        *(each.first_phone for each in anchors[first_anchor : closing + 1]),
    ):
        low, high = script.offsets.searchsorted([phone - _REACH_PHONES, min(phone + _REACH_PHONES, limit)])
        wanted[max(low, next_slot) : high] = True
    return _Window(last, np.flatnonzero(wanted).tolist(), int(script.offsets.searchsorted(due)), can_wait)


def _is_linked(anchors: list[Anchor], index: int) -> bool:
    """To the next."""
    return 0 <= index < len(anchors) - 1 and anchors[index + 1].follows(anchors[index])


def _last_firm_slot(path: Path) -> int:
    """Minutes of stray speech hold some words that sound like the next ones of the script."""
    is_lost = np.cumsum(np.diff(path.edges) * (path.columns == STRAY)) > _LOST_FRAMES
    by_chance = is_lost & ~in_long_runs(path) & (path.slots != GAP)
    return int(path.slots[np.cumsum(by_chance) == 0].max(initial=GAP))


def _settled(path: Path, cut: int) -> tuple[int, int]:
    """How many stretches count, and where they end: at the first frame from `cut` on that is in no slot."""
    count = int(path.edges.searchsorted(cut))
    if not path.labels:
        return 0, cut
    begun = np.flatnonzero(path.slots == path.slots[:count].max())
    if path.slots[begun[-1]] != GAP and begun[-1] >= count - 1:
        return int(begun[-1]) + 1, int(path.edges[begun[-1] + 1])
    return count, cut


def _keep(placing: Placing, path: Path, heard: FrameScores, first: int, count: int, done: int) -> None:
    if not count:
        return
    edges = np.append(path.edges[:count], done)
    times = (
        first + refined_edges(heard.exact_scores, path.columns[:count], edges, heard.changes, TEMPERATURE)
    ).tolist()
    own = heard.probabilities[np.arange(done), np.repeat(path.columns[:count], np.diff(edges))]
    confidences = np.minimum(np.add.reduceat(own, edges[:-1]) / np.diff(edges), 1).tolist()
    for index, slot in enumerate(path.slots[:count].tolist()):
        if slot != GAP:
            placing.phones.append(
                Placed(slot, path.labels[index], times[index], times[index + 1], confidences[index])
            )
        elif path.columns[index] == STRAY:
            speech = first + edges[index] + np.flatnonzero(heard.speech[edges[index] : edges[index + 1]])
            if len(speech) >= MIN_STRAY_FRAMES:
                placing.strays.append((int(speech[0]), int(speech[-1]) + 1))
