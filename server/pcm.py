"""A client's bytes to mono samples, wherever its messages are cut."""

import re
from collections.abc import Iterator

import numpy as np

from phonoscope.front_end.samples import Mixer

from .protocol import ProtocolError, StreamRequest

SAMPLE_TYPES: dict[str, np.dtype] = {"s16le": np.dtype("<i2"), "f32le": np.dtype("<f4")}
# A piece takes about a millisecond to analyse, whatever the rate and the number of channels.
PIECE_S = 0.5
MAX_PIECE_VALUES = 48_000
SIGNATURE_BYTES = 12
_WAV = re.compile(rb"(RIFF|RIFX|RF64)....WAVE", re.DOTALL)
_FILE_SIGNATURES = {
    "a WAV header": _WAV.pattern,
    "WebM, as MediaRecorder makes": rb"\x1a\x45\xdf\xa3",
    "MP4, as MediaRecorder makes in Safari": rb"....ftyp",
    "an Ogg file": rb"OggS\x00",
    "a FLAC file": rb"fLaC",
    "an MP3 file": rb"ID3[\x02-\x04]\x00",
    "an AIFF header": rb"FORM....AIF",
    "a SPHERE header": rb"NIST_1A",
}
_TELLING_FLOATS = 32


class PcmReader:
    def __init__(self, request: StreamRequest) -> None:
        self._type = SAMPLE_TYPES[request.encoding]
        self._channels = request.channels
        self._mixer = Mixer(request.channel, channel_count=request.channels)
        self._step_bytes = self._type.itemsize * request.channels
        self._piece_samples = (
            min(int(PIECE_S * request.sample_rate), MAX_PIECE_VALUES // request.channels) // 2 * 2
        )
        self._held = b""
        self._started = False
        self._may_be_floats = request.encoding == "s16le"

    def read(self, data: bytes) -> Iterator[np.ndarray]:
        """The whole samples so far, in pieces short enough that other clients get their turns."""
        if self._started and _WAV.match(data):
            raise ProtocolError("a WAV header came in the middle of the stream: send only raw samples")
        data = self._held + data
        if not self._started:
            if len(data) < SIGNATURE_BYTES:
                self._held = data
                return
            _refuse_files(data)
            self._started = True
        yield from self._samples(data)

    def finish(self) -> Iterator[np.ndarray]:
        return self._samples(self._held)

    def _samples(self, data: bytes) -> Iterator[np.ndarray]:
        count = len(data) // self._step_bytes
        self._held = data[count * self._step_bytes :]
        samples = np.frombuffer(data, self._type, count * self._channels)
        if self._channels > 1:
            samples = samples.reshape(count, self._channels)
        for first in range(0, count, self._piece_samples):
            piece = samples[first : first + self._piece_samples]
            if self._may_be_floats:
                self._refuse_floats(piece.ravel())
            yield self._mixer.mono(piece)

    def _refuse_floats(self, integers: np.ndarray) -> None:
        """Web Audio gives floats, so forgetting `encoding` is a usual slip, heard as loud noise."""
        floats = integers[: len(integers) // 2 * 2].view("<f4")
        floats = floats[floats.view(np.uint32) << 1 != 0]
        if len(floats) < _TELLING_FLOATS:
            return
        # As 16-bit audio, this would swing between a third and two thirds of full scale, and never between.
        with np.errstate(invalid="ignore"):
            all_in_range = ((abs(floats) > 1e-12) & (abs(floats) <= 1)).all()
        if all_in_range and floats.min() < 0 < floats.max():
            raise ProtocolError("these bytes are 32-bit floats, not s16le: add encoding=f32le to the address")
        self._may_be_floats = bool(all_in_range)


def _refuse_files(start: bytes) -> None:
    for name, signature in _FILE_SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            raise ProtocolError(
                f"the stream begins with {name}, but only raw samples are read: "
                "decode it first, or capture with an AudioWorklet"
            )
