"""How wrong a batch's forecasts are."""

import keras
import numpy as np
import tensorflow as tf

from phonoscope.columns import FORECAST_MANNERS, FORECAST_PLACES
from phonoscope.inference.forecast import CONSONANT, IN_VOWEL, MANNERS, PLACES
from phonoscope.phonology import parse_phone

from ..data.material import Material
from ..data.targets import one_hot
from ..hardware import compute_dtype
from ..layers import apply, binary_loss, categorical_loss, dense_layer
from ..live.teacher.head import SUMMARY_SIZE, TeacherTargets, look_up
from .batches import Batch
from .network import Network

_DROPOUT_PATTERNS = 32
_TEACHER_SHARE = 0.5
_SUMMARY_WEIGHT = 1.0
_MANNER_WEIGHT, _CONSONANT_WEIGHT, _IN_TIME_WEIGHT, _PHONE_WEIGHT = 0.5, 0.3, 0.4, 0.25


class Loss:
    """A side head names the next phone and imitates its encoding. It only shapes the shared layers."""

    def __init__(
        self, network: Network, material: Material, teacher: TeacherTargets | None, dropout: float
    ) -> None:
        self._network, self._dropout, targets = network, dropout, material.targets
        self._teacher = None if teacher is None else tf.Variable(teacher.table, trainable=False)
        phones = [parse_phone(name) for name in material.phones[1:]]
        # What each class of phone says of each head. The first is silence.
        self._places, self._manners = (
            np.array(
                [[0] * len(names)]
                + [
                    [getattr(phone, key) == name and phone.place in FORECAST_PLACES for name in names]
                    for phone in phones
                ],
                np.float32,
            )
            for key, names in (("place", FORECAST_PLACES), ("manner", FORECAST_MANNERS))
        )
        self._consonants = np.array([[0], *([not phone.is_vowel] for phone in phones)], np.float32)
        self._classes = one_hot(targets.phone, len(material.phones))
        counts = np.array([0, 0, *material.store.counts.values()]) @ self._classes @ self._places + 1
        # Rare places count for more. Calibration takes the resulting bias out again.
        self._place_weights = np.minimum(np.sqrt(counts.mean() / counts) * 1.15, 4).astype(np.float32)
        self._side = dense_layer("side", network.hidden[-1].units, SUMMARY_SIZE + len(material.phones), 1e-6)
        self.layers = [*network.dense_layers, self._side]

    def __call__(self, batch: Batch, seed: tf.Tensor) -> tf.Tensor:
        def run(layer: keras.layers.Dense, rows: tf.Tensor) -> tf.Tensor:
            if self._dropout and layer in self._network.hidden:
                # Random numbers are slow, so the rows share a few patterns.
                draws = tf.random.stateless_uniform((_DROPOUT_PATTERNS, rows.shape[1]), seed + layer.units)
                kept = tf.cast(tf.cast(draws >= self._dropout, tf.float32) / (1 - self._dropout), rows.dtype)
                rows *= tf.gather(kept, tf.range(rows.shape[0]) % _DROPOUT_PATTERNS)
            return tf.nn.relu(apply(layer, rows))

        hidden = self._network.activations(tf.cast(batch.windows, compute_dtype()), run)
        logits, side = (
            tf.cast(apply(layer, hidden), tf.float32) for layer in (self._network.answers, self._side)
        )
        phones = tf.gather(self._classes, batch.following)
        imitation = 0.0
        if self._teacher is not None:
            taught, summary, heard = look_up(self._teacher, batch.teacher_rows)
            phones += _TEACHER_SHARE * (taught - heard * phones)
            imitation = tf.reduce_mean(heard * (side[:, :SUMMARY_SIZE] - summary) ** 2, 1)
        follows = binary_loss(
            logits[:, CONSONANT], (phones @ self._consonants)[:, 0], tf.reduce_sum(phones, 1)
        )
        return tf.reduce_mean(
            categorical_loss(logits[:, PLACES], phones @ self._places * self._place_weights)
            + _MANNER_WEIGHT * categorical_loss(logits[:, MANNERS], phones @ self._manners)
            + _CONSONANT_WEIGHT * follows
            + _IN_TIME_WEIGHT * binary_loss(logits[:, IN_VOWEL], batch.in_time)
            + _PHONE_WEIGHT * categorical_loss(side[:, SUMMARY_SIZE:], phones)
            + _SUMMARY_WEIGHT * imitation
        )
