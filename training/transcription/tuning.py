"""Sets the decoder's few parameters for a network."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression

from phonoscope.frames import HeardPhone
from phonoscope.manifest import PHONE_KINDS, DecoderSettings
from phonoscope.phone_distance import marks
from phonoscope.phonology import parse_phone
from phonoscope.timing import HOP_S
from phonoscope.transcription.alphabet import alphabet, kind_of
from phonoscope.transcription.decoder import Decoder
from phonoscope.transcription.scribe import Scribe, confidence_measures

from .examples import TuningExample
from .scores import Tally

# What is minimised is the error rate in percent, less this much of the boundary F1...
BOUNDARY_WEIGHT = 0.5
# ...and more by this much for each phone in a minute of noise.
NOISE_WEIGHT = 0.3
LOST_SHARE = 0.002  # Of phones in speech, that may be left out as not speech.
_MOST_DOUBTED_SHARE = 0.12  # Short examples lose little at any threshold, where long recordings would.
_ROUNDS = 3
_PAUSE_S = 0.001

Values = dict[str, float]
# The values to try of each parameter, and where among them to start.
_CHOICES: dict[str, tuple[Sequence[float], int]] = {
    "change_cost": (range(-6, 16), 7),
    "boundary_weight": (np.arange(0.5, 8, 0.5).tolist(), 3),
    "sequence_weight": ((0, 0.5, 1, 1.5, 2, 3, 4), 2),
    "same_kind_cost": (range(-4, 12), 4),
    "onset_cost": (range(-6, 20, 2), 3),
    "silence_bias": (np.arange(-2, 2.1, 0.25).tolist(), 8),
    "prior_weight": ((-0.6, -0.45, -0.3, -0.15, 0, 0.15, 0.3, 0.45, 0.6), 4),
    "floor": ((1e-5, 1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1), 2),
    "shortest_frames": ((2, 3, 4, 5), 1),
    "memory_frames": ((4, 6, 9, 13, 20, 30, 50), 4),
}
_INVENTORY_CHOICES: dict[str, tuple[Sequence[float], int]] = {
    "inventory_sharpness": ((1, 2, 3, 5, 8, 12), 3),
    "outsider_cost": ((0, 0.25, 0.5, 1, 2, 3), 2),
}
_MARK_CHOICES: dict[str, tuple[Sequence[float], int]] = {"mark_weight": ((0.25, 0.35, 0.5, 0.7, 1, 1.4), 4)}


def tune_decoder(
    examples: Sequence[TuningExample], classes: tuple[str, ...], shares: tuple[float, ...], delay_frames: int
) -> DecoderSettings:
    """`classes` and `shares` are the manifest's, and `delay_frames` is the phone head's."""
    if not any(example.phones for example in examples):
        return DecoderSettings()
    trials = _Trials(examples, classes, shares, delay_frames)
    surprises = _surprises(examples)

    def settings(values: Values) -> DecoderSettings:
        own = dict(values)
        costs = own.pop("change_cost") + own.pop("sequence_weight") * surprises
        costs += own.pop("same_kind_cost") * np.eye(len(costs))
        costs[0] += own.pop("onset_cost")
        return msgspec.convert(
            {"change_costs": costs.round(1).tolist(), "speech_threshold": 0, **own}, DecoderSettings
        )

    values = _descend(_CHOICES, lambda tried: trials.loss(settings(tried)))
    values |= _descend(_INVENTORY_CHOICES, lambda tried: trials.loss(settings(values | tried), True))
    values |= _descend(_MARK_CHOICES, lambda tried: trials.wrong_marks(settings(values | tried)))
    tuned = settings(values)
    return msgspec.structs.replace(
        tuned, confidence=trials.calibration(tuned), speech_threshold=trials.speech_threshold(tuned)
    )


def _descend(choices: dict[str, tuple[Sequence[float], int]], loss: Callable[[Values], float]) -> Values:
    """Moves each parameter in turn, for as long as that helps."""
    places = {name: start for name, (_, start) in choices.items()}
    known: dict[tuple[int, ...], float] = {}

    def values(at: dict[str, int]) -> Values:
        return {name: choices[name][0][place] for name, place in at.items()}

    def loss_at(at: dict[str, int]) -> float:
        key = tuple(at.values())
        if key not in known:
            known[key] = loss(values(at))
        return known[key]

    for name in [*choices] * _ROUNDS:
        for step in (1, -1):
            while 0 <= places[name] + step < len(choices[name][0]):
                moved = places | {name: places[name] + step}
                if loss_at(moved) >= loss_at(places):
                    break
                places = moved
    return values(places)


def _surprises(examples: Sequence[TuningExample]) -> np.ndarray:
    """[from, to]: how much rarer a change of kind is than chance would make it, as a logarithm.

    How common each kind is, the network already knows.
    """
    counts = np.full((len(PHONE_KINDS), len(PHONE_KINDS)), 5.0)
    for example in examples:
        kinds, reached_s = [], -1.0
        for phone in example.phones:
            kinds += [0] * int(phone.start > reached_s + _PAUSE_S) + [kind_of(parse_phone(phone.label))]
            reached_s = phone.end
        for pair in pairwise([*kinds, 0]):
            counts[pair] += 1
    return -np.log(counts * counts.sum() / np.outer(counts.sum(1), counts.sum(0)))


@dataclass(frozen=True)
class _Trials:
    examples: Sequence[TuningExample]
    classes: tuple[str, ...]
    shares: tuple[float, ...]
    delay_frames: int

    def transcribed(
        self, settings: DecoderSettings, with_inventories: bool = False
    ) -> Iterator[tuple[TuningExample, np.ndarray, list[HeardPhone]]]:
        labels: dict[str, set[str]] = defaultdict(set)
        for example in self.examples if with_inventories else ():
            labels[example.language].update(each.label for each in example.phones)
        inventories = {language: tuple(sorted(each)) for language, each in labels.items() if each}
        for example in self.examples:
            inventory = inventories.get(example.language)
            decoder = Decoder(self.classes, self.shares, self.delay_frames, settings, inventory)
            segments = decoder.read(example.logits, 0, len(self.classes), last=True)
            yield example, segments, Scribe(decoder.alphabet, settings).write(segments)

    def loss(self, settings: DecoderSettings, with_inventories: bool = False) -> float:
        """Words count as much as sentences, though they have fewer phones."""
        tallies: dict[bool, Tally] = defaultdict(Tally)
        false_phones, noise_minutes = 0, 1e-9
        for example, _, written in self.transcribed(settings, with_inventories):
            if example.phones:
                tallies[len(example.phones) <= 8].add(example.phones, written)
            else:
                false_phones += len(written)
                noise_minutes += len(example.logits) * HOP_S / 60
        losses = [
            each.error_percent - BOUNDARY_WEIGHT * each.boundary_f1_percent for each in tallies.values()
        ]
        return float(np.mean(losses)) + NOISE_WEIGHT * false_phones / noise_minutes

    def wrong_marks(self, settings: DecoderSettings) -> float:
        """Among the phones whose letters are right."""
        return sum(
            len(marks(parse_phone(phone.label)) ^ marks(parse_phone(example.phones[place].label)))
            for example, _, written in self.transcribed(settings)
            for phone, place in zip(written, Tally().add(example.phones, written), strict=True)
            if place >= 0
        )

    def speech_threshold(self, settings: DecoderSettings) -> float:
        """The highest that costs next to none of the speech. It needs no examples of music."""
        heard = [segments for example, segments, _ in self.transcribed(settings) if example.phones]
        letters = alphabet(self.classes, self.shares, None, settings)

        def count(threshold: float) -> int:
            tried = msgspec.structs.replace(settings, speech_threshold=threshold)
            return sum(len(Scribe(letters, tried).write(segments)) for segments in heard)

        least = (1 - LOST_SHARE) * count(0)
        if not least:
            return 0.0
        speech = np.concatenate([segments["speech"][segments["label"] > 0] for segments in heard])
        tenths = range(1, int(10 * np.quantile(speech, _MOST_DOUBTED_SHARE)) + 1)
        return bisect_left(tenths, True, key=lambda each: count(each / 10) < least) / 10

    def calibration(self, settings: DecoderSettings) -> tuple[float, float, float]:
        """For settings that leave no phone out."""
        measures: list[tuple[float, float]] = []
        is_right = []
        for example, segments, written in self.transcribed(settings):
            lengths = np.diff(segments["end"], prepend=0)
            spoken = segments["label"] > 0
            measures += map(confidence_measures, segments["probability"][spoken], lengths[spoken])
            is_right += list(Tally().add(example.phones, written) >= 0)
        if len(set(is_right)) < 2:
            return settings.confidence
        fitted = LogisticRegression().fit(measures, is_right)
        bias, by_probability, by_length = np.r_[fitted.intercept_, fitted.coef_[0]].round(3).tolist()
        return bias, by_probability, by_length
