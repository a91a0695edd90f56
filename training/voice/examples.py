"""Training examples: babble, recorded, and put through the tracker's own front end."""

from collections.abc import Iterable
from dataclasses import dataclass

import numba
import numpy as np

from phonoscope.lanes import LANES, aligned_record
from phonoscope.timing import FRAME_SAMPLES, HOP_SAMPLES, MARGIN_SAMPLES, frame_count
from phonoscope.voice import envelope, periodicity, pitch_candidates, spectrum, tracker

from .channel import record
from .talker import STEP_SAMPLES, UTTERANCE_SAMPLES, babble

_FRAMES = frame_count(UTTERANCE_SAMPLES)
_CENTRES = np.arange(_FRAMES) * HOP_SAMPLES + FRAME_SAMPLES // 2
_RIGHT_PITCH = 0.1  # as a natural logarithm


@dataclass(frozen=True)
class VoiceExamples:
    """cues: [candidates, CUES]. is_pitch: [candidates].

    envelopes: [frames, INPUTS]. formants: [frames, 3], in Hz.
    """

    cues: np.ndarray
    is_pitch: np.ndarray
    envelopes: np.ndarray
    formants: np.ndarray


def make_examples(seeds: Iterable[int]) -> VoiceExamples:
    """The examples from one utterance for each seed."""
    tables = tracker.make_tables()
    parts = [_from_utterance(np.random.default_rng(seed), tables) for seed in seeds]
    return VoiceExamples(*map(np.concatenate, zip(*parts, strict=True)))


def _from_utterance(rng: np.random.Generator, tables: np.ndarray) -> tuple[np.ndarray, ...]:
    utterance = babble(rng)
    samples = np.pad(record(utterance.samples, rng), MARGIN_SAMPLES)
    truth, voicing = utterance.truth[_CENTRES // STEP_SAMPLES], utterance.voicing[_CENTRES // STEP_SAMPLES]
    # The formant network must bear the pitch tracker's mistakes.
    heard_f0 = (
        truth[:, 0]
        * rng.lognormal(0, 0.015, _FRAMES)
        * rng.choice([1, 0.5, 2], _FRAMES, p=[0.98, 0.01, 0.01])
    )
    lags, cues, envelopes = _measure(
        samples, heard_f0.astype(np.float32), aligned_record(tracker.STATE), tables
    )

    errors = np.abs(np.log(periodicity.RATE / lags / truth[:, :1]))
    is_pitch = (errors < _RIGHT_PITCH) & (voicing > 0.5)[:, None]
    # Neighbouring frames say much the same, and those where the voice starts or stops have no right answer.
    turn = np.arange(_FRAMES) + rng.integers(6)
    for_pitch = np.isfinite(lags) & ((np.abs(voicing - 0.5) > 0.4) & (turn % 3 == 0))[:, None]
    for_formants = (voicing > 0.9) & (turn % 2 == 0)
    return (
        cues[for_pitch],
        is_pitch[for_pitch],
        envelopes[for_formants],
        truth[for_formants, 1:].astype(np.float32),
    )


@numba.njit
def _measure(
    samples: np.ndarray, f0: np.ndarray, states: np.ndarray, tables: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Each frame's lags (NaN where there is no candidate), their cues, and its envelope."""
    state, table = states[0], tables[0]
    lags = np.full((_FRAMES, LANES), np.nan, np.float32)
    cues = np.empty((_FRAMES, LANES, pitch_candidates.CUES), np.float32)
    envelopes = np.empty((_FRAMES, envelope.INPUTS), np.float32)
    for frame in range(1 - tracker.WARM_UP_FRAMES, _FRAMES):
        periodicity.add_block(
            samples, MARGIN_SAMPLES + (frame - 1) * HOP_SAMPLES + tracker.BLOCK_OFFSET, state
        )
        count = pitch_candidates.find_candidates(state, table)
        if frame < 0:
            continue
        for lane in range(count):
            lags[frame, lane] = state.lags[lane]
            for cue in range(pitch_candidates.CUES):
                cues[frame, lane, cue] = state.cues[cue, lane]
        spectrum.measure_spectrum(samples, MARGIN_SAMPLES + _CENTRES[frame], state, table)
        envelope.measure_envelope(f0[frame], state, table)
        for index in range(envelope.INPUTS):
            envelopes[frame, index] = state.inputs[index]
    return lags, cues, envelopes
