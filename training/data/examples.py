"""Speech, changed at random, as a network's inputs with labels for each frame."""

from typing import NamedTuple

import numpy as np

from phonoscope.front_end.bands import BandFrontEnd
from phonoscope.timing import FRAME_SAMPLES, HOP_S, SAMPLE_RATE

from . import acoustics
from .augmentation import Augmentation
from .surroundings import Surroundings
from .targets import SILENCE, UNKNOWN, Targets
from .utterances import Store, Utterance

# How far an automatic boundary is typically out. Labels are blended over about this much.
BOUNDARY_DOUBT_S = 0.012
NOT_SAID_S = 0.025  # An aligner squeezes a phone that was never said into less than this.
_FADE_SAMPLES = 160
_MAX_PAUSE_S = 2.0
# A speaker or a language with more speech than this counts for less than its share.
_ENOUGH_OF_A_SPEAKER_S, _ENOUGH_OF_A_LANGUAGE_S = 180, 600


class Labels(NamedTuple):
    """One entry for each frame."""

    kind: np.ndarray
    neighbour: np.ndarray  # The kind across the nearer boundary...
    blend: np.ndarray  # ...and its share of the target.
    following: np.ndarray  # The next segment's kind.
    frames_left: np.ndarray  # Until the next segment.
    boundary: np.ndarray  # How near a boundary is, from 0 to 1.
    weight: np.ndarray
    source_s: np.ndarray  # Where the frame lies in the store, or -1 if it was made up.
    following_s: np.ndarray  # The same, of the next segment's middle.

    @classmethod
    def steady(cls, kind: int, count: int, weight: float) -> "Labels":
        kinds, zeros = np.full(count, kind), np.zeros(count)
        return cls(
            kinds,
            kinds,
            zeros,
            np.full(count, UNKNOWN),
            zeros + 99,
            zeros,
            zeros + weight,
            zeros - 1,
            zeros - 1,
        )

    def narrowed(self) -> "Labels":
        """In the types that TensorFlow computes with."""
        return Labels(*(field.astype(np.int32 if field.dtype.kind == "i" else np.float32) for field in self))


class Example(NamedTuple):
    rows: np.ndarray  # [frames, any]: band powers at first, and inputs once they are normalised.
    labels: Labels

    @classmethod
    def join(cls, parts: "list[Example]") -> "Example":
        fields = zip(*(part.labels for part in parts), strict=True)
        return cls(np.concatenate([part.rows for part in parts]), Labels(*map(np.concatenate, fields)))

    def take(self, frames: slice | np.ndarray) -> "Example":
        return Example(self.rows[frames], Labels(*(field[frames] for field in self.labels)))


class Speech(NamedTuple):
    samples: np.ndarray
    bounds_s: np.ndarray
    kinds: np.ndarray
    following: np.ndarray
    origin_s: float  # Where it starts in the utterance.
    real_s: tuple[float, float]  # The part that is the utterance, and not added silence.


