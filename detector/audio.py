"""Audio files of any ordinary format, read as mono a block at a time."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import av
import numpy as np

from phonoscope.errors import AudioError
from phonoscope.files import find_files
from phonoscope.resampling import Resampler
from phonoscope.samples import Mixer

AUDIO_SUFFIXES = frozenset(
    ".3gp .aac .aif .aifc .aiff .amr .au .caf .flac .m4a .m4b .mka .mkv .mov .mp2 .mp3 .mp4 .nist .oga "  # noqa: SIM905
    ".ogg .opus .rf64 .sph .w64 .wav .wave .weba .webm .wma .wv".split()
)
BLOCK_SAMPLES = 1 << 18
_OPEN_OPTIONS = {
    # Only containers that hold their own audio: a playlist would open other files, or URLs.
    "format_whitelist": "aac,aiff,amr,asf,au,avi,caf,flac,matroska,mov,mp3,nistsphere,ogg,w64,wav,wv",
    "protocol_whitelist": "file",
}
_SAMPLE_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}

_log = logging.getLogger(__name__)


class AudioFile:
    """The first sound track of a file. `channel` counts from 1; without it the channels are mixed.

    `duration_s` is what the header claims, if anything: good for a progress bar, not for counting.
    """

    def __init__(self, path: str | os.PathLike[str], channel: int | None = None) -> None:
        self.path = Path(path)
        self._channel = channel
        try:
            # As a Path, a name such as "take:1.wav" is never taken for a URL.
            self._container = av.open(self.path, container_options=_OPEN_OPTIONS)
        except av.FFmpegError as error:
            raise AudioError(f"{self.path}: {self._why_unreadable(error)}") from error
        tracks = [track for track in self._container.streams.audio if track.codec_context is not None]
        if not tracks or tracks[0].sample_rate <= 0:
            self.close()
            raise AudioError(f"{self.path}: holds no sound track that can be read")
        self._track = tracks[0]
        self.sample_rate: int = self._track.sample_rate
        duration = self._container.duration
        self.duration_s: float | None = duration / av.time_base if duration and duration > 0 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._container.close()

    def blocks(self) -> Iterator[np.ndarray]:
        """Mono float32 at `sample_rate`, from start to end, with the codec's delay taken out."""
        try:
            mixer = None
            for block in self._joined():
                mixer = mixer or Mixer(self._channel, channel_count=block.shape[1])
                yield mixer.mono(block)
        except av.FFmpegError as error:
            raise AudioError(f"{self.path}: can't be decoded ({error.strerror})") from error
        except AudioError as error:
            raise AudioError(f"{self.path}: {error}") from error

    def _joined(self) -> Iterator[np.ndarray]:
        pieces: list[np.ndarray] = []
        size = 0
        for piece in self._decoded():
            if pieces and (size >= BLOCK_SAMPLES or piece.shape[1] != pieces[0].shape[1]):
                yield np.concatenate(pieces)
                pieces, size = [], 0
            pieces.append(piece)
            size += piece.size
        if pieces:
            yield np.concatenate(pieces)

    def _decoded(self) -> Iterator[np.ndarray]:
        for packet in self._container.demux(self._track):
            for frame in packet.decode():
                yield _frame_samples(frame)

    def _why_unreadable(self, error: av.FFmpegError) -> str:
        if isinstance(error, FileNotFoundError | PermissionError | IsADirectoryError | NotADirectoryError):
            return str(error.strerror).lower()
        return "is not audio in a known format, or is cut off inside its header"


def _frame_samples(frame: av.AudioFrame) -> np.ndarray:
    """[samples, channels], in the decoder's own sample type."""
    sample_format = frame.format
    sample_type = _SAMPLE_TYPES[sample_format.name.removesuffix("p")]
    count = frame.layout.nb_channels
    if sample_format.is_planar and count > 1:
        return np.stack([np.frombuffer(plane, sample_type, frame.samples) for plane in frame.planes], 1)
    return np.frombuffer(frame.planes[0], sample_type, frame.samples * count).reshape(-1, count)


def read_speech(path: str | os.PathLike[str], channel: int | None = None) -> np.ndarray:
    """A whole recording as mono float32 at 16 kHz."""
    with AudioFile(path, channel) as audio:
        resampler = Resampler(audio.sample_rate)
        return np.concatenate([*map(resampler.push, audio.blocks()), resampler.finish()])


def find_audio(folder: str | os.PathLike[str]) -> list[Path]:
    """Every recording in a folder and below it, in order of name."""
    return find_files(Path(folder), AUDIO_SUFFIXES)
