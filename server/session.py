"""One client's stream, with no I/O: bytes in, messages out."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from phonoscope.front_end.resampling import Resampler
from phonoscope.stream import Stream
from phonoscope.timing import HOP_S, SAMPLE_RATE

from .pcm import PcmReader
from .protocol import VERSION, ProtocolError, StreamRequest, message, result_messages
from .settings import ServerSettings


class Session:
    def __init__(self, request: StreamRequest, settings: ServerSettings) -> None:
        self._request = request
        # Resampled here rather than in the stream, so that the audio kept for scoring is small at any rate.
        self._resampler = Resampler(request.sample_rate)
        self._reader = PcmReader(request)
        self._stream = Stream(
            SAMPLE_RATE, model=settings.model, columns=request.columns, phones=request.phones
        )
        self._max_scored_s = settings.max_scored_s
        self._kept: bytearray | None = bytearray()
        self._sample_count = 0
        self._frame_count = 0

    @property
    def duration_s(self) -> float:
        return self._sample_count / self._request.sample_rate

    def ready(self, languages: Mapping[str, str] | None = None) -> bytes:
        return message(
            "ready",
            version=VERSION,
            columns=self._stream.columns,
            sample_rate=self._request.sample_rate,
            encoding=self._request.encoding,
            channels=self._request.channels,
            hop_s=HOP_S,
            lookahead_s=self._stream.lookahead_s,
            max_scored_s=self._max_scored_s,
            **({"languages": languages} if self._request.languages else {}),
        )

    def receive(self, data: bytes) -> Iterator[Iterable[bytes]]:
        """The replies to each short piece of the audio, computed only as they are asked for."""
        return map(self._push, self._reader.read(data))

    def finish(self) -> Iterator[bytes]:
        for samples in self._reader.finish():
            yield from self._push(samples)
        yield from self._push_resampled(self._resampler.finish())
        frames = self._stream.finish()
        self._frame_count += len(frames)
        yield from result_messages(frames)

    def utterance(self) -> np.ndarray:
        """All of the audio at 16 kHz, if it was short enough to keep."""
        if self._kept is None:
            raise ProtocolError(
                f"phones are scored for at most {self._max_scored_s:g} s of audio, and this stream has "
                f"{self.duration_s:.1f} s: open a stream for each utterance"
            )
        return np.frombuffer(self._kept, np.float32)

    def done(self, reason: str) -> bytes:
        return message("done", reason=reason, frames=self._frame_count, duration_s=round(self.duration_s, 4))

    def _push(self, samples: np.ndarray) -> Iterable[bytes]:
        self._sample_count += len(samples)
        return self._push_resampled(self._resampler.push(samples))

    def _push_resampled(self, samples: np.ndarray) -> Iterable[bytes]:
        if self.duration_s > self._max_scored_s:
            self._kept = None
        if self._kept is not None:
            self._kept += samples.tobytes()
        frames = self._stream.push(samples)
        self._frame_count += len(frames)
        return result_messages(frames)