class Augmenter:
    """Each example depends on nothing but the generator, so a resumed run sees what a whole one would."""

    def __init__(
        self,
        store: Store,
        targets: Targets,
        surroundings: Surroundings,
        shares: Augmentation,
        front_end: BandFrontEnd,
    ) -> None:
        self._store, self._targets, self._surroundings = store, targets, surroundings
        self._shares, self._front_end = shares, front_end
        self._thresholds = np.cumsum(_chances(store.utterances))

    def draw(self, rng: np.random.Generator) -> Example:
        shares, choice = self._shares, rng.random()
        is_held = shares.noise_alone <= choice < shares.noise_alone + shares.held
        if choice < shares.noise_alone:
            example = self._noise(rng)
        else:
            example = self._held(rng) if is_held else self._speech(rng)
        if rng.random() < shares.loud_before:
            example = Example.join([self._loud_start(rng, example.rows), example])
        inputs = np.empty((len(example.rows), self._front_end.input_count), np.float32)
        level = np.float32(10 ** rng.normal(-2, 0.5) / (example.rows.mean(1).max() + 1e-12))
        self._front_end.normalise(example.rows * level, self._front_end.new_statistics(), inputs)
        # Most of a held sound is there only for the noise floor to rise under it.
        return Example(inputs, example.labels).take(slice(-rng.integers(80, 160) if is_held else 0, None))

    def _utterance(self, rng: np.random.Generator) -> Utterance:
        return self._store.utterances[np.searchsorted(self._thresholds, rng.random() * self._thresholds[-1])]

    def _speech(self, rng: np.random.Generator) -> Example:
        shares, utterance = self._shares, self._utterance(rng)
        speech = self._excerpt(rng, utterance) if rng.random() < shares.excerpt else self._whole(utterance)
        samples, pitch = speech.samples, 1.0
        if rng.random() < shares.pitch:
            pitch = np.exp(rng.uniform(-0.15, 0.3))
            samples = acoustics.played_faster(samples, pitch)
        if rng.random() < shares.room:
            samples = self._surroundings.in_a_room(rng, samples)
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
        powers = acoustics.warped_filterbank(self._front_end, tract / pitch).powers(padded, starts)
        labels = self._labels(speech, heard_s, frames_s, knots_s[::3], utterance.first_s)
        if rng.random() < shares.high_voice:
            source = acoustics.excitation(
                rng, self._front_end, _pitches_hz(rng, len(powers), 250, 0.12), len(powers)
            )
            sung = np.convolve(self._targets.is_sonorant[labels.kind], [0.25, 0.5, 0.25])[1:-1, None]
            powers += np.float32(sung) * (acoustics.envelope(powers) * source - powers)
        return self._recorded(rng, Example(powers, labels))

    def _held(self, rng: np.random.Generator) -> Example:
        """One phone's spectrum for seconds, on a new source: pulses at any pitch, or hiss."""
        utterance, targets = self._utterance(rng), self._targets
        kinds, lengths_s = utterance.kinds, np.diff(utterance.bounds_s)
        voiceless = ~targets.is_sonorant[kinds] & ~targets.is_voiced[kinds]
        fitting = targets.can_be_held[kinds] & (
            voiceless if rng.random() < 0.35 else targets.is_sonorant[kinds]
        )
        if not (fitting & (lengths_s > 0.08)).any():
            return self._speech(rng)
        segment = rng.choice(np.flatnonzero(fitting & (lengths_s > 0.08)))
        middle_s, reach_s = (
            utterance.bounds_s[segment] + lengths_s[segment] / 2,
            max(0.025, lengths_s[segment] / 4),
        )
        middle = self._store.read(utterance, middle_s - reach_s, middle_s + reach_s)
        spectrum = acoustics.envelope(acoustics.powers_of(middle, self._front_end).mean(0))
        count, pause = (
            int(20 * 30 ** rng.random()),
            int(rng.choice([0, int(rng.integers(5, 50))], p=[0.3, 0.7])),
        )
        pitches_hz = None if voiceless[segment] else _pitches_hz(rng, count, 90, rng.choice([0, 0.003, 0.02]))
        sound = Example(
            spectrum * acoustics.excitation(rng, self._front_end, pitches_hz, count),
            Labels.steady(kinds[segment], count, 0.5),
        )
        silence = Example(np.zeros((pause, len(spectrum)), np.float32), Labels.steady(SILENCE, pause, 0.2))
        return self._recorded(rng, Example.join([silence, sound]))

    def _noise(self, rng: np.random.Generator) -> Example:
        count = int(rng.integers(100, 400))
        powers = self._surroundings.noise(rng, count, music_share=0.55)
        if rng.random() < 0.35:
            powers[: rng.integers(count)] *= np.float32(rng.choice([0, 10 ** rng.uniform(-4, -1)]))
        return self._recorded(rng, Example(powers, Labels.steady(SILENCE, count, 0.8)))

    def _loud_start(self, rng: np.random.Generator, powers: np.ndarray) -> Example:
        """A click, a bang or a louder speaker, and a gap, to go before these powers."""
        if rng.random() < 0.3:
            start = self._speech(rng).take(slice(-60, None))
        else:
            count = int(rng.integers(3, 60))
            decay = np.exp(
                np.maximum(-np.arange(count, dtype=np.float32) / 10 ** rng.uniform(-0.7, 0.8), -30)
            )
            bang = self._surroundings.noise(rng, count, music_share=0) * np.float32(decay[:, None])
            start = Example(bang, Labels.steady(SILENCE, count, 0.4))
        gain = 10 ** rng.uniform(0.5, 4.5) * powers.mean(1).max() / (start.rows.mean(1).max() + 1e-20)
        return Example(start.rows * np.float32(gain), start.labels)

    def _recorded(self, rng: np.random.Generator, example: Example) -> Example:
        """Through a microphone and a line, with noise that joins before the line or after it."""
        shares, powers = self._shares, example.rows * acoustics.equaliser(rng)
        line = acoustics.low_pass(rng) if rng.random() < shares.narrow_band else np.float32(1)
        if rng.random() < shares.noise:
            spoken = powers[example.labels.kind != SILENCE]
            level = acoustics.mean_power(spoken if len(spoken) else powers) * 10 ** rng.uniform(-3.6, -0.5)
            noise = self._surroundings.noise(rng, len(powers), music_share=0.12) * np.float32(level)
            powers = (powers + noise) * line if rng.random() < 0.6 else powers * line + noise
        else:
            powers *= line
        if rng.random() < shares.masking:
            acoustics.mask_bands(rng, powers)
        return Example(powers, example.labels)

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
        self, speech: Speech, heard_s: np.ndarray, frames_s: np.ndarray, bounds_s: np.ndarray, first_s: float
    ) -> Labels:
        last = len(speech.kinds) - 1
        segment = np.minimum(np.searchsorted(bounds_s, frames_s, "right") - 1, last)
        since_s, until_s = heard_s - speech.bounds_s[segment], speech.bounds_s[segment + 1] - heard_s
        neighbour = np.clip(segment + np.where(since_s < until_s, -1, 1), 0, last)
        distance = np.minimum(since_s, until_s) / BOUNDARY_DOUBT_S
        kind = speech.kinds[segment]
        # Between each frame counting alike, which would neglect taps, and each phone counting alike.
        brevity = np.where(kind == SILENCE, 1, np.clip(np.sqrt(0.1 / np.diff(bounds_s)), 0.4, 1.6)[segment])
        unsaid = (np.diff(speech.bounds_s) < NOT_SAID_S) & (speech.kinds != SILENCE)
        brevity[unsaid[segment]] = 0.5
        real = (speech.real_s[0] <= heard_s) & (heard_s <= speech.real_s[1])
        origin_s = first_s + speech.origin_s
        next_middles_s = np.append(origin_s + (speech.bounds_s[1:-1] + speech.bounds_s[2:]) / 2, -1)
        return Labels(
            kind=kind,
            neighbour=speech.kinds[neighbour],
            blend=0.5 * np.exp(-1.5 * np.abs(distance)),
            following=np.where(np.append(unsaid[1:], False), UNKNOWN, speech.following)[segment],
            frames_left=(bounds_s[segment + 1] - frames_s) / HOP_S,
            boundary=np.exp(-(distance**2)) * (neighbour != segment),
            weight=self._targets.weight[kind] * brevity,
            source_s=np.where(real, origin_s + heard_s, -1),
            following_s=next_middles_s[segment],
        )


def _chances(utterances: list[Utterance]) -> np.ndarray:
    """How often each is drawn, to no fixed total."""
    chances = np.ones(len(utterances))
    lengths_s = np.array([each.bounds_s[-1] for each in utterances])
    for names, enough_s, power in (
        ([each.speaker for each in utterances], _ENOUGH_OF_A_SPEAKER_S, 0.35),
        ([each.language for each in utterances], _ENOUGH_OF_A_LANGUAGE_S, 0.45),
    ):
        group = np.unique(names, return_inverse=True)[1]
        chances *= np.minimum(1, enough_s / np.bincount(group, chances * lengths_s)[group]) ** power
    return chances


def _pitches_hz(rng: np.random.Generator, count: int, lowest_hz: float, spread: float) -> np.ndarray:
    """[count] of a voice that lies between this and 850 Hz."""
    knots = rng.normal(0, spread, count // 12 + 2)
    wander = np.interp(np.arange(count) / 12, np.arange(len(knots)), knots)
    return lowest_hz * (850 / lowest_hz) ** rng.random() * np.exp(wander)
