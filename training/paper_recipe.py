"""The paper's networks, gated, calibrated, exported and checked."""

from pathlib import Path

import numpy as np
import tensorflow as tf

from phonoscope.bundle import NETWORK, open_session
from phonoscope.front_end.mfcc import COEFFICIENTS, mfcc_with_deltas
from phonoscope.inference.paper_network import (
    DELAY_FRAMES,
    FRAMES_AFTER,
    FRAMES_BEFORE,
    INPUT,
    OUTPUT,
    WINDOW_FRAMES,
    windows_of,
)
from phonoscope.inference.steps import lookahead_s
from phonoscope.manifest import FrontEnd
from phonoscope.phonology import FEATURES
from phonoscope.timing import FRAME_SAMPLES
from phonoscope.training.calibration import feature_truth, fit_features
from phonoscope.training.config import TrainingConfig
from phonoscope.training.corpora.corpus import Recording
from phonoscope.training.onnx_export import check_against_keras, convert
from phonoscope.training.paper import PAPER_HEADS, fit_paper_networks
from phonoscope.training.targets import make_targets
from phonoscope.training.trained import Trained
from phonoscope.training.utterances import Store

COLUMNS = tuple(feature for feature in FEATURES if feature in PAPER_HEADS)
_CHECKED_UTTERANCES = 10


def train_paper(
    recordings: list[Recording], calibration: Store, config: TrainingConfig, checkpoints: Path
) -> Trained:
    model = fit_paper_networks(recordings, config.paper, config.seed, checkpoints)
    signature = [tf.TensorSpec((None, WINDOW_FRAMES, COEFFICIENTS), name=INPUT)]
    uncalibrated = tf.function(lambda windows: _gated(model(windows)), signature, autograph=False)

    def windows(index: int) -> np.ndarray:
        coefficients = mfcc_with_deltas(calibration.read(calibration.utterances[index]))
        return windows_of(np.pad(coefficients, ((FRAMES_BEFORE, FRAMES_AFTER), (0, 0))))

    logits = [uncalibrated(windows(index)).numpy() for index in range(len(calibration.utterances))]
    kinds = [
        utterance.kinds[utterance.frame_segments(len(rows))]
        for utterance, rows in zip(calibration.utterances, logits, strict=True)
    ]
    targets = make_targets(calibration.counts, COLUMNS, {}, (), config.doubtful)
    slopes, offsets = np.array(
        fit_features(np.concatenate(logits), feature_truth(np.concatenate(kinds), targets)), np.float32
    )

    exported = convert(lambda windows: {OUTPUT: _gated(model(windows)) * slopes + offsets}, signature)
    checked = np.concatenate([windows(index) for index in range(min(len(logits), _CHECKED_UTTERANCES))])
    (found,) = open_session(exported.SerializeToString()).run([OUTPUT], {INPUT: checked})
    difference = check_against_keras(found, np.concatenate(logits[:_CHECKED_UTTERANCES]) * slopes + offsets)
    fields = {
        "front_end": FrontEnd("mfcc-39"),
        "features": COLUMNS,
        "delay_frames": DELAY_FRAMES,
        "lookahead_ms": 1000 * lookahead_s(DELAY_FRAMES, FRAME_SAMPLES),
    }
    return Trained({NETWORK: exported}, fields, {"onnx_greatest": difference})


def _gated(logits: tf.Tensor) -> tf.Tensor:
    """Each network only knows its own class of phones, so it counts as far as the frame is in that class."""
    head = dict(zip(PAPER_HEADS, tf.unstack(tf.sigmoid(logits), axis=1), strict=True))
    vowel = head["speech"] * head["vowel"]
    # Not `speech - vowel`, whose rounding error the logarithm below would magnify.
    consonant = head["speech"] * tf.sigmoid(-logits[:, PAPER_HEADS.index("vowel")])
    columns = {
        "speech": head["speech"],
        "vowel": vowel,
        "close": vowel * head["close"],
        "front": vowel * head["front"],
        "voiced": vowel + consonant * head["voiced"],
        "high_specified": head["speech"] * head["high_specified"],
        **{name: consonant * head[name] for name in ("retroflex", "delayed_release", "anterior")},
    }
    probabilities = tf.stack([columns[name] for name in COLUMNS], 1)
    # ONNX Runtime's sigmoid is good to about 1e-7, so the floor must lie well above that.
    return tf.math.log(probabilities + 1e-4) - tf.math.log(1.001 - probabilities)
