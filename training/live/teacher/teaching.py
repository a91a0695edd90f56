"""What the teacher adds to a corpus: soft targets, labels for speech that has none, and better boundaries."""

import functools
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from phonoscope.compiling import compiled
from phonoscope.phonology import parse_phone
from phonoscope.timing import HOP_S

from ...cache import cached_array, digest
from ...data.material import Material
from ...data.targets import SILENCE, UNKNOWN
from ...data.utterances import UNLABELLED, Store, Utterance
from .encodings import Encoder
from .head import Teacher, TeacherTargets
from .realign import realigned, trusted_kinds

_CHANGE_COST = 5.0
_PASSES = 3
_REALIGNING_ROUNDS = 2  # Of one pass each.


def teach(material: Material, model: str, realign: bool, cache: Path) -> tuple[Material, TeacherTargets]:
    """The teacher learns from the training side alone."""
    store, calibration, encoder = material.store, material.calibration, Encoder(model, cache)
    encodings = encoder.encode(store)
    teacher = Teacher(encodings, material.targets, material.seed)
    components = functools.cache(lambda: teacher.components(encodings))

    def learn(labelled: Store, passes: int) -> TeacherTargets:
        starts = np.searchsorted(components().times_s, [each.first_s for each in labelled.utterances[1:]])
        times_s = np.split(components().times_s, starts)
        kinds = [
            trusted_kinds(each, own - each.first_s)
            for each, own in zip(labelled.utterances, times_s, strict=True)
        ]
        teacher.learn(components(), np.concatenate(kinds), passes)
        return teacher.targets(components())

    if realign:
        for _ in range(_REALIGNING_ROUNDS):
            store = realigned(material.store, learn(store, 1), material.phones)
        held_out = teacher.targets(teacher.components(encoder.encode(calibration)))
        calibration = realigned(calibration, held_out, material.phones)

    def final_table() -> np.ndarray:
        targets = learn(store, _PASSES)
        return np.hstack([targets.times_s[:, None].view(np.float16), targets.table])

    labels = [(each.bounds_s, each.kinds) for each in store.utterances]
    name = digest(
        [(each.path.name, float(each.first_s)) for each in encodings], labels, material.targets, material.seed
    )
    times_s, table = np.split(np.load(cached_array(cache, name, final_table)), [4], 1)
    targets = TeacherTargets(table, times_s.copy().view(np.float64)[:, 0])
    return replace(
        material, store=with_labels(store, targets, material.phones), calibration=calibration
    ), targets


def with_labels(store: Store, targets: TeacherTargets, classes: tuple[str, ...]) -> Store:
    """Speech that has no labels gets the teacher's likeliest phones, as a language of their own."""
    counts, first_kind = Counter(store.counts), UNKNOWN + len(store.counts)

    def labelled(utterance: Utterance) -> Utterance:
        times_s = np.arange(HOP_S / 2, utterance.bounds_s[-1], HOP_S)
        best = _best_path(np.log(targets.phones_at(utterance.first_s + times_s) + 0.01))
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        kinds = np.where(best[starts] == SILENCE, SILENCE, first_kind + best[starts])
        return replace(utterance, bounds_s=np.append(starts * HOP_S, utterance.bounds_s[-1]), kinds=kinds)

    if all(each.language != UNLABELLED for each in store.utterances):
        return store
    # With a count of 0, they leave the weights of rare phones as they were.
    counts.update({(UNLABELLED, parse_phone(name)): 0 for name in classes[1:]})
    utterances = [labelled(each) if each.language == UNLABELLED else each for each in store.utterances]
    return replace(
        store, counts=counts, utterances=[each for each in utterances if (each.kinds > UNKNOWN).any()]
    )


@compiled()
def _best_path(scores: np.ndarray) -> np.ndarray:
    """[frames, classes] log scores to a class for each frame, where every change has a cost."""
    for frame in range(1, len(scores)):
        scores[frame] += np.maximum(scores[frame - 1] - scores[frame - 1].max(), -_CHANGE_COST)
    path = np.full(len(scores), scores[-1].argmax())
    for frame in range(len(scores) - 2, -1, -1):
        stays = scores[frame, path[frame + 1]] >= scores[frame].max() - _CHANGE_COST
        path[frame] = path[frame + 1] if stays else scores[frame].argmax()
    return path
