"""A whole recording through a stream."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from .bundle import Model
from .errors import AudioError
from .frames import Frames
from .front_end.resampling import Resampler
from .front_end.samples import Mixer
from .stream import BLOCK_S, Stream

Audio = str | os.PathLike[str] | ArrayLike


def detect(
    audio: Audio,
    sample_rate: int | None = None,
    *,
    model: Model = "live",
    columns: Iterable[str] | str | None = None,
    channel: int | None = None,
) -> Frames:
    """The frames of a file, or of samples at `sample_rate`. The options are those of `Stream`."""
    with _opened(audio, sample_rate, channel) as (rate, blocks):
        stream = Stream(rate, model, columns)
        return Frames.concatenate([*map(stream.push, blocks), stream.finish()])


def speech_blocks(audio: Audio, sample_rate: int | None, channel: int | None) -> Iterator[np.ndarray]:
    """A file or samples as mono at 16 kHz, some seconds at a time."""
    with _opened(audio, sample_rate, channel) as (rate, blocks):
        resampler = Resampler(rate)
        for block in blocks:
            for start in range(0, len(block), BLOCK_S * int(rate)):
                yield resampler.push(block[start : start + BLOCK_S * int(rate)])
        yield resampler.finish()


@contextmanager
def _opened(
    audio: Audio, sample_rate: int | None, channel: int | None
) -> Iterator[tuple[int, Iterable[np.ndarray]]]:
    if isinstance(audio, str | os.PathLike):
        from .formats.audio import AudioFile  # Not before: arrays don't need FFmpeg.

        with AudioFile(audio, channel) as file:
            yield file.sample_rate, file.blocks()
    elif sample_rate is None:
        raise AudioError("samples need their sample_rate")
    else:
        yield sample_rate, [Mixer(channel).mono(audio)]
