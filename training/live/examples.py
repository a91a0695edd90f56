"""An utterance, changed at random, as the network's inputs with a label for each frame."""

from typing import NamedTuple

import numpy as np

from phonoscope.front_end import bands
from phonoscope.timing import FRAME_SAMPLES, HOP_S, SAMPLE_RATE

from ..data import acoustics
from ..data.targets import SILENCE, UNKNOWN, Targets
from ..data.utterances import Store, Utterance
from .settings import Augmentation
from .teacher.head import Opinions

# How far an automatic boundary is typically out. Labels are blended over about this much.
BOUNDARY_DOUBT_S = 0.012
_FADE_SAMPLES = 160
_MAX_PAUSE_S = 2.0


class Labels(NamedTuple):
    """One entry for each frame."""

    kind: np.ndarray
    neighbour: np.ndarray  # The kind across the nearer boundary...
    blend: np.ndarray  # ...and its share of the target.
    following: np.ndarray  # The next segment's kind.
    frames_left: np.ndarray  # Until the next segment.
    boundary: np.ndarray  # How near a boundary is, from 0 to 1.
    weight: np.ndarray
    opinion: np.ndarray  # The position of the teacher's opinion, or -1.


class Speech(NamedTuple):
    samples: np.ndarray
    bounds_s: np.ndarray
    kinds: np.ndarray
    following: np.ndarray
    origin_s: float  # Where it starts in the utterance.
    real_s: tuple[float, float]  # The part that is the utterance, and not added silence.


