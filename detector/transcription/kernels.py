"""The decoder's inner loops. They take a frame at a time, so that chunking changes nothing.

Scores are natural logarithms. A frame's values lie in row `frame % RING` of each ring.
"""

from typing import Any

import numpy as np

from ..lanes import LANES, exp2, kernel, larger, largest, load, log2, spread, step, store, total
from .alphabet import NEVER

RING = 32
_LN_2 = np.float32(np.log(2))

CURSOR = np.dtype(
    [
        ("read", np.int64),  # Frames taken in.
        ("decided", np.int64),  # Frames that belong to a segment.
        ("start", np.int64),  # Of the open segment.
        ("lag", np.int64),
        ("shortest", np.int64),
        ("boundary", np.float32),  # The log odds of the last frame read.
        ("least_silence", np.float32),  # Its least probability in the open segment and the frames ahead.
        ("boundary_weight", np.float32),
        ("floor", np.float32),
        ("memory", np.float32),
    ]
)
SEGMENT = np.dtype(
    [
        ("end", np.int64),
        ("label", np.int32),
        ("probability", np.float32),  # The mean of its letter's.
        ("speech", np.float32),  # How unlikely silence is at its clearest, as a logarithm.
        ("next_kind", np.int32),  # As it seems so far.
    ]
)
# Rows of `open_segment`: each letter's score so far, and what it cost to begin it.
SUMS, ENTRIES = range(2)


