"""`listen` from end to end, through PortAudio, on a virtual microphone."""

import io
import json
import os
import signal
import time
import wave
from itertools import pairwise

import numpy as np
import pytest
import soundfile
from live_server import PHONOSCOPE, assert_same_rows, speech
from virtual_microphone import virtual_microphone

import phonoscope


@pytest.fixture
def microphone():
    with virtual_microphone() as running:
        yield running


def read_until(file, words):
    text = ""
    while words not in text:
        line = file.readline()
        assert line, text
        text += line
    return text


def test_speech_comes_out_as_json_lines_and_ctrl_c_saves_the_recording(microphone, tmp_path):
    spoken, recording = tmp_path / "spoken.wav", tmp_path / "heard.wav"
    soundfile.write(spoken, np.r_[speech(4.8), np.zeros(4000, np.int16)], 16000)
    with (tmp_path / "out").open("w+") as out:
        process = microphone.start(
            *PHONOSCOPE, "listen", "--format", "jsonl", "--record", recording, stdout=out
        )
        read_until(process.stderr, "muted")
        microphone.play(spoken)
        process.send_signal(signal.SIGINT)
        assert "saved" in process.communicate(timeout=30)[1]
        assert process.returncode == 0
        out.seek(0)
        lines = [json.loads(line) for line in out]

    rows = [line for line in lines if "type" not in line]
    assert soundfile.info(recording).samplerate == 44100
    heard = phonoscope.detect(recording)
    assert_same_rows(np.array([list(row.values()) for row in rows], float), heard)
    vowel_frames = (phonoscope.detect(spoken)["vowel"] > 0.5).sum()
    assert (heard["vowel"] > 0.5).sum() == pytest.approx(vowel_frames, rel=0.2)

    ahead = [(line, after) for line, after in pairwise(lines) if "type" in line]
    assert [line["place"] for line, _ in ahead] == [forecast.place for forecast in heard.forecasts]
    assert ahead and all(line["time"] > after["time"] for line, after in ahead)


def test_phone_events_are_the_transcription_of_the_recording(microphone, tmp_path):
    spoken, recording = tmp_path / "spoken.wav", tmp_path / "heard.wav"
    soundfile.write(spoken, speech(2), 16000)
    options = "--format", "jsonl", "--phones", "--columns", "f0", "--record", recording
    with (tmp_path / "out").open("w+") as out:
        process = microphone.start(*PHONOSCOPE, "listen", *options, stdout=out)
        read_until(process.stderr, "muted")
        microphone.play(spoken)
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=30)
        out.seek(0)
        events = [(line["type"], line["label"]) for line in map(json.loads, out) if "type" in line]
    assert events and events == [("phone", phone.label) for phone in phonoscope.transcribe(recording)]


def test_phones_are_refused_in_csv(run):
    assert "--format jsonl" in run("listen", "--phones").stderr


def test_piped_output_is_csv_of_the_asked_length(microphone):
    process = microphone.start(*PHONOSCOPE, "listen", "--duration", "0.5", "--columns", "vowel,f1")
    out, _ = process.communicate(timeout=60)
    table = np.genfromtxt(io.StringIO(out), delimiter=",", names=True)
    assert table.dtype.names == ("time", "vowel", "f1")
    assert table["time"] == pytest.approx(0.0125 + np.arange(48) / 100)


def test_unplugging_is_an_error_that_keeps_the_rows_and_the_recording(microphone, tmp_path):
    process = microphone.start(*PHONOSCOPE, "listen", "--record", tmp_path / "x.wav", "--columns", "vowel")
    out = read_until(process.stdout, "0.5025,")
    microphone.server.kill()
    out += process.stdout.read()
    assert "unplugged" in process.stderr.read().splitlines()[-1]
    assert process.wait() == 1
    assert len(out.splitlines()) - 1 == len(phonoscope.detect(tmp_path / "x.wav")) > 50


def test_a_terminal_gets_the_display_and_a_kill_leaves_a_whole_recording(microphone, tmp_path):
    screen, terminal = os.openpty()
    microphone.environment |= {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    process = microphone.start(*PHONOSCOPE, "listen", "--record", tmp_path / "x.wav", stdout=terminal)
    os.close(terminal)
    with os.fdopen(screen) as display:
        text = read_until(display, "muted")
        process.kill()
        process.communicate()
    assert all(
        words in text for words in ("Level", "F3", "Next consonant", "Phones:", "retroflex", "high_specified")
    )
    with wave.open(str(tmp_path / "x.wav")) as recording:
        assert recording.getnframes() >= 2 * 44100


def test_a_reader_that_stalls_does_not_hold_up_the_recording(microphone, tmp_path):
    arguments = (
        "listen",
        "--format",
        "jsonl",
        "--no-forecasts",
        "--duration",
        "4",
        "--record",
        tmp_path / "x.wav",
    )
    process = microphone.start(*PHONOSCOPE, *arguments)
    read_until(process.stderr, "listening")
    deadline_s = time.monotonic() + 30  # The pipe is full after a second.
    while (tmp_path / "x.wav").stat().st_size < 4 * 44100 * 2:
        assert time.monotonic() < deadline_s
        time.sleep(0.1)
    assert len(process.communicate(timeout=30)[0].splitlines()) == 398


def test_a_reader_that_leaves_ends_it_quietly(microphone):
    process = microphone.start(*PHONOSCOPE, "listen")
    process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read().splitlines() == ["listening to default, 44100 Hz"]


def test_the_device_list(microphone):
    out, _ = microphone.start(*PHONOSCOPE, "listen", "--list-devices").communicate(timeout=60)
    assert out.splitlines()[1].split() == ["0", "default", "ALSA", "32", "44100", "default"]
