"""The pretrained encoder's view of each utterance, computed once and kept by content."""

import hashlib
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from phonoscope.files import atomic_write
from phonoscope.progress import track
from phonoscope.timing import SAMPLE_RATE

from ...data.targets import SILENCE
from ...data.utterances import Store
from .wav2vec2 import LAYERS, REACH_SAMPLES, STRIDE_SAMPLES, Encoder

STEP_S = STRIDE_SAMPLES / SAMPLE_RATE
_MARGIN_S = 0.12  # The pauses before and after an utterance are not worth encoding.


@dataclass(frozen=True)
class Encoding:
    path: Path  # float16 [frames, width]
    first_s: float  # The centre of the first frame, in the utterance.

    def read(self) -> np.ndarray:
        return np.load(self.path).astype(np.float32)


def encode_corpus(store: Store, model: str, folder: Path) -> list[Encoding]:
    encoder = cache(partial(Encoder, model))
    encodings = []
    for utterance in track(store.utterances, "The teacher listens"):
        spoken = np.flatnonzero(utterance.kinds != SILENCE)
        start_s = max(0, utterance.bounds_s[spoken[0]] - _MARGIN_S)
        end_s = min(utterance.bounds_s[-1], utterance.bounds_s[spoken[-1] + 1] + _MARGIN_S)
        samples = store.read(utterance, start_s, end_s)
        path = (
            folder
            / f"{hashlib.sha256(f'{model} {LAYERS}'.encode() + samples.tobytes()).hexdigest()[:24]}.npy"
        )
        if not path.exists():
            with atomic_write(path, "wb") as file:
                np.save(file, encoder().encode(samples))
        encodings.append(Encoding(path, start_s + REACH_SAMPLES / 2 / SAMPLE_RATE))
    return encodings
