"""What the scorer reads of each phone. Nothing in it depends on the order or the number of the classes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..phonology import Phone
from ..timing import FRAME_S, HOP_S
from .conventions import Conventions, position_of
from .sounds import Sounds, Target

INPUTS_VERSION = 1  # A scorer that was fitted to other inputs is not used.
PAUSE_S = 0.08
_FLOOR = 1e-4
_GROUP_FRAMES = 3000
_LONGEST_FRAMES = 300  # Of a longer phone, only the middle is read.
_NEAR_PHONES, _FAR_PHONES = 2, 15
_USUAL_LOG_S = np.log(0.08)
_LONG_LOG_RATIO = 0.55


class Hearing(NamedTuple):
    """`read(first, last)` gives [frames, classes] probabilities. Frame 0 starts at `start_s`."""

    read: Callable[[int, int], np.ndarray]
    frame_count: int
    start_s: float = 0.0


@dataclass(frozen=True)
class Measurements:
    """A row for each phone."""

    targets: list[Target]
    heard: np.ndarray  # [phones, sounds] probabilities, mostly of the phone's middle.
    rivals: np.ndarray  # The likeliest sound that is not right.
    margins: np.ndarray  # The log odds of what is right against that.
    is_absent: np.ndarray  # Whether silence or a neighbour's sound has taken its place.
    is_final: np.ndarray
    inputs: np.ndarray  # [phones, inputs] for the scorer.
    length_inputs: np.ndarray  # [phones, inputs] that tell long from short.

    @property
    def can_be_noted(self) -> np.ndarray:
        """Where nothing wrong is likelier than what is right, there is nothing to accuse a phone of."""
        return (self.margins < 0) | self.is_absent


def measure(
    hearing: Hearing, sounds: Sounds, phones: Sequence[Phone], spans_s: np.ndarray, conventions: Conventions
) -> Measurements:
    """`spans_s` is [phones, 2], for one speaker's phones in order. There is a phone, and a frame."""
    is_final = np.append(spans_s[1:, 0] - spans_s[:-1, 1] > PAUSE_S, True)
    is_initial = np.roll(is_final, 1)
    targets = [
        sounds.target(
            phone,
            conventions,
            position_of(
                None if is_initial[index] else phones[index - 1],
                None if is_final[index] else phones[index + 1],
            ),
        )
        for index, phone in enumerate(phones)
    ]
    right, own, parts, distances, traits = (
        np.array([getattr(each, name) for each in targets])
        for name in ("right", "own", "parts", "distances", "traits")
    )
    classes, courses = map(np.concatenate, zip(*_read(hearing, sounds, spans_s, right, parts), strict=True))
    heard, rows = classes @ sounds.of_class, np.arange(len(phones))

    def before(values: np.ndarray, other: float = 0) -> np.ndarray:
        return np.where(is_initial, other, np.roll(values, 1, 0).T).T

    def after(values: np.ndarray, other: float = 0) -> np.ndarray:
        return np.where(is_final, other, np.roll(values, -1, 0).T).T

    wrong = heard * (1 - right)
    rivals = wrong.argmax(1)
    fit, rival = _log((heard * right).sum(1)), _log(wrong[rows, rivals])
    share, rival_share = np.log(own @ sounds.shares), np.log(sounds.shares[rivals])
    borrowed = (wrong * np.maximum(before(own), after(own))).sum(1)
    expected_distance = (wrong * distances).sum(1)
    certainty = heard.max(1)

    durations_s = np.clip(spans_s[:, 1] - spans_s[:, 0], HOP_S, 1)
    is_long = np.array(["long" in phone.traits or "diphthong" in phone.traits for phone in phones])
    is_vowel = np.array([phone.is_vowel for phone in phones])
    log_s = np.log(durations_s) - _USUAL_LOG_S
    as_short = log_s - _LONG_LOG_RATIO * is_long
    tempo = _around(as_short, _FAR_PHONES, 0)
    heard_traits = heard @ sounds.traits
    inputs = [
        fit,
        fit - rival,
        fit - rival - 0.5 * (share - rival_share),
        _log((heard * own).sum(1)),
        _log((heard * np.exp(-1.5 * distances * (1 - right))).sum(1)),
        *courses.T,
        rival,
        distances[rows, rivals],
        expected_distance,
        (heard > (heard * right).max(1, keepdims=True)).sum(1).clip(0, 8),
        certainty,
        wrong[:, 0],
        borrowed,
        share,
        rival_share,
        log_s,
        log_s - tempo,
        tempo,
        is_initial,
        is_final,
        before(fit),
        after(fit),
        before(log_s),
        after(log_s),
        before(is_vowel, 0.5),
        after(is_vowel, 0.5),
        _around(fit, _NEAR_PHONES, -1),
        _around(expected_distance, _NEAR_PHONES, 0.7),
        _around(fit, _FAR_PHONES, -1),
        _around(expected_distance, _FAR_PHONES, 0.7),
        _around(certainty, _FAR_PHONES, 0.6),
        conventions.language == "en",
        *traits.T,
        *(heard_traits - traits).T,
    ]

    kin = sounds.traits[:, 0] == is_vowel[:, None]
    kin = kin * (distances < 1.5) * (sounds.long_shares > 0)
    long_heard = ((classes @ sounds.of_long_class) * kin).sum(1)
    long_odds = _log(long_heard) - _log((heard * kin).sum(1) - long_heard)
    usual_odds = _log(kin @ sounds.long_shares) - _log(kin @ (sounds.shares - sounds.long_shares))
    length_inputs = [
        np.ones(len(phones)),
        log_s - tempo,
        long_odds,
        usual_odds,
        tempo,
        is_final,
        before(as_short - tempo),
        after(as_short - tempo),
        [bool(phone.features & {"close"} or not phone.features & {"voiced"}) for phone in phones],
    ]
    is_squeezed = (borrowed > 0.5 * wrong.sum(1)) & (log_s - tempo < -0.3)
    return Measurements(
        targets,
        heard,
        rivals,
        fit - rival,
        (rivals == 0) | is_squeezed | (durations_s < 1.5 * HOP_S),
        is_final,
        np.column_stack(np.broadcast_arrays(*inputs)).astype(np.float32),
        np.column_stack(length_inputs),
    )


