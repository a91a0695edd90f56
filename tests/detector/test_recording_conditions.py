"""Ordinary faults of a recording, through a file and the shipped model."""

import numpy as np
import pytest
import soundfile
from steady_vowels import VOWELS, vowel

import phonoscope
from phonoscope.formats.audio import read_speech
from phonoscope.models import SAMPLE
from phonoscope.phonology import FEATURES

SPEECH = read_speech(SAMPLE)
SPEECH = 0.5 * SPEECH / np.abs(SPEECH).max()
TIME = np.arange(len(SPEECH)) / 16000
HISS = np.random.default_rng(0).normal(0, 0.03, len(SPEECH))


@pytest.fixture
def features_of(tmp_path):
    def detect(samples, rate=16000):
        soundfile.write(tmp_path / "a.wav", samples, rate, "PCM_16")
        return phonoscope.detect(tmp_path / "a.wav", columns=FEATURES).table[:, 1:]

    return detect


def agreement(found, expected):
    """Of the frames and features that either calls present, the share on which they are near."""
    present = np.maximum(found, expected) > 0.5
    return (np.abs(found - expected)[present] < 0.3).mean()


@pytest.mark.parametrize(
    "changed",
    [SPEECH / 50, (4 * SPEECH).clip(-1, 1), SPEECH + 0.3, SPEECH + 0.02 * np.sin(2 * np.pi * 50 * TIME)],
    ids=["peak at -40 dBFS", "clipped", "offset", "mains hum"],
)
def test_a_poor_recording_gives_nearly_the_same_features(features_of, changed):
    assert agreement(features_of(changed), features_of(SPEECH)) > 0.85


def test_telephone_speech_stays_useful(features_of):
    narrow = np.fft.irfft(np.fft.rfft(SPEECH), len(SPEECH) // 2) / 2
    assert agreement(features_of(narrow, 8000), features_of(SPEECH)) > 0.7


@pytest.mark.parametrize("samples", [0 * HISS, HISS], ids=["digital silence", "hiss"])
def test_no_speech_gives_no_features_and_no_formants(features_of, samples):
    assert (features_of(samples).max(axis=1) < 0.5).mean() > 0.98
    assert np.isnan(phonoscope.detect(samples, 16000)["f1"]).mean() > 0.98


@pytest.mark.parametrize("name", ["rain", "city"])
def test_rain_and_traffic_are_not_speech(data, name):
    (path,) = data("noise").glob(f"{name}.*")
    assert (phonoscope.detect(path, columns=FEATURES).table[:, 1:].max(axis=1) < 0.5).mean() > 0.98


@pytest.mark.parametrize("bang_s", [0.002, 0.2])
def test_quiet_speech_after_a_bang_is_heard_as_without_it(features_of, bang_s):
    quiet = np.r_[np.zeros(8000), SPEECH / 16]
    banged = quiet.copy()
    banged[: round(bang_s * 16000)] = np.random.default_rng(0).uniform(-1, 1, round(bang_s * 16000))
    assert agreement(features_of(banged)[50:], features_of(quiet)[50:]) > 0.95


def test_a_held_s_stays_a_sibilant():
    frames = phonoscope.detect(SPEECH, 16000)
    middle = round(16000 * frames["time"][np.convolve(frames["sibilant"], np.ones(7), "same").argmax()])
    colour = SPEECH[middle - 256 : middle + 256] * np.hanning(512)
    held = np.convolve(HISS[:64000], colour)
    sibilant = phonoscope.detect(np.r_[HISS[:4000] / 100, 0.2 * held / held.std()], 16000)["sibilant"]
    assert (sibilant[40:-10] > 0.5).mean() > 0.95


@pytest.mark.parametrize("f0", [110, 300, 500, 800])
@pytest.mark.parametrize("quality", ["a", "e", "o"])
def test_a_held_vowel_stays_a_vowel_at_any_pitch(f0, quality):
    wavering = f0 * (1 + 0.01 * np.sin(2 * np.pi * 5 * np.arange(32000) / 16000))
    frames = phonoscope.detect(np.r_[np.zeros(4000), vowel(wavering, VOWELS[quality], 1.15, 2)], 16000)
    assert (frames["speech"][35:-5] > 0.5).mean() > 0.9


@pytest.mark.xfail(strict=True, reason="the shipped model takes 12% of it for speech")
def test_music_that_was_not_trained_on_is_not_speech(data):
    frames = phonoscope.detect(data("sounds") / "music" / "macroform-robot_dity.opus", columns="speech")
    assert (frames["speech"] > 0.5).mean() < 0.03


def test_nothing_drifts_in_a_long_recording(features_of):
    once = np.resize(SPEECH, 5 * 16000)
    at_44k = np.fft.irfft(np.fft.rfft(once), 5 * 44100) * 44100 / 16000
    features = features_of(np.tile(at_44k, 60), 44100)
    assert len(features) == 60 * 500 - 2
    assert np.abs(features[-998:-498] - features[2500:3000]).mean() < 0.002
