"""The paper's two Gaussian mixtures, as scikit-learn classifiers of two classes."""

from typing import Self

import numpy as np
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.mixture import GaussianMixture

MAX_ITERATIONS = 500
CONVERGED_PER_EXAMPLE = 1e-8
# Added to variances, as scikit-learn's mixture does, so that a component can't collapse.
VARIANCE_FLOOR = 1e-6


class UnsupervisedMixture(ClassifierMixin, BaseEstimator):
    """Two Gaussians fitted without labels. The training labels then only say which is which."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, features: np.ndarray, truth: np.ndarray) -> Self:
        self.classes_, index = np.unique(truth, return_inverse=True)
        self.mixture_ = GaussianMixture(2, max_iter=MAX_ITERATIONS, random_state=self.random_state)
        agreement = np.mean(self.mixture_.fit_predict(features) == index)
        self.order_ = [0, 1] if agreement >= 0.5 else [1, 0]
        return self

    def predict_proba(self, features: np.ndarray) -> np.ndarray:
        return self.mixture_.predict_proba(features)[:, self.order_]

    def predict(self, features: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(features).argmax(axis=1)]


class SemiSupervisedMixture(ClassifierMixin, BaseEstimator):
    """A Gaussian per class, by EM on l(unlabelled) + `labelled_weight` * l(labelled).

    All but `labelled_share` of each class's labels are hidden. scikit-learn has no such model.
    """

    def __init__(
        self, labelled_weight: float = 20, labelled_share: float = 0.2, random_state: int = 0
    ) -> None:
        self.labelled_weight = labelled_weight
        self.labelled_share = labelled_share
        self.random_state = random_state

    def fit(self, features: np.ndarray, truth: np.ndarray) -> Self:
        self.classes_, index = np.unique(truth, return_inverse=True)
        rng = np.random.default_rng(self.random_state)
        weights = np.zeros((len(features), len(self.classes_)))
        for component in range(len(self.classes_)):
            members = rng.permutation(np.flatnonzero(index == component))
            shown = max(features.shape[1] + 1, round(self.labelled_share * len(members)))
            weights[members[:shown], component] = self.labelled_weight
        self.labelled_ = weights.any(axis=1)
        hidden = ~self.labelled_

        previous = -np.inf
        for _ in range(MAX_ITERATIONS):
            self._maximise(features, weights)
            joint = self._log_joint(features)
            weights[hidden] = softmax(joint[hidden], axis=1)
            likelihood = logsumexp(joint[hidden], axis=1).sum() + (weights * joint)[self.labelled_].sum()
            if likelihood - previous < CONVERGED_PER_EXAMPLE * len(features):
                break
            previous = likelihood
        return self

    def predict_proba(self, features: np.ndarray) -> np.ndarray:
        return softmax(self._log_joint(features), axis=1)

    def predict(self, features: np.ndarray) -> np.ndarray:
        return self.classes_[self._log_joint(features).argmax(axis=1)]

    def _maximise(self, features: np.ndarray, weights: np.ndarray) -> None:
        self.priors_ = weights.sum(axis=0) / weights.sum()
        self.gaussians_ = [
            multivariate_normal(
                np.average(features, axis=0, weights=weight),
                np.cov(features.T, aweights=weight, ddof=0) + VARIANCE_FLOOR * np.eye(features.shape[1]),
            )
            for weight in weights.T
        ]

    def _log_joint(self, features: np.ndarray) -> np.ndarray:
        densities = [np.atleast_1d(gaussian.logpdf(features)) for gaussian in self.gaussians_]
        return np.column_stack(densities) + np.log(self.priors_)
