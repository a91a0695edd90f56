"""How wrong a batch's answers are."""

import numpy as np
import tensorflow as tf

from phonoscope.manifest import BOUNDARY_HEAD, FEATURE_HEAD, PHONE_HEAD, VOWEL_HEAD, NetworkSpec
from phonoscope.phonology import FEATURES

from ..data.targets import Targets, one_hot
from ..hardware import compute_dtype
from ..layers import apply, binary_loss, categorical_loss, dense_layer
from .batches import Batch
from .network import Network
from .teacher.head import SUMMARY_SIZE, TeacherTargets, look_up

_FEATURE_WEIGHT = 0.6
_EARLY_PHONE_WEIGHT = 0.7
_BOUNDARY_WEIGHT = 1.5
_VOWEL_WEIGHT = 0.3
_SUMMARY_WEIGHT = 3.0
_TEACHER_SHARE = 0.6  # Of each target; the label has the rest.
# A stop's aspiration can't be heard until the look-ahead reaches its release, so its closure teaches little.
_BEFORE_RELEASE_WEIGHT = 0.15
_RELEASE_FRAMES = 4


class Loss:
    """Side heads name the phone at the early exit, and imitate the teacher's encoding at both.

    They only shape the shared layers, and are not exported.
    """

    def __init__(
        self,
        network: Network,
        spec: NetworkSpec,
        targets: Targets,
        teacher: TeacherTargets | None,
        dropout: float,
    ) -> None:
        self._network, self._spec, self._targets, self._dropout = network, spec, targets, dropout
        self._class_count = targets.may_be.shape[1]
        self._teacher = None if teacher is None else tf.Variable(teacher.table, trainable=False)
        width = network.exits[0].head.units
        self._sides = [
            dense_layer("side0", width, SUMMARY_SIZE + self._class_count, 1e-6),
            dense_layer("side1", width, SUMMARY_SIZE, 1e-6),
        ]
        self.layers = network.dense_layers + self._sides

    def __call__(self, batch: Batch, seed: tf.Tensor) -> tf.Tensor:
        network, spec, labels = self._network, self._spec, batch.labels
        heads = network.packed(tf.cast(batch.inputs, compute_dtype()), batch.age, self._dropout, seed)
        logits = tf.concat(
            [apply(each.answers, head) for each, head in zip(network.exits, heads, strict=True)], 1
        )
        early_side, late_side = map(apply, self._sides, heads)

        def aligned(rows: tf.Tensor, head: str) -> tf.Tensor:
            """Row `i` then answers for frame `i`."""
            delay = spec.heads[head].delay_frames
            return tf.pad(rows[delay:], [[0, delay], [0, 0]])

        def answers(head: str, side: tf.Tensor | None = None) -> tf.Tensor:
            return tf.cast(aligned(logits[:, spec.outputs(head)] if side is None else side, head), tf.float32)

        def total(head: str, losses: tf.Tensor) -> tf.Tensor:
            in_piece = aligned(batch.age[:, None], head)[:, 0] >= spec.heads[head].delay_frames
            return tf.reduce_mean(losses * labels.weight * tf.cast(in_piece, tf.float32))

        features, known, phones, summary, heard = self._truth(batch)

        def imitation(head: str, side: tf.Tensor) -> tf.Tensor:
            errors = answers(head, side[:, :SUMMARY_SIZE]) - summary
            return _SUMMARY_WEIGHT * tf.reduce_mean(heard * errors**2, 1)

        early = _FEATURE_WEIGHT * tf.reduce_sum(binary_loss(answers(FEATURE_HEAD), features, known), 1)
        early += _EARLY_PHONE_WEIGHT * categorical_loss(
            answers(FEATURE_HEAD, early_side[:, SUMMARY_SIZE:]), phones
        )
        late = categorical_loss(answers(PHONE_HEAD), phones)
        late += _BOUNDARY_WEIGHT * binary_loss(answers(BOUNDARY_HEAD)[:, 0], labels.boundary)
        vowel = FEATURES.index("vowel")
        now = _VOWEL_WEIGHT * binary_loss(answers(VOWEL_HEAD)[:, 0], features[:, vowel], known[:, vowel])
        return (
            total(FEATURE_HEAD, early + imitation(FEATURE_HEAD, early_side))
            + total(PHONE_HEAD, late + imitation(PHONE_HEAD, late_side))
            + total(VOWEL_HEAD, now)
        )

    def _truth(self, batch: Batch) -> tuple[tf.Tensor, ...]:
        """Features and how far they are known; phones; the teacher's summary and whether it has one."""
        targets, labels = self._targets, batch.labels

        def blended(table: np.ndarray) -> tf.Tensor:
            own = tf.gather(table, labels.kind)
            return own + labels.blend[:, None] * (tf.gather(table, labels.neighbour) - own)

        known = tf.gather(targets.known, labels.kind)
        features, phones = (
            known * blended(targets.features),
            blended(one_hot(targets.phone, self._class_count)),
        )
        summary = heard = tf.zeros((1, 1))
        if self._teacher is not None:
            taught, summary, heard = look_up(self._teacher, batch.teacher_rows)
            # Where the label leaves a choice of classes, the teacher makes it.
            allowed = tf.gather(targets.may_be, labels.kind)
            chosen = tf.math.divide_no_nan(
                allowed * taught, tf.reduce_sum(allowed * taught, 1, keepdims=True)
            )
            phones += tf.reduce_sum(phones * allowed, 1, keepdims=True) * chosen - (
                phones * allowed * tf.reduce_sum(chosen, 1, keepdims=True)
            )
            phones += _TEACHER_SHARE * (taught - heard * phones)
            share = _TEACHER_SHARE * targets.class_tells
            features += share * (taught @ targets.class_features - heard * features)
            known += share * heard * (1 - known)
        reach = self._spec.heads[FEATURE_HEAD].delay_frames + _RELEASE_FRAMES
        in_closure = tf.gather(targets.is_stop, labels.kind) & (labels.frames_left > reach)
        is_aspiration = np.arange(known.shape[1]) == FEATURES.index("aspirated")
        audible = tf.where(in_closure[:, None] & is_aspiration, _BEFORE_RELEASE_WEIGHT, 1.0)
        return features * audible, known * audible, phones, summary, heard
