"""Second opinions on the labels, from a small head on a pretrained encoder that hears both directions.

The head is too small to learn the labels' mistakes by heart, so it names the sound that was made where the
spelling names another, and says which others it resembles.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import keras
import numpy as np
import tensorflow as tf

from phonoscope.progress import track

from ...data.targets import Targets
from ...data.utterances import Utterance
from ...hardware import compute_dtype
from ..network import apply, dense_layer
from .encodings import STEP_S, Encoding

COMPONENTS = 320
SUMMARY_SIZE = 64  # The leading components, which the network also learns to imitate.
_CONTEXT = np.array([-1, 0, 1])
_HIDDEN = 384
_BATCH = 1024
_MIN_STEPS = 150
_DROPOUT = 0.25

# By an utterance's first sample: its first row, its number of rows, and the time of the first.
Spans = dict[int, tuple[int, int, float]]


@dataclass(frozen=True)
class Opinions:
    """For each frame of the encoder: probabilities of the phone classes, then a summary of its encoding."""

    table: np.ndarray  # float16 [frames, classes + SUMMARY_SIZE]
    spans: Spans

    def positions(self, utterance: Utterance, times_s: np.ndarray) -> np.ndarray:
        """Fractional rows of the table; -1 where the teacher didn't listen."""
        first, count, first_s = self.spans[utterance.first_sample]
        rows = (times_s - first_s) / STEP_S
        return np.where((rows >= 0) & (rows < count - 1), first + rows, -1)

    def at(self, positions: np.ndarray) -> np.ndarray:
        """Rows of zeros for -1."""
        rows = positions.astype(np.int64)
        later = (positions - rows).astype(np.float32)[:, None]
        before, after = self.table[rows].astype(np.float32), self.table[rows + 1].astype(np.float32)
        return (before + later * (after - before)) * (positions >= 0)[:, None]


@dataclass(frozen=True)
class Hearing:
    """The principal components of some utterances' encodings, end to end."""

    components: np.ndarray  # float16 [frames, COMPONENTS]
    spans: Spans

    def times_s(self, utterance: Utterance) -> np.ndarray:
        _, count, first_s = self.spans[utterance.first_sample]
        return first_s + STEP_S * np.arange(count)


class Teacher:
    def __init__(self, encodings: Sequence[Encoding], targets: Targets, seed: int) -> None:
        self._mean, self._projection = _principal_components(encodings)
        self._targets, self._seed = targets, seed

    def hear(self, utterances: Sequence[Utterance], encodings: Sequence[Encoding]) -> Hearing:
        spans, parts, first = {}, [], 0
        for utterance, encoding in zip(utterances, track(encodings, "Reading the teacher"), strict=True):
            parts.append(((encoding.read() - self._mean) @ self._projection).astype(np.float16))
            spans[utterance.first_sample] = first, len(parts[-1]), encoding.first_s
            first += len(parts[-1])
        return Hearing(np.concatenate(parts), spans)

    def learn(self, hearing: Hearing, kinds: np.ndarray, passes: float) -> None:
        """Starts afresh, from a kind of segment for each frame."""
        self._head = _fit_head(hearing.components, kinds, self._targets, passes, self._seed)

    def opinions(self, hearing: Hearing) -> Opinions:
        components = hearing.components
        batches = np.array_split(np.arange(len(components)), len(components) // (8 * _BATCH) + 1)
        phones = [
            tf.nn.softmax(self._head(_in_context(components, rows), 0.0)).numpy().astype(np.float16)
            for rows in batches
        ]
        summary = components[:, :SUMMARY_SIZE]
        summary = summary / summary[::10].std(dtype=np.float32).astype(np.float16)
        return Opinions(np.hstack([np.concatenate(phones), summary]), hearing.spans)


def _principal_components(encodings: Sequence[Encoding]) -> tuple[np.ndarray, np.ndarray]:
    sample = np.concatenate([each.read()[::2] for each in encodings[:: len(encodings) // 600 + 1]])
    variances, directions = np.linalg.eigh(np.cov(sample.T, dtype=np.float32))
    variances, directions = variances[::-1][:COMPONENTS], directions[:, ::-1][:, :COMPONENTS]
    # Half way to whitening, so that the weakest components stay the weakest.
    scales = (variances + 1e-6) ** -0.25
    return sample.mean(0), directions * scales / np.sqrt(np.mean(variances * scales**2))


def _in_context(components: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return components.take(rows[:, None] + _CONTEXT, 0, mode="clip").reshape(len(rows), -1)


def _fit_head(
    components: np.ndarray, kinds: np.ndarray, targets: Targets, passes: float, seed: int
) -> Callable:
    hidden = dense_layer("teacher_hidden", len(_CONTEXT) * COMPONENTS, _HIDDEN, 1.0)
    output = dense_layer("teacher_output", _HIDDEN, targets.may_be.shape[1], 0.1)
    weights = hidden.trainable_variables + output.trainable_variables
    labelled = np.flatnonzero(targets.may_be.sum(1)[kinds])
    steps = max(_MIN_STEPS, int(passes * len(labelled) / _BATCH) + 20)
    optimiser = keras.optimizers.AdamW(keras.optimizers.schedules.CosineDecay(0.002, steps), weight_decay=0.2)
    optimiser.build(weights)

    def head(inputs: tf.Tensor, dropout: float) -> tf.Tensor:
        active = tf.nn.relu(apply(hidden, tf.cast(inputs, compute_dtype())))
        if dropout:
            state = tf.stack([seed, tf.cast(optimiser.iterations, tf.int32)])
            active = tf.nn.experimental.stateless_dropout(active, dropout, state)
        return tf.cast(apply(output, active), tf.float32)

    @tf.function(jit_compile=True)
    def step(inputs: tf.Tensor, kind: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            allowed = tf.reduce_sum(
                tf.nn.softmax(head(inputs, _DROPOUT)) * tf.gather(targets.may_be, kind), 1
            )
            # A floor under the likelihood keeps a label that is plainly wrong from pulling hard.
            loss = -tf.reduce_mean(tf.math.log(allowed + 1e-3) * tf.gather(targets.weight, kind))
        optimiser.apply(tape.gradient(loss, weights), weights)

    rng = np.random.default_rng(seed)
    for _ in track(range(steps), "Training the teacher's head"):
        rows = rng.choice(labelled, _BATCH)
        step(_in_context(components, rows), kinds[rows])
    return head
