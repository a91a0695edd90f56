import numpy as np
import pytest

from phonoscope.front_end.mfcc import mfcc_with_deltas
from phonoscope.training.paper.fitting import (
    LabelledWindows,
    descend,
    fit_network,
    score,
    split_for_validation,
)
from phonoscope.training.paper.method import NetworkSettings, WindowSettings
from phonoscope.training.paper.network import Network
from phonoscope.training.paper.windows import POSITION
from phonoscope.training.scoring.metrics import aoc_percent


def noise_examples(window, seed=0):
    """Every frame of three recordings in two shards, with their windows made the plain way."""
    rng = np.random.default_rng(seed)
    one, two, three = (mfcc_with_deltas(rng.normal(0, 0.1, size)) for size in (16_000, 2_000, 12_000))
    positions, plain = [], []
    for shard, first, frames in (0, 0, one), (0, len(one), two), (1, 0, three):
        padded = np.pad(frames, ((window.frames // 2, window.frames), (0, 0))).reshape(-1, 3, 13)
        for row in range(len(frames)):
            positions.append((shard, first + row, first, first + len(frames)))
            plain.append(padded[row : row + window.frames, : window.deltas + 1, : window.cepstra].ravel())
    order = rng.permutation(len(plain))
    plain = np.array(plain)[order]
    truth = rng.random(len(plain)) < 0.5
    return LabelledWindows(
        [np.vstack([one, two]), three], np.array(positions, POSITION)[order], truth, order // 4
    ), plain


@pytest.mark.parametrize("window", [WindowSettings(), WindowSettings(7, 5, 1), WindowSettings(1, 13, 0)])
def test_compact_windows_multiply_like_plain_ones(window):
    examples, plain = noise_examples(window)
    windows = examples.windows(window)
    rng = np.random.default_rng(0)
    weights, errors = (rng.standard_normal((size, 3), np.float32) for size in plain.shape[::-1])
    np.testing.assert_allclose(windows.times(weights), plain[windows.order] @ weights, atol=2e-3)
    np.testing.assert_allclose(windows.transposed_times(errors), plain[windows.order].T @ errors, atol=2e-3)


@pytest.mark.parametrize(
    ("activation", "optimizer", "rate"),
    [("softplus", "adadelta", 0.6), ("tanh", "adam", 0.003), ("relu", "sgd", 0.05)],
)
def test_training_steps_match_keras(activation, optimizer, rate):
    import keras

    window = WindowSettings()
    examples, plain = noise_examples(window)
    rng = np.random.default_rng(0)
    network = Network.untrained(plain.mean(axis=0), plain.std(axis=0), (12, 9), activation, rng)
    layers = [keras.layers.Dense(12, activation), keras.layers.Dense(9, activation), keras.layers.Dense(1)]
    model = keras.Sequential([keras.Input((1560,)), *layers])
    model.set_weights([part for layer in zip(network.kernels, network.biases, strict=True) for part in layer])
    optimizer_settings = {"class_name": optimizer, "config": {"learning_rate": rate}}
    loss = keras.losses.BinaryCrossentropy(from_logits=True)
    model.compile(keras.optimizers.get(optimizer_settings), loss, run_eagerly=True)
    scaled = (plain - plain.mean(axis=0)) / plain.std(axis=0)
    before = model(scaled).numpy()[:, 0]

    settings = NetworkSettings(dropout=0, optimizer=optimizer, learning_rate=rate, max_steps=6)
    for _ in descend(network, [(examples.windows(window), examples.truth)], settings, rng):
        model.train_on_batch(scaled, examples.truth)
    after = model(scaled).numpy()[:, 0]
    assert np.abs(after - before).max() > 0.1
    np.testing.assert_allclose(score([network], examples, window)[0], after, atol=2e-3)


def test_gradients_under_dropout_average_to_those_without():
    window = WindowSettings(3, 4, 0)
    examples, plain = noise_examples(window)
    rng = np.random.default_rng(0)
    network = Network.untrained(plain.mean(axis=0), plain.std(axis=0), (6,), "softplus", rng)
    network.kernels[1] *= 0.05  # small logits, in which the errors are nearly linear
    batch = examples.windows(window), np.ones(len(plain), bool)
    dropped = np.array([network.gradients(*batch, 0.4, rng)[1] for _ in range(100)])
    np.testing.assert_allclose(dropped.mean(axis=0), network.gradients(*batch, 0, rng)[1], rtol=0.04)
    assert dropped.std(axis=0).min() > 0.005


def test_scaling_is_that_of_the_training_examples():
    window = WindowSettings()
    examples, plain = noise_examples(window)
    settings = NetworkSettings(hidden_units=(4,), batch_size=50, max_steps=1)
    network = fit_network(examples, window, settings, np.random.default_rng(3)).network
    training, validation = split_for_validation(examples, 0.1, np.random.default_rng(3))
    trained_on = plain[np.isin(examples.positions, training.positions)]
    np.testing.assert_allclose(network.mean, trained_on.mean(axis=0), atol=1e-3)
    np.testing.assert_allclose(network.deviation, trained_on.std(axis=0), rtol=1e-3)
    assert len(np.intersect1d(training.passages, validation.passages)) <= 1


def test_training_goes_on_while_there_is_something_to_learn():
    window = WindowSettings(3, 13, 0)
    random, plain = noise_examples(window)
    learnable = LabelledWindows(
        random.shards, random.positions, plain[:, 15] > np.median(plain[:, 15]), random.passages
    )
    settings = NetworkSettings(
        hidden_units=(16,), validation_share=0.3, optimizer="adam", learning_rate=0.005
    )
    idle, busy = (
        fit_network(each, window, settings, np.random.default_rng(0)) for each in (random, learnable)
    )
    assert idle.steps < busy.steps < settings.max_steps
    assert aoc_percent(learnable.truth, score([busy.network], learnable, window)[0]) < 15
