"""A small head on a pretrained encoder that hears both directions, and the soft targets that it gives.

The head is too small to learn the labels' mistakes by heart, so it names the sound that was made where the
spelling names another, and says which others it resembles.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import keras
import numpy as np
import tensorflow as tf

from phonoscope.progress import track

from ...data.targets import Targets
from ...hardware import compute_dtype
from ...layers import apply, dense_layer
from .encodings import STEP_S, Encoding

COMPONENTS = 384
SUMMARY_SIZE = 64  # The leading components, which the network also learns to imitate.
_CONTEXT = np.array([-1, 0, 1])
_HIDDEN = 512
_BATCH = 2048
_MIN_STEPS, _MIN_BATCHES = 150, 16
_DROPOUT = 0.25


@dataclass(frozen=True)
class TeacherTargets:
    """A row for each of the encoder's frames in a store: principal components, or else the targets proper,
    which are the probabilities of the phone classes and then a summary of the encoding."""

    table: np.ndarray  # float16 [frames, any]
    times_s: np.ndarray  # [frames] in the store, rising.

    def positions(self, times_s: np.ndarray) -> np.ndarray:
        """Fractional rows of the table; -1 where the encoder didn't listen."""
        rows = np.clip(np.searchsorted(self.times_s, times_s, "right") - 1, 0, len(self.times_s) - 2)
        before_s, after_s = self.times_s[rows], self.times_s[rows + 1]
        heard = (before_s <= times_s) & (times_s < after_s) & (after_s - before_s < 1.5 * STEP_S)
        return np.where(heard, rows + (times_s - before_s) / np.maximum(after_s - before_s, 1e-9), -1)

    def phones_at(self, times_s: np.ndarray) -> np.ndarray:
        """[times, classes], with rows of zeros where the encoder didn't listen."""
        rows, later = np.divmod(self.positions(times_s), 1)
        before, after = (
            self.table[rows.astype(int) + each, :-SUMMARY_SIZE].astype(np.float32) for each in (0, 1)
        )
        return ((before + later[:, None] * (after - before)) * (rows >= 0)[:, None]).astype(np.float32)


def teacher_rows(targets: TeacherTargets | None, times_s: np.ndarray) -> np.ndarray:
    """[times, 2]: the row of the table before each time, or -1; and how far past that row it lies."""
    return np.stack(
        np.divmod(np.full(len(times_s), -1.0) if targets is None else targets.positions(times_s), 1), 1
    )


def look_up(table: tf.Variable, rows: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """The phones and the summary at `teacher_rows`, and a column that is 0 where there are none."""
    row, later = tf.cast(rows[:, 0], tf.int32), tf.cast(rows[:, 1:], tf.float32)
    before, after = (tf.cast(tf.gather(table, tf.maximum(row, 0) + step), tf.float32) for step in (0, 1))
    heard = tf.cast(row >= 0, tf.float32)[:, None]
    phones, summary = tf.split(heard * (before + later * (after - before)), [-1, SUMMARY_SIZE], 1)
    return phones, summary, heard


class Teacher:
    def __init__(self, encodings: Sequence[Encoding], targets: Targets, seed: int) -> None:
        self._mean, self._projection = _principal_components(encodings)
        self._targets, self._seed = targets, seed

    def components(self, encodings: Sequence[Encoding]) -> TeacherTargets:
        parts, times_s = [], []
        for encoding in track(encodings, "Reading the teacher's encodings"):
            parts.append(((encoding.read() - self._mean) @ self._projection).clip(-20, 20).astype(np.float16))
            times_s.append(encoding.first_s + STEP_S * np.arange(len(parts[-1])))
        # An utterance's last frame may reach just past the next one's first.
        return TeacherTargets(np.concatenate(parts), np.maximum.accumulate(np.concatenate(times_s)))

    def learn(self, components: TeacherTargets, kinds: np.ndarray, passes: float) -> None:
        """Starts afresh, from a kind of segment for each frame."""
        targets, seed = self._targets, self._seed
        keras.utils.set_random_seed(seed)
        hidden = dense_layer("teacher_hidden", len(_CONTEXT) * self._projection.shape[1], _HIDDEN, 1.0)
        output = dense_layer("teacher_output", _HIDDEN, targets.may_be.shape[1], 0.1)
        weights = hidden.trainable_variables + output.trainable_variables
        labelled = np.flatnonzero(targets.may_be.sum(1)[kinds])
        # On a small corpus, full batches would be enough passes to learn it by heart.
        batch = min(_BATCH, 1 + len(labelled) // _MIN_BATCHES)
        steps = max(_MIN_STEPS, int(passes * len(labelled) / batch))
        rate = keras.optimizers.schedules.CosineDecay(0.002, steps)
        optimiser = keras.optimizers.AdamW(rate, weight_decay=0.2)
        optimiser.build(weights)

        @tf.function(jit_compile=True)
        def probabilities(inputs: tf.Tensor, dropout: float = 0.0) -> tf.Tensor:
            active = tf.nn.relu(apply(hidden, tf.cast(inputs, compute_dtype())))
            if dropout:
                state = tf.stack([seed, tf.cast(optimiser.iterations, tf.int32)])
                active = tf.nn.experimental.stateless_dropout(active, dropout, state)
            return tf.nn.softmax(tf.cast(apply(output, active), tf.float32))

        @tf.function(jit_compile=True)
        def step(inputs: tf.Tensor, kind: tf.Tensor) -> None:
            with tf.GradientTape() as tape:
                found = probabilities.python_function(inputs, _DROPOUT)
                allowed = tf.reduce_sum(found * tf.gather(targets.may_be, kind), 1)
                # A floor under the likelihood keeps a label that is plainly wrong from pulling hard.
                loss = -tf.reduce_mean(tf.math.log(allowed + 1e-3) * tf.gather(targets.weight, kind))
            optimiser.apply(tape.gradient(loss, weights), weights)

        rng = np.random.default_rng(seed)
        for _ in track(range(steps), "Training the teacher's head"):
            rows = rng.choice(labelled, batch)
            step(_in_context(components.table, rows), kinds[rows])
        self._probabilities = probabilities

    def targets(self, components: TeacherTargets) -> TeacherTargets:
        table = components.table
        phones = [
            self._probabilities(_in_context(table, first + np.arange(_BATCH))).numpy().astype(np.float16)
            for first in range(0, len(table), _BATCH)
        ]
        summary = table[:, :SUMMARY_SIZE]
        summary = summary / summary[::10].std(dtype=np.float32).astype(np.float16)
        return replace(components, table=np.hstack([np.concatenate(phones)[: len(table)], summary]))


def _principal_components(encodings: Sequence[Encoding]) -> tuple[np.ndarray, np.ndarray]:
    sample = np.concatenate([each.read()[::3] for each in encodings[:: len(encodings) // 600 + 1]])
    # A few of an encoder's channels are hundreds of times as large as the rest.
    mean, spread = sample.mean(0), sample.std(0) + 1e-6
    variances, directions = np.linalg.eigh(np.cov((sample / spread).T, dtype=np.float32))
    count = np.clip(len(sample) // 10, SUMMARY_SIZE, COMPONENTS)  # Of little speech, the rest are noise.
    variances, directions = variances[::-1][:count].clip(1e-6), directions[:, ::-1][:, :count]
    # Half way to whitening, so that the weakest components stay the weakest.
    scales = variances**-0.25
    return mean, directions * scales / np.sqrt(np.mean(variances * scales**2)) / spread[:, None]


def _in_context(components: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return components.take(rows[:, None] + _CONTEXT, 0, mode="clip").reshape(len(rows), -1)