class Examples:
    def __init__(
        self,
        store: Store,
        targets: Targets,
        noises: acoustics.Noises,
        shares: Augmentation,
        opinions: Opinions | None,
    ) -> None:
        self.opinions = opinions
        self._store, self._targets, self._noises, self._shares = store, targets, noises, shares
        self._statistics = bands.new_statistics()

    def speech(self, rng: np.random.Generator, utterance: Utterance) -> tuple[np.ndarray, Labels]:
        shares = self._shares
        speech = self._excerpt(rng, utterance) if rng.random() < shares.excerpt else self._whole(utterance)
        samples, pitch = speech.samples, 1.0
        if rng.random() < shares.pitch:
            pitch = np.exp(rng.uniform(-0.13, 0.25))
            samples = acoustics.played_faster(samples, pitch)
        if rng.random() < shares.room:
            samples = acoustics.in_a_room(rng, samples)
        if rng.random() < shares.clipping:
            samples = acoustics.clipped(rng, samples)

        source_s, knots_s = self._retimed(rng, speech)
        frames_s = np.arange(rng.uniform(0, HOP_S), max(knots_s[-1], HOP_S), HOP_S)
        heard_s = np.interp(frames_s, knots_s, source_s)
        starts = (heard_s * (SAMPLE_RATE / pitch)).astype(np.int64) + FRAME_SAMPLES // 2
        # Frames of a held sound would otherwise be nearly the same, which no real sound's are.
        held = np.diff(heard_s, prepend=-1) < HOP_S / 4
        starts[held] += rng.integers(-120, 120, held.sum())
        # Playing faster raised the formants with the pitch; the filterbank takes most of that back.
        tract = pitch**0.35 * np.exp(rng.normal(0.005, 0.055))
        padded = np.pad(samples, (FRAME_SAMPLES, 2 * FRAME_SAMPLES))
        powers = acoustics.warped_filterbank(tract / pitch).powers(padded, starts)
        powers *= acoustics.equaliser(rng)

        labels = self._labels(speech, heard_s, frames_s, knots_s[::3])
        if self.opinions is not None:
            real = (speech.real_s[0] <= heard_s) & (heard_s <= speech.real_s[1])
            labels.opinion[real] = self.opinions.positions(utterance, speech.origin_s + heard_s[real])
        if rng.random() < shares.noise:
            spoken = powers[labels.kind != SILENCE]
            level = acoustics.mean_power(spoken if len(spoken) else powers) * 10 ** rng.uniform(-4, -0.5)
            powers += self._noises.draw(rng, len(powers)) * np.float32(level)
        return self._inputs(rng, powers), labels

    def noise(self, rng: np.random.Generator) -> tuple[np.ndarray, Labels]:
        count = int(rng.integers(100, 500))
        powers = self._noises.draw(rng, count) * np.float32(10 ** rng.uniform(-4, 2))
        if rng.random() < 0.35:
            powers[: rng.integers(count)] *= np.float32(rng.choice([0, 10 ** rng.uniform(-4, -1)]))
        silent, zeros = np.full(count, SILENCE), np.zeros(count)
        return self._inputs(rng, powers), Labels(
            silent, silent, zeros, silent, zeros, zeros, zeros + 0.6, zeros - 1
        )

    def restart(self) -> None:
        self._statistics = bands.new_statistics()

    def _inputs(self, rng: np.random.Generator, powers: np.ndarray) -> np.ndarray:
        if rng.random() < self._shares.narrow_band:
            powers *= acoustics.low_pass(rng)
        if rng.random() < self._shares.masking:
            acoustics.mask_bands(rng, powers)
        powers *= np.float32(10 ** rng.normal(0, 0.5) / (powers.mean(1).max() + 1e-12))
        # Now and then the statistics are another recording's, as when the speaker changes.
        if rng.random() < 0.85:
            self.restart()
        inputs = np.empty((len(powers), bands.INPUTS), np.float32)
        bands.normalise(powers, self._statistics, inputs)
        return inputs

    def _whole(self, utterance: Utterance) -> Speech:
        bounds_s = utterance.bounds_s.copy()
        if utterance.kinds[0] == SILENCE:
            bounds_s[0] = max(0, bounds_s[1] - _MAX_PAUSE_S)
        if utterance.kinds[-1] == SILENCE:
            bounds_s[-1] = min(bounds_s[-1], bounds_s[-2] + _MAX_PAUSE_S)
        samples = self._store.read(utterance, bounds_s[0], bounds_s[-1])
        return Speech(
            samples, bounds_s - bounds_s[0], utterance.kinds, utterance.following, bounds_s[0], (0, np.inf)
        )

    def _excerpt(self, rng: np.random.Generator, utterance: Utterance) -> Speech:
        """A few phones between pauses, like a word said alone."""
        first = rng.choice(np.flatnonzero(utterance.kinds > UNKNOWN))
        last = min(first + rng.integers(1, 12), len(utterance.kinds))
        bounds_s = utterance.bounds_s[first : last + 1]
        samples = self._store.read(utterance, bounds_s[0], bounds_s[-1])
        ramp = np.minimum(np.arange(len(samples), dtype=np.float32) / _FADE_SAMPLES, 1)
        pause_s = 0.3
        samples = np.pad(samples * ramp * ramp[::-1], int(pause_s * SAMPLE_RATE))
        origin_s = bounds_s[0] - pause_s
        bounds_s = bounds_s - origin_s
        kinds = np.concatenate([[SILENCE], utterance.kinds[first:last], [SILENCE]])
        following = np.concatenate([kinds[1:-1], [UNKNOWN, UNKNOWN]])
        with_pauses_s = np.concatenate([[0], bounds_s, [bounds_s[-1] + pause_s]])
        return Speech(samples, with_pauses_s, kinds, following, origin_s, (bounds_s[0], bounds_s[-1]))

    def _retimed(self, rng: np.random.Generator, speech: Speech) -> tuple[np.ndarray, np.ndarray]:
        """Times in the source and in the example, at the start of three parts of each segment and at the end.

        As in slow speech, a phone's steady part or a stop's closure takes up most of any change.
        """
        kinds, lengths_s = speech.kinds, np.diff(speech.bounds_s)
        slower = rng.random() < self._shares.slower
        tempo = rng.uniform(0.1, 0.8) if slower else rng.normal(0, 0.08)
        stretch = np.exp(tempo + rng.normal(0, 0.25 if slower else 0.08, len(kinds)))
        wanted_s = lengths_s * stretch
        held = (
            self._targets.can_be_held[kinds] & (lengths_s > 0.07) & (rng.random(len(kinds)) < 0.02 * slower)
        )
        wanted_s[held] = rng.uniform(0.3, 1.2, held.sum())
        # Pauses teach little, so most are cut short.
        pauses = kinds == SILENCE
        wanted_s[pauses] = np.minimum(lengths_s[pauses], rng.exponential(0.22, pauses.sum()) + 0.005)

        parts_s = np.where(self._targets.is_stop[kinds, None], [0.25, 0.3, 0.45], [0.3, 0.4, 0.3])
        parts_s *= lengths_s[:, None]
        parts_s[pauses, ::2] = np.minimum(parts_s[pauses, ::2], 0.4 * wanted_s[pauses, None])
        parts_s[:, 1] = lengths_s - parts_s[:, 0] - parts_s[:, 2]
        new_parts_s = parts_s * np.where(pauses, 1, np.sqrt(stretch))[:, None]
        new_parts_s[:, 1] = np.maximum(wanted_s - new_parts_s[:, 0] - new_parts_s[:, 2], 0.001)
        return np.append(0, np.cumsum(parts_s)), np.append(0, np.cumsum(new_parts_s))

    def _labels(
        self, speech: Speech, heard_s: np.ndarray, frames_s: np.ndarray, bounds_s: np.ndarray
    ) -> Labels:
        last = len(speech.kinds) - 1
        segment = np.minimum(np.searchsorted(bounds_s, frames_s, "right") - 1, last)
        since_s, until_s = heard_s - speech.bounds_s[segment], speech.bounds_s[segment + 1] - heard_s
        neighbour = np.clip(segment + np.where(since_s < until_s, -1, 1), 0, last)
        distance = np.minimum(since_s, until_s) / BOUNDARY_DOUBT_S
        kind = speech.kinds[segment]
        # Between each frame counting alike, which would neglect taps, and each phone counting alike.
        brevity = np.where(kind == SILENCE, 1, np.clip(np.sqrt(0.1 / np.diff(bounds_s)), 0.4, 1.6)[segment])
        # An aligner squeezes a phone that was never said into a single frame.
        brevity[np.diff(speech.bounds_s)[segment] < 1.5 * HOP_S] = 0.5
        return Labels(
            kind=kind,
            neighbour=speech.kinds[neighbour],
            blend=0.5 * np.exp(-1.5 * np.abs(distance)),
            following=speech.following[segment],
            frames_left=(bounds_s[segment + 1] - frames_s) / HOP_S,
            boundary=np.exp(-(distance**2)) * (neighbour != segment),
            weight=self._targets.weight[kind] * brevity,
            opinion=np.full(len(kind), -1.0),
        )
