"""What the teacher adds to a corpus: its opinions and, if asked for, better boundaries."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...data.targets import Targets
from ...data.utterances import Store
from .encodings import encode_corpus
from .head import Opinions, Teacher
from .realign import realigned, trusted_kinds

_PASSES = 3
_REALIGNING_ROUNDS = 2  # Of one pass each.


def prepare_lessons(
    store: Store,
    calibration: Store,
    targets: Targets,
    classes: Sequence[str],
    *,
    model: str,
    realign: bool,
    cache: Path,
    seed: int,
) -> tuple[Store, Store, Opinions]:
    """The teacher learns from `store` alone."""
    encodings = encode_corpus(store, model, cache)
    teacher = Teacher(encodings, targets, seed)
    hearing = teacher.hear(store.utterances, encodings)

    def learn(lessons: Store, passes: int) -> Opinions:
        kinds = [trusted_kinds(each, hearing.times_s(each)) for each in lessons.utterances]
        teacher.learn(hearing, np.concatenate(kinds), passes)
        return teacher.opinions(hearing)

    lessons = store
    if realign:
        for _ in range(_REALIGNING_ROUNDS):
            lessons = realigned(store, learn(lessons, 1), classes)
        held_out = teacher.hear(calibration.utterances, encode_corpus(calibration, model, cache))
        calibration = realigned(calibration, teacher.opinions(held_out), classes)
    return lessons, calibration, learn(lessons, _PASSES)
