import numpy as np
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.mixture import GaussianMixture

from phonoscope.training.formants.mixtures import SemiSupervisedMixture, UnsupervisedMixture


def blobs(distance):
    rng = np.random.default_rng(0)
    truth = (rng.random(1500) < 0.3).astype(int)
    return rng.normal(size=(1500, 3)) * (1 + 0.5 * truth[:, None]) + distance * truth[:, None], truth


def test_with_every_label_the_mixture_is_quadratic_discriminant_analysis():
    features, truth = blobs(1)
    np.testing.assert_allclose(
        SemiSupervisedMixture(labelled_share=1).fit(features, truth).predict_proba(features),
        QuadraticDiscriminantAnalysis().fit(features, truth).predict_proba(features),
        atol=0.005,
    )


def test_with_weightless_labels_the_mixture_is_the_unsupervised_one():
    features, truth = blobs(2)
    mixture = SemiSupervisedMixture(labelled_weight=1e-9).fit(features, truth)
    reference = GaussianMixture(2, tol=1e-9, max_iter=500, means_init=[[0] * 3, [2] * 3], random_state=0)
    reference.fit(features[~mixture.labelled_])
    assert mixture.labelled_.sum() == 300
    np.testing.assert_allclose(mixture.predict_proba(features), reference.predict_proba(features), atol=0.005)


@pytest.mark.parametrize("names", [["a", "b"], ["b", "a"]])
def test_the_unsupervised_components_are_named_by_the_training_labels(names):
    features, truth = blobs(5)
    truth = np.array(names)[truth]
    assert UnsupervisedMixture().fit(features, truth).score(features, truth) > 0.99