def _read(
    hearing: Hearing, sounds: Sounds, spans_s: np.ndarray, right: np.ndarray, parts: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For some phones at a time: [phones, classes] means, and how right their parts are."""
    edges = np.ceil((spans_s - hearing.start_s - FRAME_S / 2) / HOP_S - 1e-6)
    edges = edges.clip(0, hearing.frame_count).astype(int)
    excess = np.maximum(edges[:, 1] - edges[:, 0] - _LONGEST_FRAMES, 0) // 2
    firsts = np.minimum(edges[:, 0] + excess, hearing.frame_count - 1)
    counts = np.maximum(edges[:, 1] - excess - firsts, 1)
    cuts = np.flatnonzero(np.diff(firsts // _GROUP_FRAMES)) + 1
    for group in np.split(np.arange(len(firsts)), cuts):
        first, sizes = firsts[group].min(), counts[group]
        starts, owners = np.cumsum(sizes) - sizes, np.repeat(group, sizes)
        steps = np.arange(sizes.sum()) - np.repeat(starts, sizes)
        classes = hearing.read(first, (firsts[group] + sizes).max())[firsts[owners] + steps - first]
        heard = classes @ sounds.of_class
        progress = (steps + 0.5) / counts[owners]
        middle = np.sin(np.pi * progress) ** 2
        fit = (heard * right[owners]).sum(1)
        opening, closing = np.einsum("fs,fps->pf", heard, parts[owners])

        def mean(values: np.ndarray, weights: np.ndarray, starts: np.ndarray = starts) -> np.ndarray:
            return (np.add.reduceat(values.T * weights, starts, -1) / np.add.reduceat(weights, starts)).T

        courses = [
            mean(_log(fit), middle),
            _log(np.maximum.reduceat(fit, starts)),
            _log(mean(opening, (1 - progress) ** 2)),
            _log(mean(closing, progress**2)),
        ]
        yield mean(classes, middle).astype(np.float32), np.column_stack(courses)


def _around(values: np.ndarray, reach: int, usual: float) -> np.ndarray:
    """The mean of each one's neighbours, with `usual` as one more, since a short word has few."""
    totals, places = np.append(0, np.cumsum(values, dtype=float)), np.arange(len(values))
    first, last = np.maximum(places - reach, 0), np.minimum(places + reach + 1, len(values))
    return (totals[last] - totals[first] - values + usual) / (last - first)


def _log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(probabilities, 0) + _FLOOR)
