"""Devices and faults that a virtual microphone can't be made to have, from a stand-in for sounddevice."""

import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest

from phonoscope.errors import DeviceError
from phonoscope.listening import microphone as module
from phonoscope.listening.microphone import Microphone
from phonoscope.listening.relay import Relay


class FakeSounddevice:
    PortAudioError = type("PortAudioError", (Exception,), {})

    def __init__(self):
        self.default = SimpleNamespace(device=[2, 0])
        # Name, the channel counts that it accepts, and its only rate.
        self.devices = [("Speakers", [0], 48000), ("USB Mic", [1], 8000), ("USB Array", [4], 48000)]
        self.active = True

    def query_devices(self):
        return [
            {
                "index": index,
                "name": name,
                "hostapi": 0,
                "max_input_channels": max(counts),
                "default_samplerate": rate,
            }
            for index, (name, counts, rate) in enumerate(self.devices)
        ]

    def query_hostapis(self, index):
        return {"name": "Fake"}

    def check_input_settings(self, device, channels, dtype, samplerate):
        if channels not in self.devices[device][1] or samplerate != self.devices[device][2]:
            raise self.PortAudioError("Invalid settings")

    def InputStream(self, device, samplerate, channels, dtype, blocksize, callback):
        self.check_input_settings(device, channels, dtype, samplerate)
        self.callback = callback
        return self

    def start(self):
        pass

    close = start

    def capture(self, block, at_s, overflow=False):
        times, status = (
            SimpleNamespace(inputBufferAdcTime=100 + at_s),
            SimpleNamespace(input_overflow=overflow),
        )
        self.callback(np.array(block, np.float32), len(block), times, status)


@pytest.fixture
def system(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", fake := FakeSounddevice())
    return fake


def heard(microphone):
    microphone.stop()
    return np.concatenate(list(microphone.blocks()))


@pytest.mark.parametrize("channel", [None, 3])
def test_a_device_that_refuses_16_khz_and_mono_is_opened_its_own_way(system, channel):
    tone = np.sin(np.arange(480) / 5) / 2
    with Microphone(channel=channel) as microphone:
        system.capture(tone[:, None] * [0, 0, 1, 0], 0)
        assert microphone.sample_rate == 48000
        assert heard(microphone) == pytest.approx(tone, abs=1e-6)


def test_an_overflow_is_counted_and_later_audio_keeps_its_time(system):
    with Microphone("mic") as microphone:
        system.capture(np.full((80, 1), 0.25), 0)
        system.capture(np.full((80, 1), 0.25), 0.013)  # Only jitter.
        system.capture(np.full((80, 1), 0.5), 2.523, overflow=True)
        samples = heard(microphone)
    assert np.array_equal(samples, np.repeat([0.25, 0, 0.5], [160, 20000, 80]))
    assert (microphone.overflows, microphone.lost_s, microphone.seems_muted) == (1, 2.5, False)


def test_a_reader_that_falls_behind_loses_audio_but_not_time_or_memory(system):
    with Microphone(1) as microphone:
        for index in range(3100):
            system.capture(np.full((80, 1), 0.25), index / 100)
        first = next(microphone.blocks())
        system.capture(np.full((80, 1), 0.5), 31)
        samples = np.r_[first, heard(microphone)]
    assert np.argmax(samples) == 31 * 8000
    assert (microphone.overflows, microphone.lost_s) == (1, 1.0)


@pytest.mark.parametrize("first", range(3))
@pytest.mark.parametrize("overflow_at", [3, 4, 5])
def test_a_device_clock_that_goes_round_is_not_used(system, monkeypatch, first, overflow_at):
    with Microphone("mic") as microphone:
        for index in range(7):
            uptime_s = 5000 + index / 100 + 0.5 * (index >= overflow_at)
            monkeypatch.setattr(module, "time", SimpleNamespace(perf_counter=lambda now_s=uptime_s: now_s))
            system.capture(np.full((80, 1), 0.25), (first + index) % 3 / 100 - 100, index == overflow_at)
        assert (len(heard(microphone)), microphone.lost_s) == (7 * 80 + 4000, 0.5)


def test_audio_lost_at_the_very_end_is_counted(system):
    with Microphone(1) as microphone:
        for index in range(3100):
            system.capture(np.full((80, 1), 0.25), index / 100)
        assert (len(heard(microphone)), microphone.lost_s) == (31 * 8000, 1.0)


@pytest.mark.parametrize(("max_behind_s", "skipped_s"), [(300, 0), (20, 30)])
def test_the_recording_never_waits_for_the_reader(system, monkeypatch, max_behind_s, skipped_s):
    monkeypatch.setattr("phonoscope.listening.relay.MAX_BEHIND_S", max_behind_s)
    recorded = []
    with Microphone(1) as microphone, Relay(microphone, recorded.append, 50) as relay:
        for index in range(5000):
            system.capture(np.full((80, 1), 0.25), index / 100)
            while index % 1000 == 999 and len(recorded) <= index:
                time.sleep(0.01)
        read = np.concatenate(list(relay.blocks()))
    assert np.count_nonzero(recorded) == len(read) == 50 * 8000 and not microphone.overflows
    assert (read == 0).sum() / 8000 == skipped_s == pytest.approx(relay.skipped_s)


def test_a_device_that_goes_quiet_without_saying_so(system, monkeypatch):
    monkeypatch.setattr(module, "STALL_S", 0.15)
    with Microphone() as microphone, pytest.raises(DeviceError, match="unplugged"):
        next(microphone.blocks())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["usb"], "several microphones match 'usb': choose from 1 'USB Mic', 2 'USB Array'"),
        (["0"], "no microphone matches"),
        (["headset"], "no microphone matches"),
        ([1, 2], "no channel 2"),
    ],
)
def test_a_wrong_choice_names_the_right_ones(system, arguments, cause):
    with pytest.raises(DeviceError, match=cause):
        Microphone(*arguments)


def test_a_device_that_will_not_open(system):
    microphone = Microphone()
    system.devices[2] = ("USB Array", [], 0)
    with pytest.raises(DeviceError, match="can't be opened: Invalid settings"), microphone:
        pass


def test_no_device(system):
    del system.devices[1:]
    with pytest.raises(DeviceError, match="no microphone was found"):
        Microphone()


def test_no_portaudio_says_what_to_install(monkeypatch, tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    with pytest.raises(DeviceError, match="libportaudio2"):
        Microphone()
