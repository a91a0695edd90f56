"""No take is lost, and every obstacle is explained."""

import re
import threading

import numpy as np
import pytest
import soundfile
from chromium import expect
from live_server import assert_same_rows, refrain, server_thread, speech
from page_user import (
    download,
    download_rows,
    download_samples,
    drop,
    go_to,
    played_s,
    press,
    speak,
    stop_listening,
)

import phonoscope
from phonoscope.formats.audio import AudioFile

INKED_SHARE = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((blue, at) => at % 4 === 2 && blue > 60).length / (data.length / 4);
}"""
DENY_MICROPHONE = """() => {
  navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotAllowedError"));
}"""


@pytest.fixture
def slow_file(tmp_path, monkeypatch):
    """A file of 20 s, and an event without which the server reads only the first part of it."""
    path, go_on, blocks = tmp_path / "long.wav", threading.Event(), AudioFile.blocks
    soundfile.write(path, speech(20), 16000)

    def held_up(audio):
        for block in blocks(audio):
            yield block
            go_on.wait()

    monkeypatch.setattr(AudioFile, "blocks", held_up)
    yield path, go_on
    go_on.set()


def test_the_microphone_is_shown_live_at_its_true_pitch_and_can_be_paused(visit, server):
    page = visit(server)
    speak(page, 3)
    expect(page.locator("#phones button").first).to_be_attached()
    page.keyboard.press("Space")
    expect(page.locator("#status")).to_have_text("Paused, still listening")
    assert page.locator("#spectrogram").evaluate(INKED_SHARE) > 0.05
    assert page.locator("#lane-vowel canvas").evaluate(INKED_SHARE) > 0.05
    stop_listening(page)
    frames = phonoscope.detect(download(page, "WAV"))
    assert_same_rows(download_rows(page), frames)
    # 44.1 kHz taken for 48 kHz would be 9% off. The voice repeats, so it doesn't matter which part was heard.
    spoken = phonoscope.detect(np.tile(refrain(), 3), 16000)
    assert np.nanmedian(frames["f0"]) == pytest.approx(np.nanmedian(spoken["f0"]), rel=0.06)


def test_play_after_stop_listening_starts_at_the_start(visit, server):
    page = visit(server)
    speak(page)
    stop_listening(page)
    press(page, "Play")
    assert played_s(page) == pytest.approx(soundfile.info(download(page, "WAV")).duration)


def test_a_recording_outlasts_the_server_and_is_analysed_to_its_end_by_the_next(visit):
    with server_thread() as server:
        page = visit(server)
        speak(page)
        with server.frozen():
            page.wait_for_function("() => position.max - position.value > 50")
            for connection in server.service._conversations.values():
                server.loop.call_soon_threadsafe(connection.transport.abort)
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("The connection was lost")
    expect(page.locator("#status")).to_contain_text("Cut short at")
    samples = download_samples(page)
    assert download(page, "CSV").name.endswith(" (cut short).csv")

    go_to(page, page.get_attribute("#position", "max"))
    expect(page.locator("#sound")).to_have_text("Not analysed")
    expect(page.locator("#forecast-text")).to_have_text("Not analysed")
    assert set(page.locator("#moment dd, #intensity, .lane .value").all_inner_texts()) == {"–"}

    press(page, "Try again")
    expect(alert).to_contain_text("can't be reached")
    with server_thread(port=int(server.address.split(":")[1])):
        press(page, "Try again")
        expect(page.locator("#status")).to_have_text("Paused")
    expect(alert).to_be_hidden()
    assert np.array_equal(download_samples(page), samples)
    assert_same_rows(download_rows(page), phonoscope.detect(download(page, "WAV")))


def test_a_recording_outlasts_double_clicks_the_sample_and_a_reload_until_it_is_removed(visit, server):
    page = visit(server)
    takes = page.locator("#takes option")
    page.dblclick("#microphone")
    expect(page.locator("#clock")).to_have_text(re.compile("^[1-9]"))
    page.dblclick("#microphone")
    expect(page.locator("#status")).to_have_text("Paused")
    samples, rows = download_samples(page), download_rows(page)

    press(page, "Play the sample")
    expect(takes).to_have_text([re.compile("^recording 2"), "synthesised sample"])
    page.select_option("#takes", index=0)
    assert np.array_equal(download_samples(page), samples)

    page.reload()
    expect(page.locator("#status")).to_have_text("Paused")
    assert np.array_equal(download_samples(page), samples)
    np.testing.assert_array_equal(download_rows(page), rows)

    page.once("dialog", lambda question: question.accept())
    press(page, "Remove")
    expect(takes).to_have_text(["No take yet"])
    assert page.evaluate("import('./storage.js').then((storage) => storage.storedTimesMs())") == []


def test_a_reload_while_listening_keeps_what_was_said(visit, server):
    page = visit(server)
    speak(page, 2)
    page.reload()
    expect(page.locator("#status")).to_have_text("Paused")
    assert len(download_rows(page)) > 140


def test_a_file_shows_its_progress_and_goes_on_whatever_else_fails(visit, server, slow_file):
    path, go_on = slow_file
    page = visit(server)
    page.evaluate("() => { setInterval = () => 0; }")  # However slow the test, the page stays patient.
    page.set_input_files("#file", path)
    status, alert = page.locator("#status"), page.get_by_role("alert")
    expect(status).to_have_text(re.compile(r"Analysing [1-9]\d?%"))
    assert 0 < page.locator("#progress").evaluate("bar => bar.value") < 1

    drop(page, "<i>notes.txt", "not audio")
    expect(alert).to_contain_text("<i>notes.txt: is not audio")
    page.evaluate(DENY_MICROPHONE)
    press(page, "Use the microphone")
    expect(alert).to_contain_text("The microphone is blocked")
    expect(status).to_contain_text("Analysing")
    expect(page.locator("#csv")).to_be_disabled()
    go_on.set()
    assert_same_rows(download_rows(page), phonoscope.detect(path))


def test_a_frozen_server_is_reported_and_what_arrived_can_be_downloaded(visit, server, slow_file):
    path, go_on = slow_file
    during, before, sampling = pages = [visit(server) for _ in range(3)]
    during.set_input_files("#file", path)
    expect(during.locator("#status")).to_have_text(re.compile(r"Analysing [1-9]|Cut short"))
    with server.frozen():
        press(before, "Use the microphone")
        press(sampling, "Play the sample")
        for page in pages:
            expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
        expect(during.locator("#status")).to_contain_text("Cut short at")
        assert download(during, "CSV").name == "long (cut short).csv"
        assert 0 < len(download_rows(during)) < 1900
    go_on.set()
    press(during, "Analyse again")
    expect(during.locator("#status")).to_have_text("Paused")
    assert_same_rows(download_rows(during), phonoscope.detect(path))


def test_a_wrong_token_is_named_and_a_right_one_may_hold_spaces(visit):
    with server_thread(token="open sesame+", max_clients=1) as server:
        page = visit(server)
        alert = page.get_by_role("alert")
        press(page, "Play the sample")
        expect(alert).to_contain_text("needs a token")
        page.keyboard.type("open barley\n")
        expect(alert).to_contain_text("Wrong token")
        with server.connect("sample_rate=16000&token=open%20sesame+"):
            page.keyboard.type("open sesame+ \n")
            expect(alert).to_contain_text("the server is full")
        press(page, "Try again")
        expect(page.locator("#csv")).to_be_enabled()
        expect(alert).to_be_hidden()

        page = visit(server, "?token=open%20sesame+")
        press(page, "Play the sample")
        expect(page.locator("#csv")).to_be_enabled()


def test_a_muted_and_then_unplugged_microphone(visit, server):
    page = visit(server)
    page.evaluate("""() => {
      const real = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
      navigator.mediaDevices.getUserMedia = async (wish) => {
        const stream = await real(wish);
        [window.track] = stream.getTracks();
        track.enabled = false;
        return stream;
      };
    }""")
    press(page, "Use the microphone")
    press(page, "Pause")
    expect(page.get_by_role("alert")).to_contain_text("only silence")
    page.evaluate("track.onended()")
    expect(page.get_by_role("alert")).to_contain_text("disconnected")
    expect(page.locator("#microphone")).to_have_text("Use the microphone")
