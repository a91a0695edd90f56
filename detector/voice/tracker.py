"""f0 and F1 to F3, frame by frame. docs/formants.md describes the method."""

import functools
from pathlib import Path

import numpy as np

from ..lanes import aligned_record, kernel, record_layout
from ..timing import FRAME_SAMPLES, HOP_SAMPLES, MARGIN_SAMPLES, frame_count
from . import envelope, formants, high_pitch, periodicity, pitch, pitch_candidates, poles, spectrum

VOICE_COLUMNS = ("f0", "f1", "f2", "f3")
WEIGHTS = Path(__file__).parents[1] / "data" / "voice.npz"
STATE = record_layout(
    **periodicity.STATE,
    **pitch_candidates.STATE,
    **pitch.STATE,
    **spectrum.SCRATCH,
    **envelope.SCRATCH,
    **formants.STATE,
    **poles.SCRATCH,
    started=(),
)
# Pitch is decided one frame late, so its newest block begins this far after the frame does.
BLOCK_OFFSET = FRAME_SAMPLES // 2 + periodicity.DELAY_SAMPLES
WARM_UP_FRAMES = (BLOCK_OFFSET + MARGIN_SAMPLES) // HOP_SAMPLES


class VoiceTracker:
    """Follows one recording. The results are the same however its frames are divided between calls."""

    def __init__(self) -> None:
        self._state = aligned_record(STATE)
        self._tables = _tables()

    def track(self, samples: np.ndarray, first_start: int, out: np.ndarray) -> None:
        """samples: float32 [any] at 16 kHz. out: float32 [frames, 4], filled with Hz, or NaN for none.

        The frames are those that follow the last call's. The first begins at `samples[first_start]`, and
        `MARGIN_SAMPLES` must be there before it and after the last.
        """
        if not _track(samples, first_start, out, self._state, self._tables):
            raise ValueError(
                "the frames and their margins must lie within the samples, and have four columns"
            )


def measure_voice(samples: np.ndarray) -> np.ndarray:
    """float32 [frames, 4]: f0, F1, F2 and F3 of a whole 16 kHz recording in Hz, NaN where there is none."""
    out = np.empty((frame_count(len(samples)), len(VOICE_COLUMNS)), np.float32)
    VoiceTracker().track(np.pad(np.asarray(samples, np.float32), MARGIN_SAMPLES), MARGIN_SAMPLES, out)
    return out


def make_tables(**weights: np.ndarray) -> np.ndarray:
    """One record of everything that the kernels only read. Training has no weights yet."""
    arrays = weights | periodicity.periodicity_tables() | pitch.pitch_tables() | spectrum.spectrum_tables()
    arrays |= envelope.envelope_tables() | formants.formant_tables() | poles.pole_tables()
    tables = aligned_record(record_layout(**{name: array.shape for name, array in arrays.items()}))
    for name, array in arrays.items():
        tables[name] = array
    return tables


@functools.cache
def _tables() -> np.ndarray:
    with np.load(WEIGHTS) as weights:
        return make_tables(**weights)


@kernel
def _track(
    samples: np.ndarray, first_start: int, out: np.ndarray, states: np.ndarray, tables: np.ndarray
) -> bool:
    if len(out) == 0:
        return True
    end = first_start + (len(out) - 1) * HOP_SAMPLES + FRAME_SAMPLES
    if first_start < MARGIN_SAMPLES or end + MARGIN_SAMPLES > len(samples) or out.shape[1] != 4:
        return False
    state, table = states[0], tables[0]
    for frame in range(0 if state.started else -WARM_UP_FRAMES, len(out)):
        start = first_start + frame * HOP_SAMPLES
        periodicity.add_block(samples, start + BLOCK_OFFSET, state)
        f0 = pitch.choose_pitch(pitch_candidates.find_candidates(state, table), state, table)
        pitch_candidates.forget_fade_in(state)
        if frame < 0:
            continue
        row = out[frame]
        row[0] = f0
        if f0 > 0:
            spectrum.measure_spectrum(samples, start + FRAME_SAMPLES // 2, state, table)
            row[0] = high_pitch.true_pitch(f0, state)
            envelope.measure_envelope(f0, state, table)
            poles.fit_predictors(state, table)
            formants.estimate_formants(row[1:], state, table)
            poles.move_to_poles(row[1:], state, table)
        else:
            row[1] = row[2] = row[3] = np.nan
            formants.forget_formants(state)
    state.started = 1
    return True
