import numpy as np
import pandas as pd
import pytest
from vowel_corpus import write_corpus

from phonoscope.columns import FORECAST_PLACES
from phonoscope.errors import CorpusError
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.forecast.scores import (
    NETWORK,
    WHOLE_MEANS,
    score_classes,
    score_forecasts,
    score_pairs,
)


def test_empty_columns_count_against_the_score():
    vowels = pd.DataFrame({"retroflex": [1.0, 0.0] * 200, "speaker": "", "sentence": ""})
    perfect = 0.1 + 0.3 * vowels["retroflex"].to_numpy()
    assert score_pairs(vowels, perfect, prior=0.2).balanced_accuracy.value == 1
    half = score_pairs(vowels, np.where(np.arange(400) < 200, perfect, np.nan), prior=0.2)
    assert (half.empty, half.aoc.value, half.strict_aoc) == (200, 12.5, 37.5)
    assert half.balanced_accuracy.value == pytest.approx(0.75, abs=0.05)
    none = score_pairs(vowels, np.full(400, np.nan), prior=0.2)
    assert (none.aoc.value, none.strict_aoc) == (50, 50)


def test_place_is_decided_against_the_training_sides_priors():
    vowels = pd.DataFrame({"place": FORECAST_PLACES * 100, "speaker": "", "sentence": ""})
    columns = [f"next_{place}" for place in FORECAST_PLACES]
    prior = np.array([0.1, 0.6, 0.1, 0.1, 0.1])
    known = vowels.assign(**dict(zip(columns, prior, strict=True)))
    # Dental is always the likeliest, but the true class is the one that has gained on its prior.
    odds = prior * (1 + np.tile(np.eye(5), (100, 1)))
    vowels[columns] = odds / odds.sum(axis=1, keepdims=True)
    assert score_classes("place", vowels, known).balanced_accuracy.value == 1
    assert score_classes("place", vowels, known.assign(next_dental=0.1)).balanced_accuracy.value == 0.2
    vowels[columns] = np.nan
    nothing = score_classes("place", vowels, known)
    assert nothing.empty == 500 and nothing.balanced_accuracy.value == pytest.approx(0.2, abs=0.05)


def test_only_the_unseen_language_is_scored_and_the_baseline_learns_from_the_other(tmp_path):
    write_corpus(tmp_path, "xx", speakers=2, consonants="ʈt" * 13)
    with pytest.raises(CorpusError, match="the corpus that the bundle trained on"):
        score_forecasts(read_corpus(tmp_path), "live")
    write_corpus(tmp_path, "kn", speakers=2, seed=1)
    scores = score_forecasts(read_corpus(tmp_path), "live")
    assert list(scores) == ["xx", "all"]
    assert scores["xx"].counts == {"retroflex": 52, "dental": 52} and not scores["xx"].trained_on
    assert scores["xx"].pairs[WHOLE_MEANS].aoc.value < 5
    assert list(scores["xx"].curves[NETWORK]) == list(range(100, -1, -10))
    assert scores["xx"].curves[NETWORK][30] == scores["xx"].pairs[NETWORK].aoc.value
