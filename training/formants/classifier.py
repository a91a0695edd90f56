"""The classifier behind `formant_retroflex`: chosen by cross-validation, calibrated, exported to ONNX."""

import copy
from collections.abc import Sequence

import numpy as np
from onnx import TensorProto, helper
from onnx.utils import Extractor
from scipy.special import logit
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline

from phonoscope.bundle import open_session
from phonoscope.errors import BundleError
from phonoscope.inference.vowel_summary import INPUT_NAME, OUTPUT_NAME, SUMMARY_SIZE

from ..corpora.corpus import Recording
from ..scoring.metrics import aoc_percent
from .folds import make_folds, retroflex_or_dental
from .models import fit_model
from .partial_vowels import read_partial_vowels

# All are smooth, so rounding can't flip a result, and cheap enough to run on every frame.
CANDIDATES = {
    "logistic regression": MLPClassifier((), alpha=0.1),
    "network of 16 units": MLPClassifier((16,), "tanh", alpha=0.3),
    "network of 64 units": MLPClassifier((64,), "tanh", alpha=1.0),
    "network of 64 units, more regularised": MLPClassifier((64,), "tanh", alpha=3.0),
    "network of 32 and 16 units": MLPClassifier((32, 16), "tanh", alpha=1.0),
}
SELECTION_FOLDS = 3
BATCH_FRAMES = 512
STEPS = 1500
MAX_EPOCHS = 100
EXPORT_TOLERANCE = 1e-4
ONNX_OPSET = 17


def fit_formant_classifier(
    recordings: Sequence[Recording], seed: int
) -> tuple[bytes, dict[str, str | float]]:
    """The ONNX model for `FormantRetroflex`, and its description. Too few vowels raise CorpusError."""
    vowels, summaries, vowel_of_frame = read_partial_vowels(recordings, np.random.default_rng(seed))
    classes = retroflex_or_dental(vowels)
    folds = make_folds(vowels, classes, seed, SELECTION_FOLDS)
    truth = (classes == "retroflex")[vowel_of_frame]

    held_out = {name: np.empty(len(truth)) for name in CANDIDATES}
    for split in folds.splits:
        train, test = (np.isin(vowel_of_frame, side) for side in split)
        for name, network in CANDIDATES.items():
            held_out[name][test] = _log_odds(
                _fit(network, summaries[train], truth[train], seed), summaries[test]
            )
    calibrations = {name: LogisticRegression().fit(held_out[name][:, None], truth) for name in CANDIDATES}
    losses = {
        name: log_loss(truth, calibrations[name].predict_proba(held_out[name][:, None]))
        for name in CANDIDATES
    }
    best = min(losses, key=losses.__getitem__)

    pipeline = _fit(CANDIDATES[best], summaries, truth, seed)
    model = _export(pipeline, calibrations[best])
    expected = calibrations[best].predict_proba(_log_odds(pipeline, summaries)[:, None])[:, 1]
    (exported,) = open_session(model).run([OUTPUT_NAME], {INPUT_NAME: summaries})
    difference = float(np.abs(exported[:, 0] - expected).max())
    if not difference <= EXPORT_TOLERANCE:
        raise BundleError(f"the exported formant classifier is {difference:.2g} from scikit-learn's")
    return model, {
        "classifier": best,
        "languages": " ".join(sorted(vowels["language"].unique())),
        "vowels": len(vowels),
        "retroflex_share": round(float(truth.mean()), 4),
        "folds": folds.description,
        "frame_aoc_percent": round(aoc_percent(truth, held_out[best]), 2),
        "frame_log_loss": round(float(losses[best]), 4),
        "onnx_difference": difference,
    }


def _fit(network: MLPClassifier, summaries: np.ndarray, truth: np.ndarray, seed: int) -> Pipeline:
    epochs = min(MAX_EPOCHS, max(1, round(STEPS * BATCH_FRAMES / len(truth))))
    network = clone(network).set_params(
        batch_size=min(BATCH_FRAMES, len(truth)), learning_rate_init=0.005, max_iter=epochs
    )
    return fit_model(network, summaries.astype(float), truth, seed)


def _log_odds(pipeline: Pipeline, summaries: np.ndarray) -> np.ndarray:
    return logit(pipeline.predict_proba(summaries.astype(float))[:, 1].clip(1e-15, 1 - 1e-15))


def _export(pipeline: Pipeline, calibration: LogisticRegression) -> bytes:
    """Scaling and calibration go into the layers: on a live call a node costs more than its arithmetic."""
    scaler, network = pipeline[0], copy.deepcopy(pipeline[1])
    network.coefs_[0] /= scaler.scale_[:, None]
    network.intercepts_[0] -= scaler.mean_ @ network.coefs_[0]
    network.coefs_[-1] *= calibration.coef_[0]
    network.intercepts_[-1] = network.intercepts_[-1] * calibration.coef_[0] + calibration.intercept_
    model = to_onnx(
        network,
        name="formant_retroflex",
        initial_types=[(INPUT_NAME, FloatTensorType([None, SUMMARY_SIZE]))],
        options={"zipmap": False},
        target_opset=ONNX_OPSET,
    )
    # What follows the sigmoid only picks a label.
    (sigmoid,) = (node for node in model.graph.node if node.op_type == "Sigmoid")
    sigmoid.output[0] = OUTPUT_NAME
    model.graph.output.append(helper.make_tensor_value_info(OUTPUT_NAME, TensorProto.FLOAT, [None, 1]))
    return Extractor(model).extract_model([INPUT_NAME], [OUTPUT_NAME]).SerializeToString()
