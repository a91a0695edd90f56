import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier

from phonoscope.training.formants.folds import make_folds
from phonoscope.training.formants.models import PAPER_MODELS, cross_validate


def test_a_model_that_memorises_scores_chance_on_random_labels():
    rng = np.random.default_rng(0)
    sentence = np.repeat(np.arange(300), 2)
    features, truth = rng.normal(size=(300, 3))[sentence], rng.choice(["dental", "retroflex"], 300)[sentence]
    folds = make_folds(pd.DataFrame({"speaker": "", "sentence": sentence}), truth, seed=0)
    predictions = cross_validate(KNeighborsClassifier(1), features, truth, folds, 0, undersample=False)
    assert predictions.train_accuracy == 1
    assert 0.4 < np.mean(predictions.classes == truth) < 0.6


def test_equal_classes_stop_a_model_from_always_naming_the_commoner():
    rng = np.random.default_rng(0)
    truth = np.where(rng.random(1000) < 0.1, "retroflex", "dental")
    features = rng.normal(size=(1000, 1)) + 0.5 * (truth == "retroflex")[:, None]
    folds = make_folds(pd.DataFrame({"speaker": np.arange(1000) % 5, "sentence": ""}), truth, seed=0)
    natural, equal = (
        np.mean(cross_validate(PAPER_MODELS["GDA"], features, truth, folds, 0, each).classes == "retroflex")
        for each in (False, True)
    )
    assert natural < 0.01 and 0.3 < equal < 0.5
