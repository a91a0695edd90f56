"""What the decoder is tuned on: a network's answers to fast sentences, slow ones, single words and noise."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import parselmouth
from scipy import signal

from phonoscope.bundle import Bundle
from phonoscope.errors import LabelError
from phonoscope.formats.tiers import Interval
from phonoscope.inference.steps import Steps
from phonoscope.manifest import BOUNDARY_HEAD, PHONE_HEAD
from phonoscope.phonology import parse_phone
from phonoscope.timing import SAMPLE_RATE

from ..data.examples import NOT_SAID_S
from ..data.music import synthetic_music
from ..data.noise import synthetic_noise
from ..data.surroundings import Surroundings

NOISES, NOISE_S = 30, 4
_FEWEST_SAMPLES = SAMPLE_RATE // 5  # Praat needs some periods to slow down.
_WORD_PHONES = 3, 7
_WORDS_PER_RECORDING = 3
_FADE_SAMPLES = 160


@dataclass(frozen=True)
class TuningExample:
    logits: np.ndarray  # [frames, classes + 1] float32: the phone head's, then the boundary head's.
    phones: Sequence[Interval]  # Empty for noise.
    language: str = ""


def tuning_examples(
    bundle: Bundle,
    recordings: Iterable[tuple[np.ndarray, Sequence[Interval], str]],
    surroundings: Surroundings,
    seed: int,
) -> list[TuningExample]:
    """Each recording is 16 kHz samples, phones and a language. The network must never have heard it.

    About 150 sentences are enough.
    """
    rng, examples = np.random.default_rng(seed), []
    parselmouth.praat.run(f"random_initializeWithSeedUnsafelyButPredictably({seed})")
    for samples, phones, language in recordings:
        said = [each for each in phones if each.end - each.start >= NOT_SAID_S]
        if said and len(samples) >= _FEWEST_SAMPLES and _are_understood(phones):
            examples += [
                TuningExample(_logits(bundle, _in_the_field(rng, audio, surroundings)), labels, language)
                for audio, labels in _versions(rng, samples, said)
            ]
    noises = (
        0.05 * make(rng, NOISE_S * SAMPLE_RATE) for make in (synthetic_noise, synthetic_music) * (NOISES // 2)
    )
    return examples + [TuningExample(_logits(bundle, noise), ()) for noise in noises]


def _are_understood(phones: Sequence[Interval]) -> bool:
    try:
        return all(parse_phone(each.label) for each in phones)
    except LabelError:
        return False


def _versions(
    rng: np.random.Generator, samples: np.ndarray, phones: list[Interval]
) -> Iterator[tuple[np.ndarray, list[Interval]]]:
    yield samples, phones
    slow = _at_half_speed(samples)
    slow_phones = [Interval(2 * each.start, 2 * each.end, each.label) for each in phones]
    yield slow, slow_phones
    for _ in range(_WORDS_PER_RECORDING if len(phones) > _WORD_PHONES[1] else 0):
        audio, labels = (slow, slow_phones) if rng.random() < 0.7 else (samples, phones)
        count = rng.integers(*_WORD_PHONES)
        first = rng.integers(len(labels) - count + 1)
        yield _said_alone(rng, audio, labels[first : first + count])


def _at_half_speed(samples: np.ndarray) -> np.ndarray:
    """With the same pitch and formants."""
    sound = parselmouth.Sound(samples, SAMPLE_RATE)
    return sound.lengthen(factor=2).values[0]


def _said_alone(
    rng: np.random.Generator, samples: np.ndarray, phones: list[Interval]
) -> tuple[np.ndarray, list[Interval]]:
    first, last = round(phones[0].start * SAMPLE_RATE), round(phones[-1].end * SAMPLE_RATE)
    word = samples[first:last] * signal.windows.tukey(last - first, 2 * _FADE_SAMPLES / (last - first))
    before, after = rng.integers(SAMPLE_RATE // 10, SAMPLE_RATE // 2, 2)
    shift_s = (before - first) / SAMPLE_RATE
    moved = [Interval(each.start + shift_s, each.end + shift_s, each.label) for each in phones]
    return np.pad(word, (before, after)), moved


def _in_the_field(rng: np.random.Generator, samples: np.ndarray, surroundings: Surroundings) -> np.ndarray:
    """Users' recordings are poorer than a corpus's, and a confidence has to hold for them."""
    if rng.random() < 0.2:
        samples = surroundings.in_a_room(rng, samples)
    if rng.random() < 0.4:
        samples = signal.sosfilt(
            signal.butter(4, rng.uniform(3000, 6000), fs=SAMPLE_RATE, output="sos"), samples
        )
    hiss = signal.lfilter([1], [1, -rng.uniform(0, 0.98)], rng.standard_normal(len(samples)))
    hiss *= samples.std() / hiss.std() * 10 ** (-rng.uniform(15, 45) / 20)
    return (samples + hiss).astype(np.float32)


def _logits(bundle: Bundle, samples: np.ndarray) -> np.ndarray:
    heads = PHONE_HEAD, BOUNDARY_HEAD
    steps = Steps(bundle, heads)

    def answers() -> np.ndarray:
        return np.hstack([steps.answering(head)[:, steps.spec.outputs(head)] for head in heads])

    steps.push(samples)
    early = answers()
    steps.finish()
    return np.vstack([early, answers()])
