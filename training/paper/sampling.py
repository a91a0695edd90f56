"""Which phones a network trains on, and which it is tested on."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from phonoscope.contrasts import Contrast
from phonoscope.phonology import parse_phone

from ..data.split import sentences_apart
from .features import MappedShards
from .fitting import LabelledWindows
from .method import SamplingSettings
from .phones import Language

# Whether each label is a positive or a negative example. Other labels are no part of the contrast.
Classes = Mapping[str, bool]


def classes_of(contrast: Contrast, labels: Iterable[str]) -> dict[str, bool]:
    sides = {label: contrast.classify(parse_phone(label)) for label in labels}
    return {label: side for label, side in sides.items() if side is not None}


def seeded(seed: int, *purpose: object) -> np.random.Generator:
    """Each purpose has its own stream, so that no cell depends on which others are run, or in what order."""
    return np.random.default_rng([seed, zlib.crc32(repr(purpose).encode())])


@dataclass(frozen=True)
class Sample:
    """Rows of one language's table, each with its class."""

    language: Language
    phones: np.ndarray
    truth: np.ndarray

    @classmethod
    def of(cls, language: Language, classes: Classes, phones: np.ndarray) -> "Sample":
        side = np.array([classes.get(label, -1) for label in language.labels], np.int8)[phones["label"]]
        return cls(language, phones.compress(side >= 0), side[side >= 0] == 1)

    def __getitem__(self, rows: np.ndarray) -> "Sample":
        return Sample(self.language, self.phones.take(rows), self.truth[rows])

    @property
    def class_counts(self) -> np.ndarray:
        """[negatives, positives]"""
        return np.bincount(self.truth, minlength=2)

    @property
    def speaker_count(self) -> int:
        return len(np.unique(self.phones["speaker"]))

    def draw(self, class_counts: np.ndarray, rng: np.random.Generator) -> "Sample":
        """The order of drawing ignores the classes, so swapping them draws the same phones."""
        order = rng.permutation(len(self.truth))
        sides = [order[self.truth[order] == side][:count] for side, count in enumerate(class_counts)]
        return self[np.sort(np.concatenate(sides))]


def draw_training(
    pools: Sequence[Sample], settings: SamplingSettings, rng: np.random.Generator
) -> list[Sample]:
    """As the paper does: classes of one size, and equal shares for languages as far as they have enough."""
    available = np.array([pool.class_counts for pool in pools])
    totals = available.sum(axis=0)
    if settings.balance_classes:
        wanted = np.full(2, min(totals.min(), settings.max_train // 2))
    else:
        wanted = _proportional_shares(totals, settings.max_train)
    share_out = _equal_shares if settings.equal_languages else _proportional_shares
    counts = np.stack([share_out(available[:, side], wanted[side]) for side in (0, 1)], axis=1)
    return [pool.draw(count, rng) for pool, count in zip(pools, counts, strict=True)]


def draw_test(pool: Sample, settings: SamplingSettings, rng: np.random.Generator) -> Sample:
    """The AOC doesn't depend on the classes' sizes, so the larger class is cut only to meet the limit."""
    counts = _equal_shares(pool.class_counts, settings.max_test)
    return pool.draw(counts, rng)


def as_examples(samples: Sequence[Sample]) -> LabelledWindows:
    paths: list[str] = []
    positions, passages = [], []
    for number, sample in enumerate(samples):
        positions.append(sample.phones["position"].copy())
        positions[-1]["shard"] += len(paths)
        paths += sample.language.shard_paths
        passages.append(sample.phones["passage"].astype(np.int64) * len(samples) + number)
    truth = np.concatenate([sample.truth for sample in samples])
    return LabelledWindows(MappedShards(paths), np.concatenate(positions), truth, np.concatenate(passages))


def split_language(
    phones: np.ndarray, test_share: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Rows to train on and to test on, which share no sentence, and no speaker if there are several.

    A sentence that both sides' speakers read goes to one side, and the other side's readings are dropped.
    """
    speaker, sentence = phones["speaker"], phones["sentence"]
    if len(np.unique(speaker)) < 2:
        is_test = _choose_groups(sentence, test_share, rng)
        return np.flatnonzero(~is_test), np.flatnonzero(is_test)
    is_test = _choose_groups(speaker, test_share, rng)
    shared = np.isin(sentence, sentence[is_test]) & np.isin(sentence, sentence[~is_test])
    is_tested = is_test.copy()
    is_tested[shared] &= _choose_groups(sentence[shared], test_share, rng)
    test, training = sentences_apart(sentence, np.flatnonzero(is_tested), np.flatnonzero(~is_test))
    return training, test


def _choose_groups(groups: np.ndarray, share: float, rng: np.random.Generator) -> np.ndarray:
    """A mask of whole groups that hold about this share. Of two or more it takes some, and never all."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    chosen = np.zeros(len(sizes), bool)
    room = share * len(groups)
    for candidate in rng.permutation(len(sizes)):
        if sizes[candidate] <= room:
            chosen[candidate] = True
            room -= sizes[candidate]
    if len(sizes) > 1 and not chosen.any():
        chosen[sizes.argmin()] = True
    return chosen[group]


def _equal_shares(available: np.ndarray, total: int) -> np.ndarray:
    """What the small can't fill goes to the large."""
    shares = np.zeros_like(available)
    for done, index in enumerate(np.argsort(available, kind="stable")):
        shares[index] = min(available[index], (total - shares.sum()) // (len(available) - done))
    return shares


def _proportional_shares(available: np.ndarray, total: int) -> np.ndarray:
    return np.diff(np.cumsum(available) * min(total, available.sum()) // max(available.sum(), 1), prepend=0)
