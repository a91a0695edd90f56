"""From stored speech to a calibrated, exported and checked `live` network."""

from collections.abc import Sequence
from pathlib import Path

import keras
import msgspec
import numpy as np
from scipy.special import expit, softmax

from phonoscope.bundle import INT8_NETWORK, NETWORK, Bundle
from phonoscope.errors import BundleError, CorpusError
from phonoscope.front_end import bands
from phonoscope.inference.steps import lookahead_s
from phonoscope.manifest import FrontEnd
from phonoscope.phonology import FEATURES
from phonoscope.timing import HOP_S
from phonoscope.training.config import TrainingConfig
from phonoscope.training.live import acoustics
from phonoscope.training.live.adaptation import copy_weights
from phonoscope.training.live.batches import DELAY_FRAMES, Batches
from phonoscope.training.live.calibrate import HeldOutSpeech, calibrate, forecast_threshold
from phonoscope.training.live.examples import Examples
from phonoscope.training.live.export import run_in_chunks, to_onnx
from phonoscope.training.live.fit import fit
from phonoscope.training.live.lessons import prepare_lessons
from phonoscope.training.live.loss import head_sizes
from phonoscope.training.live.network import Network
from phonoscope.training.live.quantise import quantise
from phonoscope.training.onnx_export import check_against_keras
from phonoscope.training.targets import UNKNOWN, common_phones, make_targets
from phonoscope.training.trained import Trained
from phonoscope.training.utterances import Store

DEFAULT_PASSES = 30
DEFAULT_STEPS = 300, 40_000  # At least, and at most.
MAX_INT8_MEAN_DIFFERENCE = 0.01
_SCALING_FRAMES = 40_000


def train_live(
    store: Store,
    calibration: Store,
    noises: Sequence[Path],
    config: TrainingConfig,
    checkpoints: Path,
    cache: Path,
    base: Bundle | None,
) -> Trained:
    settings, contrasts = config.live, config.defined_contrasts()
    if settings.steps == 0:
        frames = sum(each.bounds_s[-1] for each in store.utterances) / HOP_S
        steps = np.clip(DEFAULT_PASSES * frames // settings.batch_frames, *DEFAULT_STEPS)
        settings = msgspec.structs.replace(settings, steps=int(steps))
    features = (*FEATURES, *contrasts)
    phones = common_phones(store.counts) if base is None else base.manifest.phones
    targets = make_targets(store.counts, features, contrasts, phones, config.doubtful)
    for name in config.contrasts:
        inherited = base is not None and name in base.manifest.features
        if not inherited and not targets.features[:, features.index(name)].any():
            raise CorpusError(f"no phone in the recordings to train on is on the positive side of {name!r}")

    keras.utils.set_random_seed(config.seed)
    output_count = sum(head_sizes(len(features), len(phones)))
    network = Network(settings.channels, settings.dilations, settings.head_channels, output_count)
    if base is not None:
        copy_weights(base, network)
    noise_bank = acoustics.Noises(noises, config.seed, min(acoustics.SYNTHETIC_NOISES, settings.steps))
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
            seed=config.seed,
        )
    examples = Examples(store, targets, noise_bank, settings.augmentation, opinions)
    batches = Batches(examples, store.utterances, targets, settings.augmentation.noise_alone)
    kind_counts = np.array([0] * (UNKNOWN + 1) + list(store.counts.values()))
    fit(network, batches, targets, kind_counts, settings, config.seed, checkpoints / "network.npz")

    speech = HeldOutSpeech.of(calibration)
    held_out_targets = make_targets(calibration.counts, features, contrasts, phones, config.doubtful)
    calibrate(network, speech, held_out_targets, as_given)
    expected = speech.logits(network)
    networks = {NETWORK: to_onnx(network)}
    logits = run_in_chunks(networks[NETWORK], speech.inputs, output_count)
    differences = {"onnx_greatest": check_against_keras(logits, expected)}
    if settings.int8:
        (typical,) = batches.pool(np.random.default_rng(config.seed), 1, _SCALING_FRAMES)
        networks[INT8_NETWORK] = quantise(network, typical.inputs)
        logits = run_in_chunks(networks[INT8_NETWORK], speech.inputs, output_count)
        differences["int8_mean"] = float(np.abs(expit(logits) - expit(expected))[:, : len(features)].mean())
        if not differences["int8_mean"] <= MAX_INT8_MEAN_DIFFERENCE:
            raise BundleError("the 8-bit network is too far from Keras; set `int8: false` under `live`")

    shares = softmax(expected[:, -len(phones) :], 1).mean(0)
    fields = {
        "front_end": FrontEnd("bands-64"),
        "features": features,
        "delay_frames": DELAY_FRAMES,
        "lookahead_ms": 1000 * lookahead_s(DELAY_FRAMES, bands.WINDOW_SAMPLES),
        "phones": phones,
        "phone_shares": tuple(round(float(share), 6) for share in shares),
        "forecast_threshold": forecast_threshold(
            logits, speech, held_out_targets, settings.forecast_precision
        ),
    }
    return Trained(networks, fields, differences)
