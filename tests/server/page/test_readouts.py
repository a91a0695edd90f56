"""The page says only what is true."""

import json

import numpy as np
import parselmouth
import soundfile
from audio_files import encode
from chromium import expect
from live_server import assert_same_rows, speech
from page_user import (
    clock_s,
    download,
    download_rows,
    download_samples,
    drop,
    go_to,
    open_file,
    played_s,
    press,
)
from praatio import textgrid
from pytest import approx

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.columns import FORECASTS
from phonoscope.feature_guide import load_guide
from phonoscope.models import SAMPLE
from phonoscope.server import upload
from phonoscope.timing import frame_time, nearest_frame

FRAMES_PER_SOUND = 20
SOUNDS = {
    "_": {},
    "a": {"vowel": 1},
    "n": {"dental": 1, "nasal": 1},
    "t": {"dental": 1, "stop": 1},
    "k": {"velar": 1, "stop": 1},
    "l": {"dental": 1, "lateral": 1},
    "E": {"vowel": 1, "close": 0.6, "open": 0.7, "front": 0.8, "back": 0.55},
    "N": {"nasal": 0.9, "velar": 0.12},
    "H": {"nasal": 0.6, "glottal": 0.8},
    "Q": {"stop": 0.9, "glottal": 0.8, "voiced": 0.6},
}


def scripted(page, monkeypatch, sounds, forecasts=()):
    """Opens a take whose rows are those of `sounds`, whatever the model would make of any audio.

    Each forecast is the index of its sound, a place and a manner.
    """
    columns = [*load_guide(), *FORECASTS]
    frames = [
        SOUNDS[sound] | {"speech": int(sound != "_")} for sound in sounds for _ in range(FRAMES_PER_SOUND)
    ]
    rows = [[frame_time(at), *(frame.get(name, 0) for name in columns)] for at, frame in enumerate(frames)]
    events = [
        {"type": "forecast", "time": frame_time(index * FRAMES_PER_SOUND + 15), "place": place}
        | {"place_probability": 0.8, "manner": manner, "manner_probability": manner and 0.7}
        for index, place, manner in forecasts
    ]
    before = [{"type": "audio", "sample_rate": 16000}, {"type": "ready", "columns": ["time", *columns]}]
    after = [*events, {"type": "frames", "rows": rows}, {"type": "done", "reason": "end"}]

    async def answer(self, path):
        await self._send(json.dumps(each) for each in before)
        await self._send([bytes(320 * len(rows) + 480)], text=False)
        await self._send(json.dumps(each) for each in after)

    monkeypatch.setattr(upload.Upload, "_analyse", answer)
    drop(page, "scripted", "anything")
    expect(page.locator("#csv")).to_be_enabled()


def read_at(page, index, *selectors):
    go_to(page, index * FRAMES_PER_SOUND + 2)
    return [page.inner_text(selector) for selector in selectors]


def test_the_guide_explains_every_feature_of_the_model():
    assert set(load_guide()) == set(load_bundle("live").manifest.features)


def test_a_file_gives_the_rows_of_detect_at_any_rate_and_in_a_film(visit, server, tmp_path):
    samples = speech(2) / 32768
    paths = [tmp_path / name for name in ("telephone.wav", "<b>é.1.sph", "opposite.wav", "late.mkv")]
    soundfile.write(paths[0], samples[::2], 8000)
    soundfile.write(paths[1], samples, 16000, format="NIST")
    soundfile.write(paths[2], np.repeat(samples, 3)[:, None] * [1, -1], 48000, subtype="FLOAT")
    encode(paths[3], samples, 16000, "aac", video=True, start_s=1)
    page = visit(server)
    for path in paths:
        open_file(page, path)
        assert_same_rows(download_rows(page), phonoscope.detect(path))
    assert np.flatnonzero(download_samples(page))[0] > 0.9 * 16000
    page.select_option("#takes", index=1)
    saved = download(page, "CSV")
    assert saved.name.endswith("é.1.csv")
    assert saved.read_text().splitlines()[0] == ",".join(phonoscope.detect(paths[1]).columns)


def test_a_speaker_on_each_channel_is_heard(visit, server, tmp_path):
    loud, quiet, silence = speech(2), speech(2) // 4, np.zeros(32000, "i2")
    soundfile.write(tmp_path / "two.wav", np.c_[np.r_[loud, silence], np.r_[silence, quiet]], 16000)
    page = visit(server)
    open_file(page, tmp_path / "two.wav")
    assert download_samples(page).reshape(2, -1).std(1) == approx([loud.std(), quiet.std()], rel=0.1)


