"""Fits the pitch and formant networks, and gives their weights under the names that the tracker reads."""

from collections.abc import Callable

import keras
import numpy as np
import tensorflow as tf

from phonoscope.progress import track
from phonoscope.voice import formants, pitch

from .examples import VoiceExamples

_BATCH = 1024
# In log odds a mark. In doubt the lower peak is F3: on real speech the network would rather often pass over
# the weak, low F3 of retroflexes and take F4.
_F3_LEANING = 0.1


def fit_pitch_network(examples: VoiceExamples, steps: int, seed: int) -> dict[str, np.ndarray]:
    layers = _fit(
        examples.cues,
        examples.is_pitch[:, None].astype(np.float32),
        [pitch.HIDDEN, pitch.HIDDEN, 1],
        tf.nn.sigmoid_cross_entropy_with_logits,
        steps,
        seed,
    )
    weights = {f"pitch_weights{index}": kernel for index, (kernel, _) in enumerate(layers)}
    return weights | {f"pitch_biases{index}": bias for index, (_, bias) in enumerate(layers)}


def fit_formant_network(examples: VoiceExamples, steps: int, seed: int) -> dict[str, np.ndarray]:
    lowest, highest = formants.MARK_OCTAVES[:, 0], formants.MARK_OCTAVES[:, -1]
    marks = np.clip((np.log2(examples.formants) - lowest) / (highest - lowest), 0, 1) * (formants.MARKS - 1)
    widths = [formants.WIDTH] * (formants.LAYERS - 1) + [3 * formants.MARKS]
    layers = _fit(examples.envelopes, marks.astype(np.float32), widths, _mark_loss, steps, seed)
    layers[-1][1][-formants.MARKS :] -= _F3_LEANING * np.arange(formants.MARKS)
    # The tracker has one routine for square layers.
    kernels = np.zeros((formants.LAYERS, formants.WIDTH, formants.WIDTH), np.float32)
    biases = np.zeros((formants.LAYERS, formants.WIDTH), np.float32)
    for index, (kernel, bias) in enumerate(layers):
        kernels[index, : len(kernel), : len(bias)] = kernel
        biases[index, : len(bias)] = bias
    return {"formant_weights": kernels, "formant_biases": biases}


def _mark_loss(marks: tf.Tensor, logits: tf.Tensor) -> tf.Tensor:
    """Cross-entropy against the two marks around each formant, shared so that their mean is the formant."""
    shares = tf.nn.relu(1 - tf.abs(marks[..., None] - tf.range(formants.MARKS, dtype=tf.float32)))
    return tf.nn.softmax_cross_entropy_with_logits(shares, tf.reshape(logits, (-1, 3, formants.MARKS)))


def _fit(
    inputs: np.ndarray,
    targets: np.ndarray,
    widths: list[int],
    loss: Callable[..., tf.Tensor],
    steps: int,
    seed: int,
) -> list[list[np.ndarray]]:
    """The kernel and bias of each layer of a rectified network."""
    keras.utils.set_random_seed(seed)
    hidden = [keras.layers.Dense(width, "relu") for width in widths[:-1]]
    model = keras.Sequential([keras.Input(inputs.shape[1:]), *hidden, keras.layers.Dense(widths[-1])])
    rate = keras.optimizers.schedules.PolynomialDecay(0.012, steps, 0)
    optimizer = keras.optimizers.Muon(rate, momentum=0.9, ns_steps=4, weight_decay=0.02)
    optimizer.build(model.trainable_variables)

    @tf.function
    def learn(batch: tf.Tensor, wanted: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            cost = tf.reduce_mean(loss(wanted, model(batch)))
        optimizer.apply(tape.gradient(cost, model.trainable_variables))

    rng = np.random.default_rng(seed)
    for _ in track(range(steps), "Training"):
        rows = rng.integers(len(inputs), size=_BATCH)
        learn(inputs[rows], targets[rows])
    return [layer.get_weights() for layer in model.layers]
