"""A row of a grid, which is the unit of work: one training set, and every test set that it serves."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from ..cache import digest
from ..paper.fitting import fit_network, score
from ..paper.phones import Language
from ..paper.sampling import (
    Sample,
    as_examples,
    draw_test,
    draw_training,
    seeded,
    split_language,
)
from .cells import Cell, Counts, measure_cell
from .config import Protocol
from .search import search_settings

Languages = tuple[Language, ...]


@dataclass(frozen=True)
class Row:
    """Subclassed by the kinds of model. A test set of several languages pools them."""

    classes: dict[str, bool]
    tests: tuple[Languages, ...]
    protocol: Protocol

    def key(self, test: Languages) -> str:
        """Names a cell by all that it depends on."""
        raise NotImplementedError

    def run(self) -> list[Cell]:
        """A cell for each test set."""
        raise NotImplementedError

    @property
    def cost(self) -> float:
        """In proportion to the time that `run` takes, roughly."""
        return sum(self._class_counts(test).sum() for test in self.tests) / 50

    def pool(self, language: Language) -> Sample:
        return Sample.of(language, self.classes, language.phones())

    def test_sample(self, pool: Sample) -> Sample:
        """The same phones for every model and every repeat."""
        return draw_test(pool, self.protocol.sampling, seeded(self.protocol.seed, "test", pool.language.code))

    def _contents(self, languages: Languages) -> list[object]:
        return [
            (each.code, each.content, [self.classes.get(label) for label in each.labels])
            for each in languages
        ]

    def _class_counts(self, languages: Languages) -> np.ndarray:
        counts = np.zeros(2)
        for language in languages:
            for label, count in zip(language.labels, language.label_counts, strict=True):
                if label in self.classes:
                    counts[int(self.classes[label])] += count
        return counts


@dataclass(frozen=True)
class DnnRow(Row):
    """With `has_diagonal`, part of the one training language is kept back, to be its own test set."""

    train: Languages
    has_diagonal: bool = False

    def key(self, test: Languages) -> str:
        return digest(self.protocol, self.has_diagonal, self._contents(self.train), self._contents(test))

    @property
    def cost(self) -> float:
        examples = min(2 * self._class_counts(self.train).min(), self.protocol.sampling.max_train)
        # A step costs at most one batch, but more examples take more steps.
        fit = 100 + min(examples, self.protocol.network.batch_size) * np.sqrt(examples / 2000)
        return (fit + super().cost) * self.protocol.repeats + fit * self.protocol.search_trials

    def sides(self) -> tuple[list[Sample], list[Cell | list[Sample]]]:
        """What training draws on, and for each test set its phones, or its empty cell."""
        pools = [self.pool(language) for language in self.train]
        tests: list[Cell | list[Sample]] = []
        own: Cell | list[Sample] | None = None
        if self.has_diagonal:
            rest, kept_back = self._split(self.train[0])
            own = self._checked([rest], [self.test_sample(kept_back)], self._split_name(self.train))
            # Where the diagonal would be empty anyway, nothing is kept back for it.
            pools = pools if isinstance(own, Cell) else [rest]
        for test in self.tests:
            if own is not None and test == self.train:
                tests.append(own)
            else:
                tests.append(
                    self._checked(pools, [self.test_sample(self.pool(each)) for each in test], "language")
                )
        return pools, tests

    def run(self) -> list[Cell]:
        protocol = self.protocol
        pools, tests = self.sides()
        if all(isinstance(test, Cell) for test in tests):
            return [test for test in tests if isinstance(test, Cell)]

        codes = [language.code for language in self.train]
        searched = search_settings(pools, protocol, seeded(protocol.seed, "search", codes))
        settings = msgspec.structs.replace(protocol.network, **searched)
        fits = []
        for repeat in range(protocol.repeats):
            rng = seeded(protocol.seed, "fit", codes, repeat)
            training = draw_training(pools, protocol.sampling, rng)
            fits.append(fit_network(as_examples(training), protocol.window, settings, rng))

        details = {
            "train": Counts.of(training),
            "steps": tuple(fit.steps for fit in fits),
            "searched": searched,
        }
        cells = []
        for languages, test in zip(self.tests, tests, strict=True):
            if not isinstance(test, Cell):
                scores = score([fit.network for fit in fits], as_examples(test), protocol.window)
                split = self._split_name(languages)
                test = measure_cell(test, scores, protocol.sampling.min_per_class, split=split, **details)
            cells.append(test)
        return cells

    def _split(self, language: Language) -> tuple[Sample, Sample]:
        """One split for every contrast."""
        phones = language.phones()
        rng = seeded(self.protocol.seed, "diagonal", language.code)
        training, test = split_language(phones, self.protocol.sampling.diagonal_test_share, rng)
        return Sample.of(language, self.classes, phones[training]), Sample.of(
            language, self.classes, phones[test]
        )

    def _split_name(self, test: Languages) -> str:
        if test != self.train:
            return "language"
        return "speaker" if len(np.unique(test[0].phones()["speaker"])) > 1 else "sentence"

    def _checked(self, pools: Sequence[Sample], test: list[Sample], split: str) -> Cell | list[Sample]:
        minimum = self.protocol.sampling.min_per_class
        available, counts = Counts.of(pools), Counts.of(test)
        why_empty = counts.shortage("test", minimum) or available.shortage("training", minimum)
        if not pools:
            why_empty = "there is no other language to train on"
        return Cell(counts, available, split, why_empty) if why_empty else test
