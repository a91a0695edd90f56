"""A microphone as blocks of mono samples at its own rate, with true times even when some are lost."""

import time
from collections.abc import Iterator
from queue import Empty, Full, Queue
from types import ModuleType
from typing import Any, NamedTuple, Self

import numpy as np

from ..errors import DeviceError
from ..front_end.samples import Mixer

BLOCK_S = 0.01
MAX_BACKLOG_S = 30.0
# No audio for so long means that the device is gone; not every system says so.
STALL_S = 5.0
MUTED_S = 2.0
_POLL_S = 0.1
_INSTALL = (
    "listening needs the PortAudio library: install libportaudio2 (Debian, Ubuntu) or portaudio "
    "(Fedora, Arch, Homebrew, conda). Files work without it"
)


class Device(NamedTuple):
    number: int
    name: str
    system: str
    channels: int
    sample_rate: int
    is_default: bool


def input_devices() -> list[Device]:
    sounddevice = _sounddevice()
    devices = [
        Device(
            each["index"],
            each["name"],
            sounddevice.query_hostapis(each["hostapi"])["name"],
            each["max_input_channels"],
            round(each["default_samplerate"]),
            each["index"] == sounddevice.default.device[0],
        )
        for each in sounddevice.query_devices()
        if each["max_input_channels"]
    ]
    if not devices:
        raise DeviceError("no microphone was found: plug one in, or check the system's sound settings")
    return devices


class Microphone:
    """A context manager. `device` is a number or part of a name; `channel` picks one, counted from 1."""

    def __init__(self, device: int | str | None = None, channel: int | None = None) -> None:
        self._sounddevice = _sounddevice()
        self.device = _choose(input_devices(), device)
        self.sample_rate = self.device.sample_rate
        self.overflows = 0
        self._channel_count = self._accepted_channel_count(channel)
        self._mixer = Mixer(channel, channel_count=self._channel_count)
        self._queue: Queue[tuple[int, np.ndarray]] = Queue(round(MAX_BACKLOG_S / BLOCK_S))
        self._pending_loss = 0
        self._lost_samples = 0
        self._zero_run = 0
        self._due_s: tuple[float, float] | None = None  # the next block, by the device's clock and by ours
        self._device_keeps_time = True
        self._stopped = False

    @property
    def lost_s(self) -> float:
        return self._lost_samples / self.sample_rate

    @property
    def seems_muted(self) -> bool:
        """Even a quiet room has noise: exact zeros mean a muted device, or a denied permission."""
        return self._zero_run >= MUTED_S * self.sample_rate

    def __enter__(self) -> Self:
        try:
            self._stream = self._sounddevice.InputStream(
                device=self.device.number,
                samplerate=self.sample_rate,
                channels=self._channel_count,
                dtype="float32",
                blocksize=round(BLOCK_S * self.sample_rate),
                callback=self._capture,
            )
            self._stream.start()
        except self._sounddevice.PortAudioError as error:
            raise DeviceError(f"{self.device.name!r} can't be opened: {error}") from error
        return self

    def __exit__(self, *_fault: object) -> None:
        self._stream.close()

    def stop(self) -> None:
        """Makes `blocks` end after what has been captured. Safe in a signal handler or another thread."""
        self._stopped = True

    def blocks(self) -> Iterator[np.ndarray]:
        """Mono float32 as it comes. Silence stands in for lost audio, so that later times stay true."""
        waited_s = 0.0
        while not (self._stopped and self._queue.empty()):
            try:
                lost, block = self._queue.get(timeout=_POLL_S)
            except Empty:
                waited_s += _POLL_S
                if not self._stopped and (waited_s > STALL_S or not self._stream.active):
                    raise DeviceError(
                        f"{self.device.name!r} stopped sending audio: was it unplugged?"
                    ) from None
                continue
            waited_s = 0.0
            yield from self.silence(lost)
            self._zero_run = 0 if block.any() else self._zero_run + len(block)
            yield self._mixer.mono(block)
        lost, self._pending_loss = self._pending_loss, 0
        yield from self.silence(lost)

    def silence(self, sample_count: int) -> Iterator[np.ndarray]:
        for first in range(0, sample_count, self.sample_rate):
            yield np.zeros(min(self.sample_rate, sample_count - first), np.float32)

    def _capture(self, block: np.ndarray, count: int, times: Any, status: Any) -> None:
        """Runs on PortAudio's thread, so it only copies and counts."""
        if self._stopped:
            return
        device_s, own_s, block_s = times.inputBufferAdcTime, time.perf_counter(), count / self.sample_rate
        # Some of PortAudio's back ends leave their times at zero, and MME's go round: 0, 0.01, 0.02, 0…
        if not device_s or (self._due_s and device_s + block_s <= self._due_s[0]):
            self._device_keeps_time = False
        if status.input_overflow and self._due_s:
            self.overflows += 1
            gap_s = device_s - self._due_s[0] if self._device_keeps_time else own_s - self._due_s[1]
            self._lose(max(0, round(gap_s * self.sample_rate)))
        self._due_s = device_s + block_s, own_s + block_s
        try:
            self._queue.put_nowait((self._pending_loss, block.copy()))
            self._pending_loss = 0
        except Full:
            self.overflows += not self._pending_loss
            self._lose(count)

    def _lose(self, sample_count: int) -> None:
        self._pending_loss += sample_count
        self._lost_samples += sample_count

    def _accepted_channel_count(self, channel: int | None) -> int:
        """Two, since speech may be in either. Some devices open only with all of theirs, or only one."""
        most = self.device.channels
        if channel is not None and channel > most:
            raise DeviceError(f"there is no channel {channel}: {self.device.name!r} has {most}")
        counts = [min(max(2, channel or 0), most), most, channel or 1]
        for count in counts:
            try:
                self._sounddevice.check_input_settings(
                    self.device.number, count, "float32", samplerate=self.sample_rate
                )
            except self._sounddevice.PortAudioError:
                continue
            return count
        return counts[0]  # Opening it will say what is wrong.


def _choose(devices: list[Device], wanted: int | str | None) -> Device:
    if wanted is None:
        return max(devices, key=lambda device: device.is_default)
    text = str(wanted).casefold()
    if text.isdecimal():
        found = [device for device in devices if device.number == int(text)]
    else:
        found = [device for device in devices if text == device.name.casefold()]
        found = found or [device for device in devices if text in device.name.casefold()]
    # Windows lists one microphone once for each of its sound systems.
    if len({device.name for device in found}) != 1:
        problem = "several microphones match" if found else "no microphone matches"
        choices = ", ".join(f"{device.number} {device.name!r}" for device in found or devices)
        raise DeviceError(f"{problem} {wanted!r}: choose from {choices}")
    return found[0]


def _sounddevice() -> ModuleType:
    """Imported late, since importing it loads PortAudio and probes every device."""
    try:
        import sounddevice
    except OSError as error:
        raise DeviceError(_INSTALL) from error
    return sounddevice