@kernel
def decode(
    logits: np.ndarray,
    first_class: int,
    boundary_column: int,
    last: bool,
    segments: np.ndarray,
    cursors: np.ndarray,
    probabilities: np.ndarray,
    scores: np.ndarray,
    changes: np.ndarray,
    open_segment: np.ndarray,
    class_sums: np.ndarray,
    ahead: np.ndarray,
    kind_scores: np.ndarray,
    transitions: np.ndarray,
    link_classes: np.ndarray,
    link_letters: np.ndarray,
    link_weights: np.ndarray,
    priors: np.ndarray,
    kinds: np.ndarray,
    first_labels: np.ndarray,
    mark_costs: np.ndarray,
) -> int:
    """Takes in [frames, outputs] logits, and gives the number of `segments` that they closed."""
    cursor, count, taken = cursors[0], 0, 0
    while True:
        frame = cursor.decided
        is_end = last and taken == len(logits)
        if frame + cursor.lag >= cursor.read and not is_end:
            if taken == len(logits):
                return count
            row, boundary = cursor.read % RING, logits[taken, boundary_column]
            _softmax(logits[taken], first_class, mark_costs.shape[1], probabilities[row])
            _pool(probabilities[row], link_classes, link_letters, link_weights, scores[row])
            for lane in range(0, len(priors), LANES):
                score = log2(load(scores[row], lane) + cursor.floor) * _LN_2 + load(priors, lane)
                store(scores[row], lane, score)
            # A change lies between two frames.
            changes[row] = cursor.boundary_weight * (boundary + cursor.boundary) / 2
            cursor.boundary = boundary
            cursor.least_silence = min(cursor.least_silence, probabilities[row, 0])
            cursor.read += 1
            taken += 1
            continue

        length, letter, next_kind = frame - cursor.start, -1, 0
        scale = min(np.float32(1), cursor.memory / np.float32(length))
        if frame == cursor.read:
            if length == 0:
                return count
            for kind in range(LANES):
                kind_scores[kind] = 0
            letter = _best_letter(open_segment, scale, kinds, kind_scores)
        elif min(length, cursor.read - frame) >= cursor.shortest:
            next_kind = _next_kind(
                cursor, scale, scores, changes, open_segment, ahead, kind_scores, transitions, kinds
            )
            if next_kind >= 0:
                letter = _best_letter(open_segment, scale, kinds, kind_scores)
        if letter >= 0:
            segment, pooled = segments[count], ahead[0]
            _pool(class_sums, link_classes, link_letters, link_weights, pooled)
            segment.end, segment.next_kind, segment.probability = frame, next_kind, pooled[letter] / length
            segment.label = _best_label(
                letter, class_sums, link_classes, link_letters, link_weights, first_labels, mark_costs
            )
            for lane in range(0, len(class_sums), LANES):
                store(class_sums, lane, spread(0))
            for block in range(len(kinds)):
                store(open_segment[SUMS], block * LANES, spread(0))
                store(
                    open_segment[ENTRIES],
                    block * LANES,
                    spread(transitions[kinds[block], kinds[letter // LANES]]),
                )
            # No letter follows itself, but what broke a silence may turn out to be more of it.
            open_segment[ENTRIES, letter] = NEVER if letter else 0
            segment.speech = -np.log(cursor.least_silence)
            cursor.start, cursor.least_silence = frame, 1
            for later in range(frame, cursor.read):
                cursor.least_silence = min(cursor.least_silence, probabilities[later % RING, 0])
            count += 1
        if frame < cursor.read:
            _add(scores[frame % RING], open_segment[SUMS])
            _add(probabilities[frame % RING], class_sums)
            cursor.decided += 1


@step
def _softmax(logits: np.ndarray, first: int, count: int, probabilities: np.ndarray) -> None:
    for each in range(len(probabilities)):
        probabilities[each] = logits[first + each] if each < count else NEVER
    tops, sums = spread(NEVER), spread(0)
    for lane in range(0, len(probabilities), LANES):
        tops = larger(load(probabilities, lane), tops)
    top = largest(tops)
    for lane in range(0, len(probabilities), LANES):
        raised = exp2(larger((load(probabilities, lane) - top) / _LN_2, -60))
        store(probabilities, lane, raised)
        sums += raised
    scale = 1 / total(sums)
    for lane in range(0, len(probabilities), LANES):
        store(probabilities, lane, load(probabilities, lane) * scale)


@step
def _pool(
    of_classes: np.ndarray, classes: np.ndarray, letters: np.ndarray, weights: np.ndarray, pooled: np.ndarray
) -> None:
    for lane in range(0, len(pooled), LANES):
        store(pooled, lane, spread(0))
    for link in range(len(weights)):
        pooled[letters[link]] += weights[link] * of_classes[classes[link]]


@step
def _add(values: np.ndarray, sums: np.ndarray) -> None:
    for lane in range(0, len(sums), LANES):
        store(sums, lane, load(sums, lane) + load(values, lane))


@step
def _next_kind(
    cursor: Any,
    scale: float,
    scores: np.ndarray,
    changes: np.ndarray,
    open_segment: np.ndarray,
    ahead: np.ndarray,
    kind_scores: np.ndarray,
    transitions: np.ndarray,
    kinds: np.ndarray,
) -> int:
    """The kind that begins at the first undecided frame, on the best path through those read; or else -1.

    `ahead[i]` becomes each letter's best score from `i` frames on, given that it lasts until then, and
    `kind_scores` that of leaving each kind at once.
    """
    first, count, width = cursor.decided, cursor.read - cursor.decided, scores.shape[1]
    for lane in range(0, width, LANES):
        store(ahead[count], lane, spread(0))
    staying, leaving, next_kind = NEVER, NEVER, -1
    for offset in range(count - 1, -1, -1):
        row, free = (first + offset) % RING, min(offset + cursor.shortest, count)
        exits = spread(NEVER)
        for block in range(len(kinds)):
            begun = load(ahead, free * width + block * LANES)
            for later in range(first + offset, first + free):
                begun += load(scores, later % RING * width + block * LANES)
            best = largest(begun)
            # A change never earns anything, or a letter would follow itself.
            costs = 0 - larger(0 - load(transitions[kinds[block]], 0) - changes[row], 0)
            exits = larger(costs + best, exits)
            if offset == 0:
                kind_scores[LANES + block] = best
        store(kind_scores, 0, exits)
        for block in range(len(kinds)):
            lane = block * LANES
            stayed = load(scores[row], lane) + load(ahead[offset + 1], lane)
            if offset:
                store(ahead[offset], lane, larger(stayed, kind_scores[kinds[block]]))
            else:
                so_far = _so_far(open_segment, scale, lane)
                staying = max(staying, largest(so_far + stayed))
                left = largest(so_far) + kind_scores[kinds[block]]
                if left > leaving:
                    leaving, next_kind = left, kinds[block]
    if leaving <= staying + np.float32(1e-3):
        return -1
    left_kind, best = next_kind, NEVER
    for block in range(len(kinds)):
        begun = kind_scores[LANES + block] + min(
            0, transitions[kinds[block], left_kind] + changes[first % RING]
        )
        if begun > best:
            best, next_kind = begun, kinds[block]
    return next_kind


@step
def _so_far(open_segment: np.ndarray, scale: float, lane: int) -> float:
    return load(open_segment[SUMS], lane) * scale + load(open_segment[ENTRIES], lane)


@step
def _best_letter(open_segment: np.ndarray, scale: float, kinds: np.ndarray, kind_scores: np.ndarray) -> int:
    best, chosen = NEVER, 0
    for letter in range(open_segment.shape[1]):
        score = open_segment[SUMS, letter] * scale + open_segment[ENTRIES, letter]
        score += kind_scores[kinds[letter // LANES]]
        if score > best:
            best, chosen = score, letter
    return chosen


@step
def _best_label(
    letter: int,
    class_sums: np.ndarray,
    link_classes: np.ndarray,
    link_letters: np.ndarray,
    link_weights: np.ndarray,
    first_labels: np.ndarray,
    mark_costs: np.ndarray,
) -> int:
    """The letter's label with the fewest wrong marks to be expected."""
    least, chosen = np.inf, 0
    for label in range(first_labels[letter], first_labels[letter + 1]):
        cost = 0.0
        for link in range(len(link_weights)):
            if link_letters[link] == letter:
                heard = link_classes[link]
                cost += link_weights[link] * class_sums[heard] * mark_costs[label, heard]
        if cost < least:
            least, chosen = cost, label
    return chosen
