import numpy as np
import pytest
import python_speech_features as reference

from phonoscope.formats.audio import read_speech
from phonoscope.front_end import bands
from phonoscope.front_end.filterbank import regular_starts
from phonoscope.front_end.mfcc import mfcc_with_deltas
from phonoscope.front_end.resampling import Resampler
from phonoscope.models import SAMPLE
from phonoscope.timing import frame_count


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


def test_band_powers_are_those_of_numpys_fft(speech):
    bank, starts = bands.filterbank(), regular_starts(9001, 37)
    frames = np.diff(speech.astype(float))[starts[:, None] - 1 + np.arange(bands.WINDOW_SAMPLES)]
    expected = np.abs(np.fft.rfft(frames * bank.window, 512)) ** 2 / 512 @ bank.weights.T
    np.testing.assert_allclose(bank.powers(speech, starts), expected, rtol=1e-3)


def test_a_frame_outside_the_samples_is_refused(speech):
    with pytest.raises(IndexError):
        bands.filterbank().powers(speech, np.array([len(speech) - 10]))


def test_live_inputs_ignore_level_and_dc_offset(speech):
    def inputs(samples):
        result = np.empty((frame_count(len(samples) - 1), bands.INPUTS), np.float32)
        bands.fill_inputs(samples, 1, bands.new_statistics(), result)
        return result

    np.testing.assert_allclose(
        inputs(speech * np.float32(0.02) + np.float32(0.01)), inputs(speech), atol=0.02
    )


@pytest.mark.parametrize("rate", [8000, 11025, 22050, 44100, 48000, 96000])
def test_resampling_keeps_time_and_holds_back_little(rate):
    def tone(count, rate):
        return np.sin(2 * np.pi * 997 * np.arange(count) / rate).astype(np.float32)

    resampler = Resampler(rate)
    live = np.concatenate([resampler.push(part) for part in np.array_split(tone(rate, rate), 70)])
    assert 16000 - len(live) <= 40
    whole = np.concatenate([live, resampler.finish()])
    np.testing.assert_allclose(whole[100:-100], tone(16000, 16000)[100:-100], atol=2e-3)
