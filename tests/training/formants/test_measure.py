import numpy as np
import pytest
import soundfile
from vowel_corpus import write_corpus

from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.formants.measure import measure_vowels, phonoscope_track, praat_track
from phonoscope.training.formants.vowels import read_phone_table, vowels_before_consonants


@pytest.fixture
def recordings(tmp_path):
    return read_corpus(write_corpus(tmp_path / "corpus", speakers=1, sentences=1))


@pytest.mark.parametrize("tracker", [praat_track, phonoscope_track])
def test_both_trackers_find_the_synthesised_formants(recordings, tracker):
    vowels = measure_vowels(recordings, vowels_before_consonants(read_phone_table(recordings)), tracker)
    medians = vowels.groupby("next")[["f1", "f2", "f3", "f3_20", "f3_80"]].median()
    np.testing.assert_allclose(medians.loc["ʈ"], [600, 1300, 2300, 2480, 2120], atol=70)
    np.testing.assert_allclose(medians.loc["t"], [600, 1300, 2650, 2620, 2680], atol=70)


def test_the_cache_follows_the_audio(recordings, tmp_path):
    (recording,) = recordings
    for _ in range(2):
        np.testing.assert_array_equal(praat_track(recording, tmp_path / "cache"), praat_track(recording))
    soundfile.write(recording.audio, np.zeros(100), 16_000)
    assert praat_track(recording, tmp_path / "cache").shape == (0, 4)


def test_digital_silence_has_no_formants(recordings):
    soundfile.write(recordings[0].audio, 0 * soundfile.read(recordings[0].audio)[0], 16_000)
    vowels = measure_vowels(recordings, vowels_before_consonants(read_phone_table(recordings)), praat_track)
    assert len(vowels) == 12 and vowels["f1"].isna().all()
