"""A pretrained encoder's view of each utterance, computed once and kept by the weights and the audio."""

from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file

from phonoscope.errors import SettingsError
from phonoscope.progress import track
from phonoscope.timing import SAMPLE_RATE

from ...cache import cached_array, content_digest, digest
from ...data.targets import SILENCE
from ...data.utterances import Store
from .transformer import STRIDE_SAMPLES
from .wav2vec2 import Wav2Vec2
from .whisper import Whisper

STEP_S = STRIDE_SAMPLES / SAMPLE_RATE
_MARGIN_S = 0.12  # The pauses before and after an utterance are not worth encoding.
_MAX_SAMPLES = 20 * SAMPLE_RATE
_MIN_SAMPLES = SAMPLE_RATE // 10
_WEIGHTS = "model.safetensors"
_KINDS: tuple[type[Whisper | Wav2Vec2], ...] = Whisper, Wav2Vec2


@dataclass(frozen=True)
class Encoding:
    path: Path  # float16 [frames, width]
    first_s: float  # The centre of the first frame, in the store.

    def read(self) -> np.ndarray:
        return np.load(self.path).astype(np.float32)


class Encoder:
    """`model` is a name on huggingface.co, or a folder with `model.safetensors`."""

    def __init__(self, model: str, cache: Path) -> None:
        self._cache, self._path = cache, Path(model, _WEIGHTS)
        try:
            if not self._path.exists():
                self._path = Path(hf_hub_download(model, _WEIGHTS))
            names = tuple(safe_open(self._path, "np").keys())
        except (HfHubHTTPError, HFValidationError, LocalEntryNotFoundError, SafetensorError) as error:
            raise SettingsError(f"the teacher {model!r} can't be had: {str(error).splitlines()[0]}") from None
        kinds = [kind for kind in _KINDS if any(name.endswith(kind.signature) for name in names)]
        # Large wav2vec 2.0 models normalise every convolution, and are put together differently.
        if not kinds or any("conv_layers.1.layer_norm" in name for name in names):
            raise SettingsError(f"the teacher {model!r} is neither Whisper nor a wav2vec 2.0 base model")
        self._kind = kinds[0]
        self._digest = content_digest(self._path)

    @cached_property
    def network(self) -> Whisper | Wav2Vec2:
        return self._kind(load_file(self._path))

    def encode(self, store: Store) -> list[Encoding]:
        encodings = []
        for utterance in track(store.utterances, "Encoding speech for the teacher"):
            spoken = np.flatnonzero(utterance.kinds != SILENCE)
            start_s = max(0, utterance.bounds_s[spoken[0]] - _MARGIN_S)
            end_s = min(utterance.bounds_s[-1], utterance.bounds_s[spoken[-1] + 1] + _MARGIN_S)
            samples = store.read(utterance, start_s, end_s)[:_MAX_SAMPLES]
            path = cached_array(self._cache, digest(self._digest, samples), partial(self._rows, samples))
            encodings.append(Encoding(path, utterance.first_s + start_s + self._kind.first_row_s))
        return encodings

    def _rows(self, samples: np.ndarray) -> np.ndarray:
        return self.network.encode(np.pad(samples, (0, max(0, _MIN_SAMPLES - len(samples))))).astype(
            np.float16
        )
