"""What WebSocket clients really do, over real sockets."""

import io
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import pytest
import soundfile
from audio_files import encode, sweep
from live_server import END, assert_same_rows, cut, read_replies, server_thread, speech, wait_until

import phonoscope
from phonoscope.server.session import Session


def at_rate(samples, rate):
    return np.interp(np.arange(len(samples) * rate // 16000) / rate, np.arange(len(samples)) / 16000, samples)


def test_messages_come_in_the_documented_order(server):
    samples = speech()
    replies = server.exchange([samples.tobytes(), END])
    ready, *middle, done = replies.messages
    frames = phonoscope.detect(samples, sample_rate=16000)
    assert (ready["type"], ready["version"], ready["columns"]) == ("ready", 1, list(frames.columns))
    assert {message["type"] for message in middle} <= {"frames", "forecast"}
    assert done == {"type": "done", "reason": "end", "frames": 198, "duration_s": 2.0}
    assert replies.code == 1000
    assert_same_rows(replies.table, frames)


@pytest.mark.parametrize(("seconds", "size"), [(0.1, 1), (1, 333), (1, 1280), (20, 10**6)])
def test_chunks_of_any_size_even_inside_a_sample(server, seconds, size):
    samples = speech(seconds)
    replies = server.exchange([b"", *cut(samples.tobytes(), size), END])
    assert_same_rows(replies.table, phonoscope.detect(samples, sample_rate=16000))


@pytest.mark.parametrize("size", [333, 10**6])
def test_phones_are_the_recordings_and_come_only_when_asked_for(server, size):
    samples = speech()
    messages = [*cut(samples.tobytes(), size), END]
    phones = [{"type": "phone", **asdict(each)} for each in phonoscope.transcribe(samples, 16000)]
    replies = server.exchange(messages, "sample_rate=16000&phones=1")
    assert replies.of("phone") == phones != []
    assert replies.messages[-1]["type"] == "done"
    assert server.exchange(messages, "sample_rate=16000&phones=0").of("phone") == []


@pytest.mark.parametrize("rate", [8000, 44100, 48000])
def test_floats_at_a_browsers_rate(server, rate):
    samples = (at_rate(speech(), rate) / 32768).astype("<f4")
    replies = server.exchange([*cut(samples.tobytes(), 4099), END], f"sample_rate={rate}&encoding=f32le")
    assert_same_rows(replies.table, phonoscope.detect(samples, sample_rate=rate))


def test_channels_in_opposite_phase_do_not_cancel_and_one_can_be_picked(server):
    stereo = np.stack([speech(), -speech()], axis=1)
    replies = server.exchange(
        [*cut(stereo.tobytes(), 1001), END], "sample_rate=16000&channels=2&columns=speech"
    )
    assert_same_rows(replies.table, phonoscope.detect(stereo, sample_rate=16000, columns=["speech"]))
    assert replies.table[:, 1].mean() > 0.3
    stereo[:, 1] = 0
    replies = server.exchange(
        [stereo.tobytes(), END], "sample_rate=16000&channels=2&channel=2&columns=speech"
    )
    assert replies.table[:, 1].max() < 0.2


@pytest.mark.parametrize("data", [b"", b"\1", bytes(10)])
def test_less_than_a_frame_is_no_fault(server, data):
    replies = server.exchange([data, END])
    assert [message["type"] for message in replies.messages] == ["ready", "done"]
    assert replies.messages[-1]["duration_s"] == round(len(data) // 2 / 16000, 4)


def test_a_forecast_is_sent_as_soon_as_its_own_frame_is_in(server):
    samples = speech(6)
    expected = phonoscope.detect(samples, sample_rate=16000).forecasts
    with server.connect() as client:
        client.send(samples[: round((expected[0].time + 0.0125) * 16000)].tobytes())
        latest_row = 0
        while (message := json.loads(client.recv(30)))["type"] != "forecast":
            latest_row = message.get("rows", [[0]])[-1][0]
    assert latest_row < message["time"] == pytest.approx(expected[0].time)
    assert message["place_probability"] == pytest.approx(expected[0].place_probability, abs=1e-3)
    sent = server.exchange([*cut(samples.tobytes(), 640), END]).of("forecast")
    assert [(each["place"], each["manner"]) for each in sent] == [
        (each.place, each.manner) for each in expected
    ]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("", "sample_rate"),
        ("sample_rate=fast", "sample_rate"),
        ("sample_rate=16", ">= 4000"),
        pytest.param("sample_rate=" + "9" * 400, "<= 768000", id="huge"),
        ("samplerate=16000", "'samplerate'"),
        ("sample_rate=16000&encoding=opus", "opus"),
        ("sample_rate=16000&channels=0", "1 to 64"),
        ("sample_rate=16000&channels=2&channel=3", "no channel 3"),
        ("sample_rate=16000&columns=vowel,retroflx", "retroflx"),
    ],
)
def test_a_wrong_address_is_explained_where_a_browser_can_read_it(server, query, cause):
    replies = server.exchange([bytes(400), END], query)
    assert cause in replies.error
    assert replies.code == 1008


@pytest.mark.parametrize("size", [1, 10**6])
@pytest.mark.parametrize(
    ("kind", "name"), [("WAV", "WAV"), ("FLAC", "FLAC"), ("OGG", "Ogg"), ("AIFF", "AIFF")]
)
def test_a_files_header_is_named_and_never_scored(server, kind, name, size):
    file = io.BytesIO()
    soundfile.write(file, speech(0.2), 16000, format=kind)
    replies = server.exchange([*cut(file.getvalue(), size)[:50], END])
    assert name in replies.error
    assert not replies.of("frames")


@pytest.mark.parametrize(("name", "codec"), [("WebM", "libopus"), ("MP4", "aac"), ("MP3", "libmp3lame")])
def test_what_media_recorder_makes_is_named(server, tmp_path, name, codec):
    encode(path := tmp_path / f"x.{name.lower()}", sweep(48000, 0.2), 48000, codec)
    assert name in server.exchange([path.read_bytes(), END], "sample_rate=48000&encoding=f32le").error


@pytest.mark.parametrize(
    ("messages", "encoding", "cause"),
    [
        ([bytes(640), b"RIFF\0\0\0\0WAVEfmt "], "s16le", "WAV header"),
        ([np.full(400, np.nan, "<f4").tobytes()], "f32le", "NaN"),
        ([np.full(400, 3000, "<f4").tobytes()], "f32le", "within ±1"),
        ([bytes(4000), (speech() / 32768).astype("<f4").tobytes()], "s16le", "encoding=f32le"),
        ([speech().tobytes()], "f32le", "NaN"),
        (["UklGRiQAAABXQVZF"], "s16le", "binary"),
        (['{"type": "start"}'], "s16le", "start"),
        (['{"type": "end", "IPA": "a"}'], "s16le", "IPA"),
        (["[" * 60_000], "s16le", "binary"),
        (["x" * 70_000], "s16le", "65536 characters"),
    ],
)
def test_bad_messages_get_an_error_and_one_line_of_log(server, caplog, messages, encoding, cause):
    wait_until(lambda: server.client_count() == 0)
    caplog.clear()
    replies = server.exchange(messages, f"sample_rate=16000&encoding={encoding}")
    assert cause in replies.error
    assert replies.code == 1008
    assert [cause in line for line in caplog.messages] == [True]


def test_too_large_a_message_is_explained(server):
    replies = server.exchange([bytes((16 << 20) + 1)])
    assert "16 MiB" in replies.error
    assert replies.code == 1009


def test_text_that_is_not_utf8_is_explained(server):
    with server.connect() as client:
        client.send(b"\xff\xfe", text=True)
        replies = read_replies(client)
    assert (replies.code, "invalid start byte" in replies.error) == (1007, True)


def test_a_fault_of_the_servers_own_ends_only_that_stream(server, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Session, "finish", lambda self: 1 / 0)
        replies = server.exchange([END])
    assert "internal error" in replies.error
    assert replies.code == 1011
    assert server.exchange([END]).code == 1000


def test_a_hang_up_frees_its_place(server, caplog):
    with server.connect() as client:
        client.send(speech().tobytes())
        wait_until(lambda: server.client_count() == 1)
        client.socket.shutdown(socket.SHUT_RDWR)
    wait_until(lambda: server.client_count() == 0)
    assert "hung up" in caplog.text


def test_only_an_idle_client_is_dropped():
    with server_thread(idle_s=1) as server, server.connect() as idle, server.connect() as busy:
        for _ in range(15):
            busy.send(bytes(320))
            time.sleep(0.1)
        busy.send(END)
        assert read_replies(busy).code == 1000
        assert read_replies(idle).error == "no audio came for 1 s"


def test_a_client_that_does_not_read_is_held_back_and_then_told():
    with server_thread(idle_s=0.5) as server:
        replies = server.exchange([bytes(16000 * 60)] * 120, "sample_rate=8000")
    assert "read while you send" in replies.error
    # It sent two hours. The server stopped when its own backlog and the system's buffers were full.
    assert 60 < replies.table[-1, 0] < 1800


def test_a_flood_does_not_make_others_wait_for_it(server):
    with server.connect("sample_rate=4000&columns=vowel", max_queue=None) as flood, server.connect() as other:
        other.recv(30), flood.recv(30)
        flood.send(bytes(8000 * 1000))
        flood.recv(30)
        other.send(speech(0.2).tobytes())
        other.recv(30)
        flood_reached_s = 0
        with pytest.raises(TimeoutError):
            while True:
                flood_reached_s = json.loads(flood.recv(0))["rows"][-1][0]
    assert flood_reached_s < 900


def test_clients_at_once_each_get_their_own_results(server):
    signals = [np.roll(speech(1), 997 * index) for index in range(12)]
    with ThreadPoolExecutor(13) as pool:
        broken = pool.submit(server.exchange, [bytes(3000), "nonsense"])
        results = list(pool.map(lambda each: server.exchange([*cut(each.tobytes(), 1280), END]), signals))
    assert broken.result().code == 1008
    for samples, replies in zip(signals, results, strict=True):
        assert_same_rows(replies.table, phonoscope.detect(samples, sample_rate=16000))
