"""The study's classifiers, and their cross-validation."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from .folds import Folds
from .mixtures import SemiSupervisedMixture, UnsupervisedMixture

# A support vector machine's time grows with the square of this.
MAX_SVM_VOWELS = 4000

PAPER_MODELS: dict[str, BaseEstimator] = {
    "logistic regression": LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-5),
    "GDA": LinearDiscriminantAnalysis(),  # One Gaussian a class, with a shared covariance.
    "SVM, sigmoid": SVC(kernel="sigmoid"),
    "SVM, Gaussian": SVC(kernel="rbf"),
    "SVM, polynomial": SVC(kernel="poly"),
    "SVM, linear": SVC(kernel="linear"),
    "mixture, unsupervised": UnsupervisedMixture(),
    "mixture, semi-supervised": SemiSupervisedMixture(),
    "network": MLPClassifier((15,), activation="logistic", solver="lbfgs", alpha=0.1, max_iter=100),
}
# These weight each class equally, so that rare ones count without any vowel being thrown away.
WEIGHTED_MODELS: dict[str, BaseEstimator] = {
    "logistic regression": LogisticRegression(solver="newton-cholesky", class_weight="balanced"),
    "SVM, Gaussian": SVC(kernel="rbf", class_weight="balanced"),
    "boosted trees": HistGradientBoostingClassifier(
        learning_rate=0.15, max_iter=50, max_leaf_nodes=15, max_bins=63, class_weight="balanced"
    ),
}


@dataclass(frozen=True)
class Predictions:
    """Each vowel's class and, with two classes, its score for the second, from the fold that tested it."""

    classes: np.ndarray
    scores: np.ndarray | None
    train_accuracy: float


def fit_model(model: BaseEstimator, features: np.ndarray, truth: np.ndarray, seed: int) -> Pipeline:
    """A fitted copy. Scaling is part of it, and so learns nothing from a test fold."""
    model = clone(model)
    if "random_state" in model.get_params():
        model.set_params(random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # iterations are capped
        return make_pipeline(StandardScaler(), model).fit(features, truth)


def cross_validate(
    model: BaseEstimator, features: np.ndarray, truth: np.ndarray, folds: Folds, seed: int, undersample: bool
) -> Predictions:
    """With `undersample` each training fold is cut to equal classes. Test folds are always whole."""
    rng = np.random.default_rng(seed)
    names, truth = np.unique(truth, return_inverse=True)
    predicted, scores = np.empty_like(truth), np.empty(len(truth))
    train_accuracies = []
    for train, test in folds.splits:
        members = [rng.permutation(train[truth[train] == index]) for index in range(len(names))]
        if undersample:
            members = [rows[: min(map(len, members))] for rows in members]
        share = MAX_SVM_VOWELS / sum(map(len, members)) if isinstance(model, SVC) else 1
        train = np.concatenate([rows[: int(np.ceil(share * len(rows)))] for rows in members])
        fitted = fit_model(model, features[train], truth[train], seed)
        train_accuracies.append(fitted.score(features[train], truth[train]))
        if isinstance(model, SVC) and len(names) == 2:
            scores[test] = fitted.decision_function(features[test])
            predicted[test] = scores[test] > 0
        else:
            probabilities = fitted.predict_proba(features[test])
            predicted[test], scores[test] = probabilities.argmax(axis=1), probabilities[:, 1]
    return Predictions(
        names[predicted], scores if len(names) == 2 else None, float(np.mean(train_accuracies))
    )
