import numpy as np
import pytest
from sklearn import metrics

from phonoscope.training.formants.scores import score_decisions


@pytest.mark.parametrize("names", [["dental", "retroflex"], ["dental", "labial", "velar"]])
def test_scores_are_scikit_learns(names):
    rng = np.random.default_rng(0)
    truth = rng.choice([*names, "dental"], 400)
    predicted = np.where(rng.random(400) < 0.5, truth, rng.choice(names, 400))
    confusion, scores = score_decisions(truth, predicted, np.arange(400) // 4)
    options = {"average": "binary", "pos_label": "retroflex"} if len(names) == 2 else {"average": "macro"}
    assert [score.value for score in scores.values()] == pytest.approx(
        [
            metrics.accuracy_score(truth, predicted),
            metrics.balanced_accuracy_score(truth, predicted),
            *metrics.precision_recall_fscore_support(truth, predicted, **options)[:3],
        ]
    )
    np.testing.assert_array_equal(confusion, metrics.confusion_matrix(truth, predicted))


def test_intervals_are_as_wide_as_the_groups_warrant():
    truth = np.tile(["a", "b"], 1000)
    speaker = np.arange(2000) // 40
    predicted = np.where(speaker % 2, truth, "c")  # Every other speaker is all wrong.
    for groups, count in (np.arange(2000), 2000), (speaker, 50):
        value, low, high = score_decisions(truth, predicted, groups)[1]["accuracy"]
        assert value == 0.5
        assert high - low == pytest.approx(2 * 1.96 * np.sqrt(0.25 / count), rel=0.2)
