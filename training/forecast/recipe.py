"""From stored speech to a calibrated, exported and checked forecast network."""

from dataclasses import replace
from pathlib import Path

import keras
import numpy as np

from phonoscope.bundle import FLOAT_SUFFIX, INT8_SUFFIX, Bundle, open_session
from phonoscope.errors import BundleError
from phonoscope.front_end import movements
from phonoscope.inference.forecast_logits import INPUT
from phonoscope.inference.live_network import run_network
from phonoscope.manifest import FORECAST_HEAD, FORECAST_SIZE, VOWEL_HEAD, FrontEnd, Head, NetworkSpec
from phonoscope.timing import HOP_S

from ..data.material import Material
from ..export.conversion import check_against_keras, read_weights
from ..export.int8 import check_int8
from ..export.trained import Trained
from ..fitting import Schedule, fit
from ..live.settings import LiveSettings
from ..live.teacher.head import TeacherTargets
from .batches import Batches, windows_at
from .calibrate import VOWEL_GATE, calibrate, event_rules
from .export import to_int8, to_onnx
from .loss import Loss
from .network import Network
from .settings import ForecastSettings

FORECAST_NETWORK = "forecast"
DEFAULT_PASSES = 8  # Over the corpus's frames, of which about a quarter are drawn.
DEFAULT_STEPS = 50, 40_000  # At least, and at most.
_AT_ONCE_FRAMES = 8192


def train_forecast(
    material: Material,
    teacher: TeacherTargets | None,
    settings: ForecastSettings,
    live: LiveSettings,
    gating: Bundle,
    base: Bundle | None,
    checkpoint: Path,
) -> Trained:
    """`gating` is the bundle whose vowels it will run on. It learns without them, so it trains apart."""
    vowel = _vowel_logits(gating, material)
    material = replace(material, front_end=movements.FRONT_END)
    keras.utils.set_random_seed(material.seed)
    network = Network(settings)
    if base is not None:
        _copy_weights(base, network)
    augmenter, loss = (
        material.augmenter(settings.augmentation),
        Loss(network, material, teacher, settings.dropout),
    )
    passes = DEFAULT_PASSES * material.store.duration_s / HOP_S / settings.batch_frames
    steps = settings.steps or int(np.clip(passes, *DEFAULT_STEPS))

    def batches(rng: np.random.Generator, count: int, size: int = settings.batch_frames) -> Batches:
        return Batches(augmenter, material.targets, teacher, rng, count, size)

    schedule = Schedule(steps, settings.learning_rate, settings.weight_decay)
    fit("Training the forecast", loss.layers, loss, batches, schedule, material.seed, checkpoint)

    speech, targets = material.calibration_speech(), material.calibration_targets
    gated = np.flatnonzero(vowel > VOWEL_GATE)

    def logits() -> np.ndarray:
        parts = np.array_split(gated, len(gated) // _AT_ONCE_FRAMES + 1)
        return np.concatenate([network(windows_at(speech.rows, frames)) for frames in parts])

    calibrate(network, logits(), speech.take(gated).labels, targets)
    rules = event_rules(vowel, logits(), speech.labels, targets, live.forecast_precision)
    typical = batches(np.random.default_rng(material.seed), 1, min(_AT_ONCE_FRAMES, 20 * steps))[0].windows
    files = {FORECAST_NETWORK + FLOAT_SUFFIX: to_onnx(network)}
    if live.int8:
        files[FORECAST_NETWORK + INT8_SUFFIX] = to_int8(network, typical)
    for model, check in zip(files.values(), (check_against_keras, check_int8), strict=False):
        check(
            open_session(model.SerializeToString()).run(None, {INPUT: typical})[0], network(typical).numpy()
        )
    spec = NetworkSpec(FrontEnd("movements-64"), {FORECAST_HEAD: Head(FORECAST_SIZE, 0)})
    return Trained({FORECAST_NETWORK: spec}, files, {"forecast": rules})


def _vowel_logits(bundle: Bundle, material: Material) -> np.ndarray:
    """[frames] of the calibration speech, which has the same frames through any front end."""
    name = bundle.manifest.network_with([VOWEL_HEAD])
    if name is None:
        raise BundleError("a version 1 bundle can only be adapted as a whole, without --only")
    spec = bundle.manifest.networks[name]
    logits = run_network(bundle.session(name), material.calibration_speech().rows, spec.output_count)
    return logits[:, spec.outputs(VOWEL_HEAD).start].copy()


def _copy_weights(base: Bundle, network: Network) -> None:
    try:
        for layer, weights in zip(network.dense_layers, read_weights(base, FORECAST_NETWORK), strict=True):
            layer.set_weights(weights)
    except ValueError:
        raise BundleError(f"{base.folder}: its forecast network doesn't fit its manifest") from None
