"""The limits of `/file`. What it gives is tested through the page."""

import tempfile

import pytest
from audio_files import wav_bytes
from live_server import END, cut, server_thread, speech, wait_until
from websockets.exceptions import InvalidStatus

from phonoscope.server import upload

FILE = wav_bytes(speech(4) / 32768)


@pytest.fixture(autouse=True)
def nothing_is_left_on_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    yield
    wait_until(lambda: not list(tmp_path.iterdir()))


def send(server, data, name="a.wav"):
    return server.exchange([*cut(data, 50_000), END], f"name={name}", path="file")


def test_a_name_is_never_a_path(server):
    replies = send(server, FILE, "../../a.wav")
    assert replies.audio == speech(4).tobytes()
    assert replies.of("done")[0]["frames"] == len(replies.table) == 398


@pytest.mark.parametrize(("data", "cause"), [(b"", "is empty"), (b"words", "is not audio")])
def test_a_fault_names_its_cause_and_no_path(server, data, cause):
    assert send(server, data).error.startswith(cause)


@pytest.mark.parametrize(
    ("limit", "cause"),
    [("LONGEST_MINUTES", "minutes long"), ("LARGEST_MEGABYTES", "MB"), ("HELD_MEGABYTES", "busy")],
)
def test_a_file_past_a_limit_is_refused(server, monkeypatch, limit, cause):
    monkeypatch.setattr(upload, limit, 0.02)
    replies = send(server, FILE)
    assert cause in replies.error
    assert not replies.audio


def test_it_needs_the_token_and_drops_a_client_that_stalls():
    with server_thread(token="open sesame", idle_s=0.2) as server:
        with pytest.raises(InvalidStatus, match="401"):
            send(server, FILE)
        assert "stalled" in server.exchange([FILE], "token=open%20sesame", path="file").error
