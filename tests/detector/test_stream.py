from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import resample_poly

import phonoscope
from phonoscope import Frames, Stream, detect
from phonoscope.columns import FORECAST_MANNERS, FORECAST_PLACES, FORECASTS
from phonoscope.formats.audio import read_speech
from phonoscope.models import SAMPLE
from phonoscope.phonology import FEATURES


@cache
def speech(rate=16000):
    return resample_poly(read_speech(SAMPLE)[:40000], rate, 16000).astype(np.float32)


@cache
def whole(rate=16000, model="live"):
    return detect(speech(rate), rate, model=model)


def features(frames):
    return np.stack([frames[name] for name in frames.columns if name in FEATURES], 1)


@pytest.mark.parametrize(("model", "examples"), [("live", 40), ("paper", 8)])
def test_any_chunking_gives_the_same_frames_as_soon_as_they_can_be(model, examples):
    @settings(max_examples=examples)
    @given(
        st.sampled_from([8000, 16000, 44100]),
        st.lists(st.integers(0, 700) | st.integers(0, 20000), max_size=40),
    )
    def check(rate, sizes):
        stream, parts, pushed = Stream(rate, model), [], 0
        for chunk in np.split(speech(rate), np.cumsum(sizes, dtype=int)):
            parts.append(stream.push(chunk))
            pushed += len(chunk)
            ends_s = whole(rate, model)["time"] + 0.0125
            allowed_s = stream.lookahead_s + (0.0025 if rate != 16000 else 0)
            assert sum(map(len, parts)) >= np.sum(ends_s + allowed_s <= pushed / rate)
        frames = Frames.concatenate([*parts, stream.finish()])
        np.testing.assert_allclose(frames.table, whole(rate, model).table, rtol=0, atol=1e-3)
        assert frames.forecasts == whole(rate, model).forecasts

    check()


def test_look_ahead_with_resampling_is_at_most_50_ms():
    assert Stream(8000).lookahead_s + 0.0025 <= 0.05


def test_long_arrays_are_taken_in_parts_with_the_same_result():
    samples = np.tile(speech(), 9)
    stream = Stream(16000)
    parts = [*map(stream.push, np.array_split(samples, 301)), stream.finish()]
    np.testing.assert_array_equal(Frames.concatenate(parts).table, detect(samples, 16000).table)


@pytest.mark.parametrize("cut", [13_040, 21_200, 30_000])
def test_forecasts_use_no_audio_past_their_frame(cut):
    short = detect(speech()[:cut], 16000)
    for column in FORECASTS:
        np.testing.assert_array_equal(short[column], whole()[column][: len(short)])
    early, later = (
        Stream(16000, forecast_threshold=0.3).push(speech()[:end]).forecasts for end in (cut, None)
    )
    assert early
    assert early == [event for event in later if event.time <= short["time"][-1]]


def test_events_go_out_ahead_of_their_rows_and_agree_with_them():
    stream, rows, events = Stream(16000, forecast_threshold=0.3), 0, []
    for chunk in np.split(speech(), 250):
        frames = stream.push(chunk)
        rows += len(frames)
        assert all(event.time > whole()["time"][rows + 3] for event in frames.forecasts if rows < 240)
        events += frames.forecasts
    assert len(events) >= 4
    for event in events:
        (row,) = np.flatnonzero(whole()["time"] == event.time)
        assert whole()[f"next_{event.place}"][row] == event.place_probability
        surest = max(FORECAST_MANNERS, key=lambda manner: whole()[f"next_{manner}"][row])
        chance = whole()[f"next_{surest}"][row]
        assert (event.manner, event.manner_probability) == (
            (surest, chance) if chance >= 0.7 else (None, None)
        )


def test_forecast_columns_sum_to_one_in_vowels_and_are_empty_elsewhere():
    frames = whole()
    filled = ~np.isnan(frames["next_consonant"])
    for names in FORECAST_PLACES, FORECAST_MANNERS:
        np.testing.assert_allclose(sum(frames[f"next_{name}"] for name in names)[filled], 1)
    assert filled[frames["vowel"] > 0.9].mean() > 0.9
    # With no look-ahead, a consonant's first frames can still pass for the vowel before it.
    assert filled[frames["vowel"] < 0.05].mean() < 0.05
    assert not filled[(frames["time"] < 0.6) & (frames["sibilant"] > 0.5)].any()
    assert not filled[frames["speech"] < 0.05].any()
    assert np.isnan(frames["formant_retroflex"][frames["vowel"] <= 0.5]).all()
    assert np.isfinite(frames["formant_retroflex"][frames["vowel"] > 0.9]).mean() > 0.8


