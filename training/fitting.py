"""The training loop, with checkpoints."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from phonoscope.errors import SettingsError
from phonoscope.files import atomic_write
from phonoscope.progress import progress_bar

from .hardware import compute_dtype

POOL_STEPS = 100  # Batches are made, and a checkpoint is written, this many steps at a time.


class Schedule(NamedTuple):
    steps: int
    learning_rate: float
    weight_decay: float


class QuickMuon(keras.optimizers.Muon):
    def zeropower_via_newtonschulz5(self, x: tf.Tensor, steps: int) -> tf.Tensor:
        """The update's direction needs little precision, and would otherwise take a third of the time."""
        scaled = tf.cast(x / (tf.norm(x) + 1e-12), compute_dtype())
        return tf.cast(super().zeropower_via_newtonschulz5(scaled, steps), tf.float32)


class _Rate(keras.optimizers.schedules.LearningRateSchedule):
    """A short rise, then a straight line down to zero."""

    def __init__(self, peak: float, steps: int) -> None:
        self._peak, self._steps = peak, steps

    def __call__(self, step: tf.Tensor) -> tf.Tensor:
        progress = (tf.cast(step, tf.float32) + 0.5) / self._steps
        return self._peak * tf.minimum(progress / 0.02, (1 - progress) / 0.98)


def fit(
    description: str,
    layers: Sequence[keras.layers.Dense],
    loss_of: Callable[[Any, tf.Tensor], tf.Tensor],
    batches: Callable[[np.random.Generator, int], Sequence],
    schedule: Schedule,
    seed: int,
    checkpoint: Path,
) -> None:
    """Continues from `checkpoint` if it is there, to the same weights as an unbroken run.

    `loss_of` takes a batch and a seed for dropout. Layers named `answers…` or `side…` are the last ones.
    """
    weights = [variable for layer in layers for variable in layer.trainable_variables]
    optimiser = QuickMuon(
        _Rate(schedule.learning_rate, schedule.steps),
        weight_decay=schedule.weight_decay,
        adam_weight_decay=0.01,
        adam_beta_2=0.99,
        exclude_layers=["answers", "side"],
        ns_steps=4,
    )
    optimiser.build(weights)
    variables = weights + optimiser.variables

    @tf.function(jit_compile=True)
    def step(batch: Any) -> tf.Tensor:
        with tf.GradientTape() as tape:
            loss = loss_of(batch, tf.stack([seed, tf.cast(optimiser.iterations, tf.int32)]))
        gradients = tape.gradient(loss, weights)
        optimiser.apply(tf.clip_by_global_norm(gradients, 3.0)[0], weights)
        return loss

    def pool(first_step: int) -> Sequence:
        return batches(
            np.random.default_rng([seed, first_step]), min(POOL_STEPS, schedule.steps - first_step)
        )

    if checkpoint.exists():
        with np.load(checkpoint) as saved:
            for variable, name in zip(variables, saved.files, strict=True):
                variable.assign(saved[name])
    done = int(optimiser.iterations)
    with progress_bar(description, schedule.steps, done) as advance, ThreadPoolExecutor(1) as maker:
        coming = maker.submit(pool, done) if done < schedule.steps else None
        while coming is not None:
            current = coming.result()
            done += len(current)
            coming = maker.submit(pool, done) if done < schedule.steps else None
            loss = float(np.mean([step(batch) for batch in current]))
            if not np.isfinite(loss):
                raise SettingsError(f"training diverged before step {done}; lower `learning_rate`")
            with atomic_write(checkpoint, "wb") as file:
                np.savez(file, *(variable.numpy() for variable in variables))
            advance(len(current), note=f"loss {loss:.3f}")
