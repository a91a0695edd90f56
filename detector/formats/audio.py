"""Audio files of any ordinary format, read as mono a block at a time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, cast

import av
import numpy as np

from ..errors import AudioError
from ..files import find_files
from ..front_end.resampling import Resampler, check_sample_rate
from ..front_end.samples import Mixer
from ..timing import SAMPLE_RATE
from .opus import is_plain_opus, opus_frames
from .unclaimed_audio import with_unclaimed_audio

AUDIO_SUFFIXES = frozenset(
    ".3gp .aac .aif .aifc .aiff .amr .au .caf .flac .m4a .m4b .mka .mkv .mov .mp2 .mp3 .mp4 .nist .oga "  # noqa: SIM905
    ".ogg .opus .rf64 .sph .w64 .wav .wave .weba .webm .wma .wv".split()
)
BLOCK_SAMPLES = 1 << 18
MAX_GAP_S = 600
_LONG_FRAME_SAMPLES = 1 << 15  # not worth copying to join
_LOSSY_PEAK = 2.0  # lossy codecs overshoot a little; more than this is a damaged packet
_JITTER_S = 0.05  # browsers stamp packets by the wall clock, so a smaller gap is no loss
_OPEN_OPTIONS = {
    # Only containers that hold their own audio: a playlist would open other files, or URLs.
    "format_whitelist": "aac,aiff,amr,asf,au,avi,caf,flac,matroska,mov,mp3,nistsphere,ogg,w64,wav,wv",
    "protocol_whitelist": "file",
    # FFmpeg would search the start of a WAV for disguised surround sound, which takes longer than detecting.
    "max_probe_packets": "1",
}
_HEADED_FORMATS = {"wav", "w64", "aiff", "au", "caf"}  # a header with a length, and then bare audio
_SAMPLE_TYPES = {"u8": "u1", "s16": "i2", "s32": "i4", "s64": "i8", "flt": "f4", "dbl": "f8"}


class AudioFile:
    """The first sound track of a file. `channel` counts from 1; without it the channels are mixed.

    `duration_s` is what the header claims, if anything: good for a progress bar, not for counting.
    `warning` says, after the last block, if damaged audio was replaced by silence.
    Opus comes at 16 kHz, which is all that detection needs, unless `full_band` is set.
    """

    def __init__(
        self, path: str | os.PathLike[str], channel: int | None = None, *, full_band: bool = False
    ) -> None:
        self.path = Path(path)
        self.warning: str | None = None
        self._channel = channel
        try:
            # As a Path, a name such as "take:1.wav" is never taken for a URL.
            self._container = av.open(self.path, container_options=_OPEN_OPTIONS)
        except (FileNotFoundError, PermissionError, IsADirectoryError, NotADirectoryError) as error:
            raise AudioError(f"{self.path}: {str(error.strerror).lower()}") from error
        except av.FFmpegError as error:
            raise AudioError(f"{self.path}: {_why_not_audio(self.path)}") from error
        try:
            tracks = [track for track in self._container.streams.audio if track.codec_context is not None]
            if not tracks:
                raise AudioError("holds no sound track that can be read")
            self._track = tracks[0]
            if not self._track.codec_context.sample_rate:  # the format was only guessed, from the name
                raise AudioError(_why_not_audio(self.path))
            self.sample_rate = check_sample_rate(self._track.codec_context.sample_rate)
        except AudioError as error:
            self.close()
            raise AudioError(f"{self.path}: {error}") from error
        self._is_narrowed = not full_band and is_plain_opus(self._track.codec_context)
        if self._is_narrowed:
            self.sample_rate = SAMPLE_RATE
        self.channel_count = self._track.codec_context.channels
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
        mixers: dict[int, Mixer] = {}  # by number of channels, which may change where files were joined
        for block in self.channel_blocks():
            count = block.shape[1]
            with self._naming_faults():
                mono = mixers.setdefault(count, Mixer(self._channel, count)).mono(block)
            yield mono

    def channel_blocks(self) -> Iterator[np.ndarray]:
        """As `blocks`, but [samples, channels], and in the decoder's own sample type."""
        is_pcm = self._track.codec_context.name.startswith("pcm")
        count = max(1, self.channel_count)
        block_samples = BLOCK_SAMPLES // count
        with self._naming_faults():
            for piece in _joined(self._pieces(), block_samples):
                if isinstance(piece, int):
                    for start in range(0, piece, block_samples):
                        yield np.zeros((min(block_samples, piece - start), count), np.float32)
                    continue
                block = _frame_samples(piece)
                yield (
                    block.clip(-_LOSSY_PEAK, _LOSSY_PEAK) if block.dtype.kind == "f" and not is_pcm else block
                )

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError as error:
            raise AudioError(f"{self.path}: can't be decoded: {str(error.strerror).lower()}") from error
        except AudioError as error:
            raise AudioError(f"{self.path}: {error}") from error

    def _pieces(self) -> Iterator[av.AudioFrame | int]:
        """Frames, and the number of samples wherever some are lost, so that later times stay true."""
        rate, position, lost = self.sample_rate, 0, 0
        origin_s = self._picture_start_s()
        tick_s = float(self._track.time_base or 0)
        after_damage = False
        is_first = True
        for frame in self._frames():
            if frame is None:
                after_damage = True
                continue
            reached_s = position / rate
            if frame.sample_rate != rate:
                raise AudioError(f"changes from {rate} to {frame.sample_rate} Hz at {reached_s:.1f} s")
            if (ticks := frame.pts) is not None:
                if origin_s is None:
                    origin_s = ticks * tick_s - reached_s
                gap_s = ticks * tick_s - origin_s - reached_s
                if is_first and gap_s < -tick_s:  # the sound starts before the picture
                    position = round(gap_s * rate)
                elif gap_s > (0 if after_damage else tick_s if is_first else _JITTER_S):
                    if gap_s > MAX_GAP_S:
                        raise AudioError(f"is damaged: its clock jumps by {gap_s:.0f} s at {reached_s:.1f} s")
                    gap = round(gap_s * rate)
                    lost += 0 if is_first else gap
                    position += gap
                    yield max(0, min(gap, position))
            after_damage = is_first = False
            position += frame.samples
            if position > 0:
                yield frame if position >= frame.samples else _last_samples(frame, position)
        if lost:
            self.warning = (
                f"{self.path}: {lost / rate:.2f} s are missing or damaged, and were read as silence"
            )
        if after_damage and is_first:
            raise AudioError("is damaged: none of its audio can be decoded")

    def _frames(self) -> Iterator[av.AudioFrame | None]:
        """None stands for a packet that is damaged, as the last one is when a recorder has crashed."""
        codec, packets = self._track.codec_context, self._container.demux(self._track)
        if self._is_narrowed:
            yield from opus_frames(
                packets, codec.extradata or b"", float(self._track.time_base or 0), _JITTER_S
            )
            return
        if self._container.format.name in _HEADED_FORMATS:
            packets = with_unclaimed_audio(packets, self.path, codec.block_align)
        decoder = _decoder(codec)
        for packet in packets:
            try:
                yield from decoder.decode(packet)
            except av.FFmpegError:
                yield None

    def _picture_start_s(self) -> float | None:
        """A film's times count from its first picture, even if the sound starts later."""
        for video in self._container.streams.video:
            is_cover = video.disposition & av.stream.Disposition.attached_pic
            if not is_cover and video.start_time is not None and video.time_base:
                return float(video.start_time * video.time_base)
        return None