@pytest.mark.parametrize("columns", [["nasal"], ["f2", "intensity"], ["next_velar"], ["formant_retroflex"]])
def test_chosen_columns_are_those_of_the_whole(columns):
    frames = detect(speech(), 16000, columns=columns)
    assert frames.columns == ("time", *columns)
    for column in frames.columns:
        np.testing.assert_array_equal(frames[column], whole()[column])


@pytest.mark.parametrize("model", ["live", "paper"])
@pytest.mark.parametrize(("samples", "rows"), [(0, 0), (399, 0), (400, 1), (559, 1), (560, 2), (16000, 98)])
def test_silence_of_any_length(model, samples, rows):
    frames = detect(np.zeros(samples, np.int16), 16000, model=model)
    np.testing.assert_allclose(frames["time"], 0.0125 + 0.01 * np.arange(rows))
    assert (features(frames) < 0.1).all()
    assert np.isnan(frames["f1"]).all()
    assert (frames["intensity"] == -120).all()


@pytest.mark.parametrize("level", [1e-4, 0.2])
def test_hiss_is_not_speech(level):
    frames = detect(np.random.default_rng(0).normal(0, level, 160000), 16000)
    assert (features(frames) > 0.5).any(1).mean() < 0.02


def test_intensity_is_dbfs():
    tone = 0.3 + 0.5 * np.sin(2 * np.pi * 1000 * np.arange(8000) / 16000)
    np.testing.assert_allclose(detect(tone, 16000, columns="intensity")["intensity"], -9.03, atol=0.01)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda samples: np.rint(samples / np.abs(samples).max() * 328).astype(np.int16),
        lambda samples: samples + 0.2,
        lambda samples: np.clip(samples, -0.25, 0.25),
        lambda samples: samples + 0.02 * np.sin(2 * np.pi * 50 * np.arange(len(samples)) / 16000),
    ],
    ids=["at -40 dBFS", "DC offset", "clipped", "mains hum"],
)
def test_ordinary_faults_change_little(spoil):
    changed = features(detect(spoil(speech()), 16000))
    assert np.abs(changed - features(whole())).mean() < 0.025


@pytest.mark.parametrize("rate", [8000, 44100])
def test_times_stay_true_at_other_rates(rate):
    def error(shift):
        return np.abs(np.roll(whole(rate)["vowel"], shift) - whole()["vowel"]).mean()

    assert error(0) < min(error(-1), error(1), 0.05)


def test_no_drift_over_minutes():
    repeats = features(detect(np.tile(speech(), 100), 16000, columns=FEATURES))
    np.testing.assert_allclose(repeats[250 * 98 : 250 * 99], repeats[250 * 10 : 250 * 11], atol=0.05)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Stream(16000, columns=["nasl"]), "did you mean 'nasal'"),
        (lambda: Stream(16000, "paper", ["next_velar"]), "no column 'next_velar'"),
        (lambda: Stream(16), "sample rate"),
        (lambda: Stream("16000"), "sample rate"),
        (lambda: Stream(16000, "best"), "no shipped model"),
        (lambda: detect(np.zeros(100)), "sample_rate"),
        (lambda: detect([0.0, float("nan")], 16000), "(?i)nan|finite"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(phonoscope.PhonoscopeError, match=message):
        call()


def test_a_finished_stream_takes_no_more():
    stream = Stream(16000)
    stream.push(speech())
    assert len(stream.finish()) == 5
    assert len(stream.finish()) == 0
    with pytest.raises(phonoscope.PhonoscopeError, match="finished"):
        stream.push(speech())


def test_frames_make_a_dictionary():
    assert list(dict(whole())) == list(whole().columns)
    with pytest.raises(KeyError, match="no column 'nope'"):
        whole()["nope"]
