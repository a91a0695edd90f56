"""Records to a WAV file that is whole after every block, so that a crash or a kill loses nothing."""

import wave
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from ..errors import OutputError

# WAV counts its bytes in 32 bits: 12 hours at 48 kHz.
MAX_SAMPLES = (2**32 - 64) // 2


@contextmanager
def record_wav(path: Path, sample_rate: int) -> Iterator[Callable[[np.ndarray], None]]:
    """Gives a function that appends mono float32 samples, as 16-bit PCM. It never overwrites."""
    if path.suffix.lower() != ".wav":
        raise OutputError(f"{path}: recordings are WAV, so the name must end in .wav")
    with _explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("xb")
    writer = wave.Wave_write(file)
    writer.setparams((1, 2, sample_rate, 0, "NONE", "PCM"))

    def append(samples: np.ndarray) -> None:
        if writer.getnframes() + len(samples) > MAX_SAMPLES:
            raise OutputError(f"{path}: has reached WAV's limit of 4 GB")
        with _explained(path):
            writer.writeframes(np.rint(samples * 32768).clip(-32768, 32767).astype(np.int16).tobytes())
            file.flush()

    try:
        yield append
    finally:
        is_empty = not writer.getnframes()
        # Every block was flushed, so closing can only repeat a fault that has been raised.
        with suppress(OSError), file:
            writer.close()
        if is_empty:
            path.unlink()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise OutputError(f"{error.filename}: is already there: choose another name") from error
    except OSError as error:
        raise OutputError(f"{path}: can't be written: {str(error.strerror).lower()}") from error
