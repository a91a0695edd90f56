import numpy as np
import pandas as pd
import pytest

from phonoscope.errors import CorpusError
from phonoscope.training.formants.folds import make_folds

TRUTH = np.tile(["dental", "retroflex"], 300)


@pytest.mark.parametrize(
    ("speakers", "sentences", "apart", "words"),
    [
        (10, 300, ["speaker", "sentence"], "5 folds by speaker; a test fold's sentences are left out"),
        (2, 1, ["speaker"], "2 folds by speaker; no sentences"),
        (10, 3, ["speaker"], "the speakers say the same sentences"),
        (1, 50, ["sentence"], "5 folds by sentence; there is one speaker"),
        (1, 1, [], "5 folds by vowel"),
    ],
)
def test_folds_keep_apart_what_they_can_and_say_so(speakers, sentences, apart, words):
    rng = np.random.default_rng(0)
    vowels = pd.DataFrame({"speaker": rng.choice(speakers, 600), "sentence": rng.choice(sentences, 600)})
    folds = make_folds(vowels, TRUTH, seed=0)
    assert words in folds.description
    assert sorted(np.concatenate([test for _, test in folds.splits])) == list(range(600))
    for train, test in folds.splits:
        assert not set(train) & set(test)
        for column in apart:
            assert not set(vowels[column][train]) & set(vowels[column][test])


def test_a_class_from_one_speaker_is_refused():
    speakers = np.where(TRUTH == "retroflex", 0, np.arange(600) % 7)
    with pytest.raises(CorpusError, match=r"0 retroflex vowels to train on.*300 there are"):
        make_folds(pd.DataFrame({"speaker": speakers, "sentence": ""}), TRUTH, seed=0)