def _decoder(default: av.AudioCodecContext) -> av.AudioCodecContext:
    """FFmpeg's own Opus decoder turns a rare packet of speech into a burst 50 dB over full scale."""
    if default.name != "opus":
        return default
    reference = cast(av.AudioCodecContext, av.CodecContext.create("libopus", "r"))
    reference.extradata, reference.layout = default.extradata, default.layout
    reference.sample_rate, reference.pkt_timebase = default.sample_rate, default.pkt_timebase
    reference.options = {"request_sample_fmt": "flt"}
    return reference


def _why_not_audio(path: Path) -> str:
    if path.is_file() and not path.stat().st_size:
        return "is empty"
    return "is not audio in a known format, or is cut off inside its header"


def _joined(pieces: Iterator[av.AudioFrame | int], block_samples: int) -> Iterator[av.AudioFrame | int]:
    """Codecs give a few milliseconds at a time, and everything after them is faster on long blocks."""
    queue = av.AudioFifo()
    for piece in pieces:
        if isinstance(piece, int) or piece.samples >= _LONG_FRAME_SAMPLES:
            yield from _drained(queue)
            yield piece
            continue
        piece.pts = None  # else the queue refuses frames that don't follow one another exactly
        try:
            queue.write(piece)
        except ValueError:  # the channels or the sample type have changed
            yield from _drained(queue)
            queue = av.AudioFifo()
            queue.write(piece)
        if queue.samples >= block_samples:
            yield from _drained(queue)
    yield from _drained(queue)


def _last_samples(frame: av.AudioFrame, count: int) -> av.AudioFrame:
    queue = av.AudioFifo()
    frame.pts = None
    queue.write(frame)
    queue.read(frame.samples - count)
    return _drained(queue)[0]


def _drained(queue: av.AudioFifo) -> list[av.AudioFrame]:
    frame = queue.read()
    return [] if frame is None else [frame]


def _frame_samples(frame: av.AudioFrame) -> np.ndarray:
    """[samples, channels], in the decoder's own sample type."""
    sample_format = frame.format
    sample_type = _SAMPLE_TYPES[sample_format.name.removesuffix("p")]
    count = frame.layout.nb_channels
    planes: Any = frame.planes  # buffers, though their stubs don't say so
    if sample_format.is_planar and count > 1:
        return np.stack([np.frombuffer(plane, sample_type, frame.samples) for plane in planes], 1)
    return np.frombuffer(planes[0], sample_type, frame.samples * count).reshape(-1, count)


def read_speech(path: str | os.PathLike[str], channel: int | None = None) -> np.ndarray:
    """A whole recording as mono float32 at 16 kHz."""
    with AudioFile(path, channel) as audio:
        resampler = Resampler(audio.sample_rate)
        return np.concatenate([*map(resampler.push, audio.blocks()), resampler.finish()])


def find_audio(folder: str | os.PathLike[str]) -> list[Path]:
    """Every recording in a folder and below it, in order of name."""
    return find_files(Path(folder), AUDIO_SUFFIXES)
