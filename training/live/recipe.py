"""From stored speech to a calibrated, exported and checked `live` network."""

from collections.abc import Sequence
from pathlib import Path

import keras
import msgspec
import numpy as np
from scipy.special import expit, softmax

from phonoscope.bundle import FLOAT_SUFFIX, INT8_SUFFIX, Bundle
from phonoscope.errors import BundleError, CorpusError
from phonoscope.manifest import (
    BOUNDARY_HEAD,
    FEATURE_HEAD,
    FORECAST_HEAD,
    FORECAST_SIZE,
    PHONE_HEAD,
    FrontEnd,
    Head,
    NetworkSpec,
)
from phonoscope.phonology import FEATURES
from phonoscope.timing import HOP_S

from ..data import acoustics
from ..data.goals import Goals
from ..data.targets import UNKNOWN, common_phones, make_targets
from ..data.utterances import Store
from ..export.conversion import check_against_keras
from ..export.trained import NETWORK, Trained
from .adaptation import copy_weights
from .batches import DELAY_FRAMES, Batches
from .calibrate import HeldOutSpeech, calibrate, forecast_threshold
from .examples import Examples
from .export import run_in_chunks, to_onnx
from .fit import fit
from .network import Network
from .quantise import quantise
from .settings import LiveSettings
from .teacher.teaching import prepare_lessons

DEFAULT_PASSES = 30
DEFAULT_STEPS = 300, 40_000  # At least, and at most.
MAX_INT8_MEAN_DIFFERENCE = 0.01
_SCALING_FRAMES = 40_000


def train_live(
    store: Store,
    calibration: Store,
    noises: Sequence[Path],
    goals: Goals,
    settings: LiveSettings,
    checkpoints: Path,
    cache: Path,
    base: Bundle | None,
) -> Trained:
    contrasts = goals.defined_contrasts()
    if settings.steps == 0:
        frames = sum(each.bounds_s[-1] for each in store.utterances) / HOP_S
        steps = np.clip(DEFAULT_PASSES * frames // settings.batch_frames, *DEFAULT_STEPS)
        settings = msgspec.structs.replace(settings, steps=int(steps))
    features = (*FEATURES, *contrasts)
    phones = common_phones(store.counts) if base is None else base.manifest.phones
    targets = make_targets(store.counts, features, contrasts, phones, goals.doubtful)
    for name in goals.contrasts:
        inherited = base is not None and name in base.manifest.features
        if not inherited and not targets.features[:, features.index(name)].any():
            raise CorpusError(f"no phone in the recordings to train on is on the positive side of {name!r}")

    keras.utils.set_random_seed(goals.seed)
    heads = {
        FEATURE_HEAD: Head(len(features), DELAY_FRAMES),
        FORECAST_HEAD: Head(FORECAST_SIZE, 0),
        BOUNDARY_HEAD: Head(1, DELAY_FRAMES),
        PHONE_HEAD: Head(len(phones), DELAY_FRAMES),
    }
    spec = NetworkSpec(FrontEnd("bands-64"), heads)
    output_count = spec.output_count
    network = Network(settings.channels, settings.dilations, settings.head_channels, output_count)
    if base is not None:
        copy_weights(base, network)
    noise_bank = acoustics.Noises(noises, goals.seed, min(acoustics.SYNTHETIC_NOISES, settings.steps))
    opinions, as_given = None, calibration if settings.realign else None
    if settings.teacher is not None:
        store, calibration, opinions = prepare_lessons(
            store,
            calibration,
            targets,
            phones,
            model=settings.teacher,
            realign=settings.realign,
            cache=cache,
            seed=goals.seed,
        )
    examples = Examples(store, targets, noise_bank, settings.augmentation, opinions)
    batches = Batches(examples, store.utterances, targets, settings.augmentation.noise_alone)
    kind_counts = np.array([0] * (UNKNOWN + 1) + list(store.counts.values()))
    fit(network, batches, targets, kind_counts, settings, goals.seed, checkpoints / "network.npz")

    speech = HeldOutSpeech.of(calibration)
    held_out_targets = make_targets(calibration.counts, features, contrasts, phones, goals.doubtful)
    calibrate(network, speech, held_out_targets, as_given)
    expected = speech.logits(network)
    files = {NETWORK + FLOAT_SUFFIX: to_onnx(network)}
    logits = run_in_chunks(files[NETWORK + FLOAT_SUFFIX], speech.inputs, output_count)
    differences = {"onnx_greatest": check_against_keras(logits, expected)}
    if settings.int8:
        (typical,) = batches.pool(np.random.default_rng(goals.seed), 1, _SCALING_FRAMES)
        files[NETWORK + INT8_SUFFIX] = quantise(network, typical.inputs)
        logits = run_in_chunks(files[NETWORK + INT8_SUFFIX], speech.inputs, output_count)
        differences["int8_mean"] = float(np.abs(expit(logits) - expit(expected))[:, : len(features)].mean())
        if not differences["int8_mean"] <= MAX_INT8_MEAN_DIFFERENCE:
            raise BundleError("the 8-bit network is too far from Keras; set `int8: false` under `live`")

    shares = softmax(expected[:, spec.outputs(PHONE_HEAD)], 1).mean(0)
    fields = {
        "networks": {NETWORK: spec},
        "features": features,
        "phones": phones,
        "phone_shares": tuple(round(float(share), 6) for share in shares),
        "forecast_threshold": forecast_threshold(
            spec, logits, speech, held_out_targets, settings.forecast_precision
        ),
    }
    return Trained(files, fields, differences)
