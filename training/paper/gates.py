"""Examples for the `paper` bundle's `speech` and `vowel` networks.

These two are read at every frame of whatever a microphone hears. So their examples lie anywhere in a phone,
at any level and in any noise, and those of `speech` include sounds with no speech in them at all.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from phonoscope.formats.audio import read_speech
from phonoscope.front_end.mfcc import mfcc_with_deltas
from phonoscope.timing import SAMPLE_RATE, frame_times

from ..corpora.corpus import Recording
from ..data.noise import synthetic_noise
from ..data.utterances import in_turn
from ..phone_table import CONSONANT, VOWEL, phone_table
from .fitting import LabelledWindows
from .windows import POSITION

FRAMES_PER_EXAMPLE = 12  # neighbouring frames are nearly the same example
MAX_CLIP_SAMPLES = 30 * SAMPLE_RATE
NOISE_CLIP_SAMPLES = SAMPLE_RATE
PADDING_SAMPLES = SAMPLE_RATE // 4


class FrameKind(IntEnum):
    NOISE = 0
    PAUSE = 1
    VOWEL = 2
    CONSONANT = 3
    UNKNOWN_PHONE = 4


def gate_examples(
    recordings: Sequence[Recording], limit: int, rng: np.random.Generator
) -> dict[str, LabelledWindows]:
    """At most `limit` examples for each of `speech` and `vowel`."""
    clips, frame_total = [], 0
    for recording in in_turn(recordings, lambda each: each.language, rng):
        clips += [_speech_clip(recording, rng), _noise_clip(rng)]
        frame_total += len(clips[-2][0])
        if frame_total >= limit * FRAMES_PER_EXAMPLE:
            break
    frames, sounds = (np.concatenate(parts) for parts in zip(*clips, strict=True))
    lengths = np.array([len(clip_frames) for clip_frames, _ in clips])
    clip = np.repeat(np.arange(len(clips)), lengths)
    positions = np.zeros(len(frames), POSITION)
    positions["centre"] = np.arange(len(frames))
    positions["end"] = np.cumsum(lengths)[clip]
    positions["first"] = positions["end"] - lengths[clip]

    def rows(count: int, *kinds: FrameKind) -> np.ndarray:
        return rng.permutation(np.flatnonzero(np.isin(sounds, kinds)))[:count]

    def balanced(positive: np.ndarray, negative: np.ndarray) -> LabelledWindows:
        count = min(len(positive), len(negative))
        chosen = np.r_[positive[:count], rng.permutation(negative)[:count]]
        return LabelledWindows([frames], positions[chosen], np.arange(2 * count) < count, clip[chosen])

    half, quarter = limit // 2, limit // 4
    return {
        "speech": balanced(
            rows(half, FrameKind.VOWEL, FrameKind.CONSONANT, FrameKind.UNKNOWN_PHONE),
            np.r_[rows(quarter, FrameKind.PAUSE), rows(quarter, FrameKind.NOISE)],
        ),
        "vowel": balanced(rows(half, FrameKind.VOWEL), rows(half, FrameKind.CONSONANT)),
    }


def _speech_clip(recording: Recording, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Frames, and the `FrameKind` of each."""
    samples = read_speech(recording.audio)
    start = rng.integers(max(1, len(samples) - MAX_CLIP_SAMPLES))
    # Edited recordings and synthesisers put digital silence around speech.
    is_padded = len(samples) < MAX_CLIP_SAMPLES and (rng.random() < 0.15 or len(samples) < PADDING_SAMPLES)
    padding = PADDING_SAMPLES * is_padded
    samples = np.pad(samples[start : start + MAX_CLIP_SAMPLES], padding)
    if rng.random() < 0.4:
        samples += samples.std() * _gain(rng, -35, -10) * synthetic_noise(rng, len(samples))
    frames = mfcc_with_deltas(samples * (_gain(rng, -45, 0) / max(np.abs(samples).max(), 1e-6)))

    times = frame_times(len(frames)) + (start - padding) / SAMPLE_RATE
    sounds = np.full(len(frames), FrameKind.PAUSE, np.int8)
    kinds = {VOWEL: FrameKind.VOWEL, CONSONANT: FrameKind.CONSONANT}
    for start_s, end_s, _, kind in phone_table(recording.grid, recording.audio):
        sounds[slice(*np.searchsorted(times, [start_s, end_s]))] = kinds.get(kind, FrameKind.UNKNOWN_PHONE)
    return frames, sounds


def _noise_clip(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    kind = rng.random()
    if kind < 0.05:
        samples = np.zeros(NOISE_CLIP_SAMPLES, np.float32)
    elif kind < 0.15:
        samples = rng.standard_normal(NOISE_CLIP_SAMPLES, np.float32)
    else:
        samples = synthetic_noise(rng, NOISE_CLIP_SAMPLES)
    frames = mfcc_with_deltas(samples * _gain(rng, -95, -10))
    return frames, np.full(len(frames), FrameKind.NOISE, np.int8)


def _gain(rng: np.random.Generator, low_db: float, high_db: float) -> float:
    return 10 ** (rng.uniform(low_db, high_db) / 20)
