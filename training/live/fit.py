"""The training loop, with checkpoints."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from phonoscope.columns import FORECAST_PLACES
from phonoscope.errors import SettingsError
from phonoscope.files import atomic_write
from phonoscope.progress import progress_bar

from ..data.targets import Targets
from ..hardware import compute_dtype
from .batches import Batch, Batches
from .loss import batch_loss
from .network import Network, apply
from .settings import LiveSettings
from .teacher.head import SUMMARY_SIZE

POOL_STEPS = 100  # Batches are made, and a checkpoint is written, this many steps at a time.


class QuickMuon(keras.optimizers.Muon):
    def zeropower_via_newtonschulz5(self, x: tf.Tensor, steps: int) -> tf.Tensor:
        """The update's direction needs little precision, and would otherwise take a third of the time."""
        scaled = tf.cast(x / (tf.norm(x) + 1e-12), compute_dtype())
        return tf.cast(super().zeropower_via_newtonschulz5(scaled, steps), tf.float32)


class _Schedule(keras.optimizers.schedules.LearningRateSchedule):
    """A short rise, then a straight line down to zero."""

    def __init__(self, peak: float, steps: int) -> None:
        self._peak, self._steps = peak, steps

    def __call__(self, step: tf.Tensor) -> tf.Tensor:
        progress = (tf.cast(step, tf.float32) + 0.5) / self._steps
        return self._peak * tf.minimum(progress / 0.02, (1 - progress) / 0.98)


def fit(
    network: Network,
    batches: Batches,
    targets: Targets,
    kind_counts: np.ndarray,
    settings: LiveSettings,
    seed: int,
    checkpoint: Path,
) -> None:
    """Continues from `checkpoint` if it is there, to the same weights as an unbroken run."""
    side = keras.layers.Dense(
        2 * targets.may_be.shape[1] + SUMMARY_SIZE, kernel_initializer="zeros", name="side"
    )
    side.build((None, network.head.units))
    weights = network.trainable_variables + side.trainable_variables
    optimiser = QuickMuon(
        _Schedule(settings.learning_rate, settings.steps),
        weight_decay=settings.weight_decay,
        adam_weight_decay=0.01,
        adam_beta_2=0.99,
        exclude_layers=["answers", "side"],
        ns_steps=4,
    )
    optimiser.build(weights)
    variables = weights + optimiser.variables
    place_weights = _place_weights(targets, kind_counts)
    dtype = compute_dtype()

    @tf.function(jit_compile=True)
    def step(batch: Batch) -> tf.Tensor:
        dropout_seed = tf.stack([seed, tf.cast(optimiser.iterations, tf.int32)])
        with tf.GradientTape() as tape:
            head = network.packed(batch.inputs, batch.age, settings.dropout, dropout_seed, dtype)
            logits, side_logits = (
                tf.cast(apply(layer, head), tf.float32) for layer in (network.answers, side)
            )
            loss = batch_loss(logits, side_logits, batch, targets, place_weights)
        optimiser.apply(tf.clip_by_global_norm(tape.gradient(loss, weights), 3.0)[0], weights)
        return loss

    def pool(first_step: int) -> list[Batch]:
        steps = min(POOL_STEPS, settings.steps - first_step)
        return batches.pool(np.random.default_rng([seed, first_step]), steps, settings.batch_frames)

    if checkpoint.exists():
        with np.load(checkpoint) as saved:
            for variable, name in zip(variables, saved.files, strict=True):
                variable.assign(saved[name])
    done = int(optimiser.iterations)
    with progress_bar("Training", settings.steps, done) as advance, ThreadPoolExecutor(1) as maker:
        coming = maker.submit(pool, done) if done < settings.steps else None
        while coming is not None:
            current = coming.result()
            done += len(current)
            coming = maker.submit(pool, done) if done < settings.steps else None
            loss = float(np.mean([step(batch) for batch in current]))
            if not np.isfinite(loss):
                raise SettingsError(f"training diverged before step {done}; lower `learning_rate`")
            with atomic_write(checkpoint, "wb") as file:
                np.savez(file, *(variable.numpy() for variable in variables))
            advance(len(current), note=f"loss {loss:.3f}")


def _place_weights(targets: Targets, kind_counts: np.ndarray) -> np.ndarray:
    """Rare places count for more. Calibration takes the resulting bias out again."""
    counts = np.array(
        [kind_counts[targets.place == place].sum() + 1 for place in range(len(FORECAST_PLACES))]
    )
    return np.minimum(np.sqrt(counts.mean() / counts) * 1.15, 4).astype(np.float32)
