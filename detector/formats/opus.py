"""Opus straight to 16 kHz. FFmpeg asks libopus for 48 kHz, which with resampling takes twice as long."""

import ctypes
import struct
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import av
import numpy as np

from ..timing import SAMPLE_RATE

_HEADER = struct.Struct("<8sxBH4xhB")  # "OpusHead", channels, samples to skip, gain, channel mapping
_TRIMS = struct.Struct("<II")  # samples to drop from a packet's start and end
_RATIO = 48_000 // SAMPLE_RATE  # Opus counts at 48 kHz, whatever it is decoded to
_MAX_PACKET_SAMPLES = SAMPLE_RATE * 120 // 1000
_RUN_SAMPLES = 1 << 17


def is_plain_opus(codec: av.AudioCodecContext) -> bool:
    """Mono or stereo, with a libopus that can be called."""
    header = codec.extradata or b""
    if codec.name != "opus" or len(header) < _HEADER.size:
        return False
    magic, channel_count, _, _, mapping = _HEADER.unpack_from(header)
    return magic == b"OpusHead" and channel_count in (1, 2) and not mapping and _libopus() is not None


def opus_frames(
    packets: Iterable[av.Packet], header: bytes, tick_s: float, jitter_s: float
) -> Iterator[av.AudioFrame | None]:
    """A frame for each run of packets that follow one another within `jitter_s`; None for a damaged one."""
    _, channel_count, skip, gain, _ = _HEADER.unpack_from(header)
    library = _libopus()
    assert library
    state = ctypes.create_string_buffer(library.opus_decoder_get_size(channel_count))
    library.opus_decoder_init(state, SAMPLE_RATE, channel_count)
    run = np.empty((_RUN_SAMPLES + _MAX_PACKET_SAMPLES, channel_count), np.float32)
    address, sample_bytes = run.ctypes.data, run.strides[0]
    filled, start_s = 0, None

    def finished_run() -> Iterator[av.AudioFrame]:
        nonlocal filled
        if filled:
            samples = run[:filled].reshape(1, -1)
            samples *= np.float32(10 ** (gain / 256 / 20))
            frame = av.AudioFrame.from_ndarray(samples, "flt", ("mono", "stereo")[channel_count - 1])
            frame.sample_rate = SAMPLE_RATE
            # Upward from a half: Matroska has rounded the usual 6.5 ms of delay to 7.
            frame.pts = None if start_s is None else round(start_s / tick_s + 0.01)
            filled = 0
            yield frame

    for packet in packets:
        if not (size := packet.size):
            continue
        time_s = None if (ticks := packet.pts) is None else ticks * tick_s
        is_late = (
            time_s is not None and start_s is not None and time_s - start_s > filled / SAMPLE_RATE + jitter_s
        )
        if is_late or filled >= _RUN_SAMPLES:
            yield from finished_run()
        count = library.opus_decode_float(
            state, packet.buffer_ptr, size, address + filled * sample_bytes, _MAX_PACKET_SAMPLES, 0
        )
        if count < 0:
            yield from finished_run()
            yield None
            continue
        if packet.has_sidedata("skip_samples"):
            leading, trailing = _TRIMS.unpack_from(bytes(packet.get_sidedata("skip_samples")))
            skip, count = leading or skip, max(0, count - trailing // _RATIO)
        if dropped := min(count, (skip + 1) // _RATIO):
            skip, count = max(0, skip - dropped * _RATIO), count - dropped
            run[filled : filled + count] = run[filled + dropped : filled + dropped + count]
        if not filled:
            start_s = None if time_s is None else time_s + dropped / SAMPLE_RATE
        filled += count
    yield from finished_run()


@cache
def _libopus() -> ctypes.CDLL | None:
    """PyAV's own. It is found through the module that links to it or, on Windows, in the wheel's folder."""
    wheel_folder = Path(av.__file__).parent.with_suffix(".libs")
    for path in [av._core.__file__, *wheel_folder.glob("*opus*.dll")]:
        library = ctypes.CDLL(str(path))
        if hasattr(library, "opus_decode_float"):
            pointer, number = ctypes.c_void_p, ctypes.c_int
            library.opus_decode_float.argtypes = pointer, pointer, number, pointer, number, number
            return library
    return None
