import numpy as np
import pandas as pd
import pytest
from vowel_corpus import write_corpus

from phonoscope.bundle import load_bundle
from phonoscope.errors import CorpusError
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.forecast.scores import Baseline, score_classes, score_pairs
from phonoscope.training.formants.measure import measure_vowels, praat_track
from phonoscope.training.formants.vowels import read_phone_table, vowels_before_consonants


def test_empty_columns_count_against_a_pair():
    vowels = pd.DataFrame({"retroflex": [1.0, 0.0] * 200, "speaker": "", "sentence": ""})
    perfect = 0.1 + 0.3 * vowels["retroflex"].to_numpy()
    assert score_pairs(vowels, perfect, prior=0.2).balanced_accuracy.value == 1
    half = score_pairs(vowels, np.where(np.arange(400) < 200, perfect, np.nan), prior=0.2)
    assert half.aoc.value == 12.5
    assert half.balanced_accuracy.value == pytest.approx(0.75, abs=0.05)
    assert score_pairs(vowels, np.full(400, np.nan), prior=0.2).aoc.value == 50


def test_an_empty_forecast_is_wrong_and_a_class_that_hardly_occurs_is_left_out():
    truth = pd.Series(["dental"] * 60 + ["velar"] * 40 + ["retroflex"] * 3)
    chances = pd.get_dummies(truth, dtype=float) + 0.1
    assert score_classes(truth, chances) == (100, 0, 1, 0.6, 0)
    chances[:10] = np.nan
    assert score_classes(truth, chances)[2:] == (0.9, 0.6, 0.1)


def test_the_baseline_learns_from_the_training_side_alone(tmp_path):
    write_corpus(tmp_path, "xx", speakers=2, consonants="ʈt" * 13)
    unseen = read_corpus(tmp_path)
    with pytest.raises(CorpusError, match="the corpus that the bundle trained on"):
        Baseline.on_training_side(unseen, load_bundle("live"), praat_track)
    write_corpus(tmp_path, "kn", speakers=2, seed=1)
    baseline = Baseline.on_training_side(read_corpus(tmp_path), load_bundle("live"), praat_track)
    assert set(baseline.vowels["language"]) == {"kn"}
    vowels = measure_vowels(unseen, vowels_before_consonants(read_phone_table(unseen)), praat_track)
    assert score_pairs(vowels, baseline.chances(vowels, "retroflex")[1.0].to_numpy(), 0.5).aoc.value < 5