def test_a_vowel_shows_its_own_forecast_and_a_verdict_on_all_that_was_named(visit, server, monkeypatch):
    page = visit(server)
    forecasts = [(0, "dental", "nasal"), (4, "dental", "nasal"), (6, "velar", None), (8, "dental", "liquid")]
    scripted(page, monkeypatch, "anatatakalaNa_t", [*forecasts, (10, "velar", "nasal"), (12, "dental", None)])
    assert [read_at(page, index, "#forecast-text", "#verdict") for index in range(0, 14, 2)] == [
        ["dental nasal", "✓ The model then heard a dental nasal"],
        ["Not sure enough", ""],
        ["dental nasal", "✗ The model then heard a dental stop"],
        ["velar consonant", "✓ The model then heard a velar stop"],
        ["dental liquid (l or r)", "✓ The model then heard a dental lateral"],
        ["velar nasal", "? The model then heard a nasal"],
        ["dental consonant", "✗ The model then heard no consonant"],
    ]
    assert read_at(page, 3, "#forecast-text") == ["Waiting for a vowel"]
    assert read_at(page, 4, "#sureness") == ["80% sure of the place, 70% of the manner"]
    assert read_at(page, 6, "#sureness") == ["80% sure of the place"]

    # The far end of this mark lies over the next vowel.
    mark = page.locator("#forecasts button", has_text="✗ dental nasal")
    mark.click(position={"x": mark.bounding_box()["width"] - 6, "y": 9})
    expect(page.locator("#verdict")).to_have_text("✗ The model then heard a dental stop")
    for key, name in [
        ("f", "velar consonant"),
        ("f", "dental liquid (l or r)"),
        ("Shift+F", "velar consonant"),
    ]:
        page.keyboard.press(key)
        expect(page.locator("#forecast-text")).to_have_text(name)
    expect(page.locator("#spoken")).to_contain_text("Forecast: velar consonant")


def test_only_possible_and_likely_sounds_are_named(visit, server, monkeypatch):
    page = visit(server)
    scripted(page, monkeypatch, "_ENHQt")
    assert [read_at(page, index, "#sound")[0] for index in range(6)] == [
        "No speech",
        "open front vowel",
        "nasal",
        "glottal consonant",
        "glottal stop",
        "voiceless dental stop",
    ]
    page.click("#lane-retroflex button")
    expect(page.locator("#hint")).to_contain_text("no example of “retroflex”")
    page.locator("#lane-dental button").press("Enter")
    expect(page.locator("#lane-dental .value")).to_have_text("100%")
    page.hover("#lane-dental button")
    expect(page.locator("#meaning-dental")).to_be_visible()


def test_a_screen_reader_is_told_what_the_lanes_show(visit, server, monkeypatch):
    page = visit(server)
    scripted(page, monkeypatch, "nan")
    go_to(page, 3)
    expect(page.get_by_role("img", name="nasal in view: 0.01 to 0.20 s, 0.41 to 0.60 s")).to_be_visible()
    expect(page.get_by_role("img", name="velar in view: never")).to_be_visible()
    spoken = "0.04 s. dental nasal. speech 100%, nasal 100%, dental 100%"
    expect(page.locator("#position")).to_have_attribute("aria-valuetext", spoken)


def test_phones_can_be_heard_and_downloaded(visit, server):
    page = visit(server)
    open_file(page, SAMPLE)
    phones = phonoscope.transcribe(SAMPLE)
    for _ in range(2):
        press(page, "Zoom out")
    expect(page.locator("#phones button")).to_have_count(len(phones))
    longest = max(phones[:-1], key=lambda phone: phone.end - phone.start)
    page.locator("#phones button").nth(list(phones).index(longest)).click()
    expect(page.locator("#phones .current")).to_have_text(longest.label)
    assert played_s(page) == approx(longest.end - longest.start, abs=0.001)
    page.keyboard.press("p")
    following = phones[list(phones).index(longest) + 1]
    assert following.start <= clock_s(page) + 0.005 <= following.end + 0.01
    assert played_s(page) == approx(following.end - following.start, abs=0.001)

    saved = download(page, "TextGrid")
    assert saved.name == f"{SAMPLE.stem}.TextGrid"
    entries = textgrid.openTextgrid(saved, includeEmptyIntervals=False).getTier("phones").entries
    assert [entry.label for entry in entries] == [phone.label for phone in phones]
    times = [[phone.start, phone.end] for phone in phones]
    np.testing.assert_allclose([entry[:2] for entry in entries], times, atol=1e-4)
    sound = parselmouth.read(str(download(page, "WAV")))
    assert parselmouth.read(str(saved)).xmax == approx(sound.xmax)
    assert np.array_equal(download_samples(page), soundfile.read(SAMPLE, dtype="int16")[0])


def test_the_numbers_are_those_of_the_frame(visit, server):
    page = visit(server)
    open_file(page, SAMPLE)
    frames = phonoscope.detect(SAMPLE)
    vowel = int(np.argmax(frames["vowel"] * np.isfinite(frames["f1"])))
    go_to(page, vowel - 11)
    for key in ("Shift+ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert nearest_frame(clock_s(page)) == vowel
    expect(page.locator("#sound")).to_contain_text("vowel")
    assert float(page.inner_text("#f1").split()[0]) == approx(frames["f1"][vowel], abs=1)
