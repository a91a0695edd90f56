"""How wrong a batch's answers are."""

import numpy as np
import tensorflow as tf

from phonoscope.columns import FORECAST_MANNERS, FORECAST_PLACES

from ..data.targets import NOT_KNOWN, Targets
from .batches import Batch
from .examples import Labels

_FEATURE_WEIGHT = 0.45
_FORECAST_WEIGHT = 2.0
_SIDE_WEIGHT = 0.25
_TEACHER_SHARE = 0.6  # Of each target; the label has the rest.
_SUMMARY_WEIGHT = 4.0
# A vowel says most about the next consonant near its end.
_NEAR_FRAMES = 13


def head_sizes(feature_count: int, phone_count: int) -> list[int]:
    """The features; vowel now, consonant next, its place, its manner; the boundary; the phones."""
    return [feature_count, 1, 1, len(FORECAST_PLACES), len(FORECAST_MANNERS), 1, phone_count]


def batch_loss(
    logits: tf.Tensor, side_logits: tf.Tensor, batch: Batch, targets: Targets, place_weights: np.ndarray
) -> tf.Tensor:
    """`side_logits` name the newest frame's phone and the next one, and imitate the teacher's summary.

    They only shape the shared layers."""
    now, delayed = batch.now, batch.delayed
    phone_count = targets.may_be.shape[1]
    features, vowel, consonant, place, manner, boundary, phones = tf.split(
        logits, head_sizes(targets.features.shape[1], phone_count), 1
    )
    phones_now, phones_next, summary = tf.split(side_logits, [phone_count, phone_count, -1], 1)

    def blended(table: np.ndarray, labels: Labels) -> tf.Tensor:
        own = tf.gather(table, labels.kind)
        return own + labels.blend[:, None] * (tf.gather(table, labels.neighbour) - own)

    phone_table = _one_hot(targets.phone, phone_count)
    known = tf.gather(targets.known, delayed.kind)
    feature_truth, phone_truth = known * blended(targets.features, delayed), blended(phone_table, delayed)
    delayed_loss = _binary(boundary[:, 0], delayed.boundary)
    if batch.opinions.shape[1]:
        opinion, true_summary = tf.split(batch.opinions, [phone_count, -1], 1)
        listened = tf.reduce_sum(opinion, 1, keepdims=True)
        phone_truth += _TEACHER_SHARE * (opinion - listened * phone_truth)
        share = _TEACHER_SHARE * targets.class_tells
        feature_truth += share * (opinion @ targets.class_features - listened * feature_truth)
        known += share * listened * (1 - known)
        delayed_loss += _SUMMARY_WEIGHT * tf.reduce_mean(listened * (summary - true_summary) ** 2, 1)
    feature_loss = tf.reduce_sum(tf.nn.softplus(features) * known - features * feature_truth, 1)
    delayed_loss += _FEATURE_WEIGHT * feature_loss + _categorical(phones, phone_truth)

    vowel_table = _one_hot(targets.is_vowel, 2)
    now_loss = _SIDE_WEIGHT * _categorical(phones_now, blended(phone_table, now))
    now_loss += 0.5 * _two_way(vowel, blended(vowel_table, now))

    def following(table: np.ndarray) -> tf.Tensor:
        return tf.gather(table, now.following)

    forecast_loss = (
        _categorical(place, following(_one_hot(targets.place, place.shape[1]) * place_weights))
        + 0.5 * _categorical(manner, following(_one_hot(targets.manner, manner.shape[1])))
        + 0.5 * _two_way(consonant, following(_one_hot(targets.is_consonant, 2)))
        + _SIDE_WEIGHT * _categorical(phones_next, following(phone_table))
    )
    forecast_weight = tf.gather(vowel_table[:, 1], now.kind) * tf.where(
        now.frames_left < _NEAR_FRAMES, 1.0, 0.3
    )
    return tf.reduce_mean(
        delayed.weight * delayed_loss
        + now.weight * now_loss
        + _FORECAST_WEIGHT * forecast_weight * forecast_loss
    )


def _one_hot(classes: np.ndarray, count: int) -> np.ndarray:
    """A row of zeros, which costs no loss, where the class is not known."""
    return np.eye(count, dtype=np.float32)[classes] * (classes != NOT_KNOWN)[:, None]


def _binary(logits: tf.Tensor, truth: tf.Tensor) -> tf.Tensor:
    return tf.nn.softplus(logits) - logits * truth


def _two_way(logits: tf.Tensor, truth: tf.Tensor) -> tf.Tensor:
    return tf.nn.softplus(logits[:, 0]) * tf.reduce_sum(truth, 1) - logits[:, 0] * truth[:, 1]


def _categorical(logits: tf.Tensor, truth: tf.Tensor) -> tf.Tensor:
    return -tf.reduce_sum(tf.nn.log_softmax(logits) * truth, 1)
