import numpy as np
import pytest
import python_speech_features as reference

from phonoscope.formats.audio import read_speech
from phonoscope.front_end import bands, movements, quick_peak, slow_peak
from phonoscope.front_end.filterbank import regular_starts
from phonoscope.front_end.mfcc import mfcc_with_deltas
from phonoscope.front_end.resampling import Resampler
from phonoscope.models import SAMPLE
from phonoscope.timing import frame_count

FRONT_ENDS = [slow_peak.FRONT_END, quick_peak.FRONT_END, movements.FRONT_END]


@pytest.fixture(scope="module")
def speech():
    samples = read_speech(SAMPLE)
    return samples + np.random.default_rng(0).normal(0, 1e-3, len(samples)).astype(np.float32)


@pytest.mark.parametrize("frames", [1, 2, 5, 400])
def test_mfcc_is_that_of_python_speech_features(speech, frames):
    samples = speech[8000:][: 400 + 160 * (frames - 1)]
    cepstra = reference.mfcc(samples, winfunc=np.hamming)
    delta = reference.delta(cepstra, 2)
    expected = np.hstack([cepstra, delta, reference.delta(delta, 2)])
    np.testing.assert_allclose(mfcc_with_deltas(samples), expected, atol=2e-3)


@pytest.mark.parametrize("front_end", FRONT_ENDS, ids=lambda each: each.name)
def test_band_powers_are_those_of_numpys_fft(speech, front_end):
    bank, starts = bands.filterbank(front_end.window), regular_starts(9001, 37)
    frames = np.diff(speech.astype(float))[starts[:, None] - 1 + np.arange(len(bank.window))]
    expected = np.abs(np.fft.rfft(frames * bank.window, 512)) ** 2 / 512 @ bank.weights.T
    np.testing.assert_allclose(bank.powers(speech, starts), expected, rtol=1e-3)


def test_a_frame_outside_the_samples_is_refused(speech):
    with pytest.raises(IndexError):
        bands.filterbank(np.ones(360)).powers(speech, np.array([len(speech) - 10]))


def inputs(front_end, samples):
    result = np.empty((frame_count(len(samples) - 1), front_end.input_count), np.float32)
    front_end.fill_inputs(np.float32(samples), 1, front_end.new_statistics(), result)
    return result


@pytest.mark.parametrize("front_end", FRONT_ENDS, ids=lambda each: each.name)
def test_live_inputs_ignore_level_and_dc_offset(speech, front_end):
    np.testing.assert_allclose(inputs(front_end, speech * 0.02 + 0.01), inputs(front_end, speech), atol=0.02)


@pytest.mark.parametrize("bang_samples", [32, 3200])
def test_a_bang_is_forgotten_within_a_second(speech, bang_samples):
    quiet = np.r_[np.random.default_rng(1).normal(0, 1e-3, 32000), speech] * 0.03
    banged = quiet.copy()
    banged[16000 - bang_samples : 16000] = np.random.default_rng(0).uniform(-1, 1, bang_samples)
    changes = np.abs(inputs(quick_peak.FRONT_END, banged) - inputs(quick_peak.FRONT_END, quiet))
    assert changes[200:].mean() < 0.01


@pytest.mark.parametrize("rate", [8000, 11025, 22050, 44100, 48000, 96000])
def test_resampling_keeps_time_and_holds_back_little(rate):
    def tone(count, rate):
        return np.sin(2 * np.pi * 997 * np.arange(count) / rate).astype(np.float32)

    resampler = Resampler(rate)
    live = np.concatenate([resampler.push(part) for part in np.array_split(tone(rate, rate), 70)])
    assert 16000 - len(live) <= 40
    whole = np.concatenate([live, resampler.finish()])
    np.testing.assert_allclose(whole[100:-100], tone(16000, 16000)[100:-100], atol=2e-3)
