"""From stored speech to the calibrated, exported and checked networks for features and phones."""

from pathlib import Path

import keras
import numpy as np

from phonoscope.bundle import FLOAT_SUFFIX, INT8_SUFFIX, Bundle
from phonoscope.manifest import (
    BOUNDARY_HEAD,
    FEATURE_HEAD,
    PHONE_HEAD,
    VOWEL_HEAD,
    FrontEnd,
    Head,
    NetworkSpec,
)
from phonoscope.timing import HOP_S

from ..data.material import Material
from ..export.conversion import check_against_keras
from ..export.int8 import check_int8
from ..export.trained import NETWORK, Trained
from ..fitting import Schedule, fit
from .adaptation import copy_weights
from .batches import Batch, draw_batches
from .calibrate import calibrate
from .export import run_in_chunks, to_int8, to_onnx
from .loss import Loss
from .network import Network
from .settings import LiveSettings
from .teacher.head import TeacherTargets

PHONE_NETWORK = "phones"
DELAY_FRAMES = 5
DEFAULT_PASSES = 30
DEFAULT_STEPS = 300, 40_000  # At least, and at most.
_CHECKED_FRAMES = 40_000


def train_live(
    material: Material,
    teacher: TeacherTargets | None,
    settings: LiveSettings,
    base: Bundle | None,
    checkpoint: Path,
) -> Trained:
    features, phones, seed = material.features, material.phones, material.seed
    early = {FEATURE_HEAD: Head(len(features), DELAY_FRAMES), VOWEL_HEAD: Head(1, 0)}
    late = {
        BOUNDARY_HEAD: Head(1, settings.phone_delay_frames),
        PHONE_HEAD: Head(len(phones), settings.phone_delay_frames),
    }
    front_end = FrontEnd(material.front_end.name)  # type: ignore[arg-type]
    specs = {NETWORK: NetworkSpec(front_end, early), PHONE_NETWORK: NetworkSpec(front_end, early | late)}

    keras.utils.set_random_seed(seed)
    network = Network(settings, material.front_end.input_count, (len(features) + 1, 1 + len(phones)))
    if base is not None:
        copy_weights(base, network)
    augmenter = material.augmenter(settings.augmentation)
    loss = Loss(network, specs[PHONE_NETWORK], material.targets, teacher, settings.dropout)
    passes = DEFAULT_PASSES * material.store.duration_s / HOP_S / settings.batch_frames
    steps = settings.steps or int(np.clip(passes, *DEFAULT_STEPS))

    def batches(rng: np.random.Generator, count: int) -> list[Batch]:
        return draw_batches(augmenter, teacher, rng, count, settings.batch_frames)

    schedule = Schedule(steps, settings.learning_rate, settings.weight_decay)
    fit("Training the features", loss.layers, loss, batches, schedule, seed, checkpoint)

    speech = material.calibration_speech()
    shares = calibrate(network, specs[PHONE_NETWORK], speech, material.calibration_targets)
    checked = speech.rows[:_CHECKED_FRAMES]
    (typical,) = draw_batches(
        augmenter, None, np.random.default_rng(seed), 1, min(_CHECKED_FRAMES, 100 * steps)
    )
    files, differences = {}, {}
    for exits, (name, spec) in enumerate(specs.items(), 1):
        expected = network.logits(checked)[:, : spec.output_count]
        model = files[name + FLOAT_SUFFIX] = to_onnx(network, exits)
        differences["onnx_greatest"] = check_against_keras(
            run_in_chunks(model, checked, spec.output_count), expected
        )
        if settings.int8:
            model = files[name + INT8_SUFFIX] = to_int8(network, exits, typical.inputs)
            found, own = run_in_chunks(model, checked, spec.output_count), spec.outputs(FEATURE_HEAD)
            differences["int8_mean"] = check_int8(found[:, own], expected[:, own])
    fields = {
        "features": features,
        "phones": phones,
        "phone_shares": tuple(shares.astype(float).round(6).tolist()),
    }
    return Trained(specs, files, fields, differences)
