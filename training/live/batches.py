"""Examples cut into pieces, shuffled and packed end to end."""

from typing import NamedTuple

import numpy as np

from ..data.examples import Augmenter, Example, Labels
from .teacher.head import TeacherTargets, teacher_rows


class Batch(NamedTuple):
    """Arrays with a row for each frame."""

    inputs: np.ndarray
    age: np.ndarray  # Frames since the start of the piece, before which the network must not look.
    labels: Labels
    teacher_rows: np.ndarray


def draw_batches(
    augmenter: Augmenter, teacher: TeacherTargets | None, rng: np.random.Generator, count: int, frames: int
) -> list[Batch]:
    drawn: list[Example] = []
    pieces: list[np.ndarray] = []
    total = 0
    while total < count * frames:
        drawn.append(augmenter.draw(rng))
        length = len(drawn[-1].rows)
        pieces += np.array_split(total + np.arange(length), max(1, round(length / rng.uniform(200, 400))))
        total += length
    shuffled = [pieces[index] for index in rng.permutation(len(pieces))]
    order = np.concatenate(shuffled)[: count * frames].reshape(count, frames)
    age = np.concatenate([np.arange(len(piece)) for piece in shuffled])[: order.size].reshape(order.shape)
    joined = Example.join(drawn)
    labels, taught = joined.labels.narrowed(), teacher_rows(teacher, joined.labels.source_s)
    return [
        Batch(joined.rows[rows], ages, Labels(*(field[rows] for field in labels)), taught[rows])
        for rows, ages in zip(order, np.minimum(age, np.arange(frames)).astype(np.int32), strict=True)
    ]
