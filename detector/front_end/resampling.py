"""Any sample rate to 16 kHz, holding back at most 2 ms."""

import numpy as np

from ..errors import AudioError
from ..timing import SAMPLE_RATE

MIN_SAMPLE_RATE = 4_000
MAX_SAMPLE_RATE = 768_000

_NOTHING = np.zeros(0, np.float32)


def check_sample_rate(sample_rate: object) -> int:
    if (
        not isinstance(sample_rate, int | float | np.integer | np.floating)
        or not MIN_SAMPLE_RATE <= sample_rate <= MAX_SAMPLE_RATE
    ):
        raise AudioError(
            f"the sample rate must be from {MIN_SAMPLE_RATE} to {MAX_SAMPLE_RATE} Hz, not {sample_rate!r:.20}"
        )
    if sample_rate % 1:
        raise AudioError(f"the sample rate must be a whole number of Hz, not {sample_rate!r}")
    return int(sample_rate)


class Resampler:
    """Mono float32 in and out. Output sample `i` lies at `i / 16000` s of the input, however it is cut."""

    def __init__(self, sample_rate: int) -> None:
        self._sample_rate = check_sample_rate(sample_rate)
        self._resampler = None
        if self._sample_rate != SAMPLE_RATE:
            import av  # Not before: loading FFmpeg costs time and memory that 16 kHz arrays don't need.

            self._resampler = av.AudioResampler(format="flt", layout="mono", rate=SAMPLE_RATE)
            self._frame_type = av.AudioFrame

    def push(self, samples: np.ndarray) -> np.ndarray:
        if self._resampler is None or not len(samples):
            return samples
        frame = self._frame_type(format="flt", layout="mono", samples=len(samples))
        frame.sample_rate = self._sample_rate
        frame.planes[0].update(samples.data)
        return _joined(self._resampler.resample(frame))

    def finish(self) -> np.ndarray:
        return _NOTHING if self._resampler is None else _joined(self._resampler.resample(None))


def _joined(frames: list) -> np.ndarray:
    parts = [np.frombuffer(frame.planes[0], np.float32, frame.samples) for frame in frames]
    return parts[0] if len(parts) == 1 else np.concatenate([_NOTHING, *parts])
