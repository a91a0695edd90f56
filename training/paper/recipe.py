"""The paper's networks, gated, calibrated, exported and checked."""

from pathlib import Path

import numpy as np
import tensorflow as tf

from phonoscope.bundle import FLOAT_SUFFIX, open_session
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
from phonoscope.manifest import FEATURE_HEAD, FrontEnd, Head, NetworkSpec
from phonoscope.phonology import FEATURES

from ..corpora.corpus import Recording
from ..data.goals import Goals
from ..data.targets import make_targets
from ..data.utterances import Store
from ..export.calibration import feature_truth, fit_features
from ..export.conversion import check_against_keras, convert
from ..export.trained import NETWORK, Trained
from .heads import PAPER_HEADS, fit_paper_networks
from .method import PaperSettings

COLUMNS = tuple(feature for feature in FEATURES if feature in PAPER_HEADS)
_CHECKED_UTTERANCES = 10


def train_paper(
    recordings: list[Recording], calibration: Store, goals: Goals, settings: PaperSettings, checkpoints: Path
) -> Trained:
    model = fit_paper_networks(recordings, settings, goals.seed, checkpoints)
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
    targets = make_targets(calibration.counts, COLUMNS, (), goals)
    slopes, offsets = np.array(
        fit_features(np.concatenate(logits), feature_truth(np.concatenate(kinds), targets)), np.float32
    )

    exported = convert(lambda windows: {OUTPUT: _gated(model(windows)) * slopes + offsets}, signature)
    checked = np.concatenate([windows(index) for index in range(min(len(logits), _CHECKED_UTTERANCES))])
    (found,) = open_session(exported.SerializeToString()).run([OUTPUT], {INPUT: checked})
    difference = check_against_keras(found, np.concatenate(logits[:_CHECKED_UTTERANCES]) * slopes + offsets)
    spec = NetworkSpec(FrontEnd("mfcc-39"), {FEATURE_HEAD: Head(len(COLUMNS), DELAY_FRAMES)})
    return Trained(
        {NETWORK: spec},
        {NETWORK + FLOAT_SUFFIX: exported},
        {"features": COLUMNS},
        {"onnx_greatest": difference},
    )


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
