"""A trained bundle's rows: it is run once over each language, and its columns score the phones."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phonoscope.bundle import load_bundle
from phonoscope.detection import detect

from ..cache import cached_array, digest
from ..paper.phones import Language
from ..paper.sampling import Sample
from ..scoring.middles import middle_means
from .cells import Cell, Counts, measure_cell
from .rows import Languages, Row
from .selection import common_code

RECORDINGS_PER_READING = 256


@dataclass(frozen=True)
class ScoredBundle:
    """A bundle under evaluation."""

    name: str
    folder: str
    content: str
    features: tuple[str, ...]
    trained_on: frozenset[str]
    readings_folder: str

    @classmethod
    def load(cls, name: str, model: str | Path, readings_folder: Path) -> "ScoredBundle":
        bundle = load_bundle(model)
        files = sorted(path.name for path in bundle.folder.iterdir() if path.suffix in (".onnx", ".json"))
        content = digest([(file, bundle.file(file)) for file in files])
        trained_on = frozenset(map(common_code, bundle.manifest.training.languages))
        return cls(
            name, str(bundle.folder), content, bundle.manifest.features, trained_on, str(readings_folder)
        )

    def has_heard(self, language: str) -> bool:
        return common_code(language) in self.trained_on

    def reading_path(self, language: Language, part: int) -> Path:
        return Path(self.readings_folder, f"{digest(self.content, language.content, part)}.npy")

    def readings(self, language: Language, audio: Sequence[Path]) -> list["Reading"]:
        """`audio` holds the language's recordings, as its table numbers them."""
        parts = np.unique(language.phones()["recording"] // RECORDINGS_PER_READING).tolist()
        size = RECORDINGS_PER_READING
        return [
            Reading(self, language, part, tuple(audio[part * size : (part + 1) * size])) for part in parts
        ]

    def scores(self, sample: Sample, column: str) -> np.ndarray:
        table = sample.language.phones()
        scores = np.empty(len(sample.truth))
        parts = sample.phones["recording"] // RECORDINGS_PER_READING
        for part in np.unique(parts).tolist():
            first = np.searchsorted(table["recording"], part * RECORDINGS_PER_READING)
            reading = np.load(self.reading_path(sample.language, part), mmap_mode="r")
            scores[parts == part] = reading[
                sample.phones["row"][parts == part] - first, self.features.index(column)
            ]
        return scores


@dataclass(frozen=True)
class Reading:
    """The job of scoring the phones of some recordings: [phones, features], saved at `path`."""

    bundle: ScoredBundle
    language: Language
    part: int
    audio: tuple[Path, ...]

    @property
    def path(self) -> Path:
        return self.bundle.reading_path(self.language, self.part)

    @property
    def cost(self) -> float:
        return sum(path.stat().st_size for path in self.audio)

    def run(self) -> None:
        cached_array(self.path.parent, self.path.stem, self._scores)

    def _scores(self) -> np.ndarray:
        table = self.language.phones()
        numbers = self.part * RECORDINGS_PER_READING + np.arange(len(self.audio) + 1)
        bounds = np.searchsorted(table["recording"], numbers)
        scores = []
        for audio, first, end in zip(self.audio, bounds, bounds[1:], strict=False):
            if len(phones := table[first:end]):
                frames = detect(audio, model=self.bundle.folder, columns=self.bundle.features)
                spans_s = phones[["start_s", "end_s"]].tolist()
                scores.append(middle_means(frames["time"], frames.table[:, 1:], spans_s))
        return np.concatenate(scores, dtype=np.float32)


@dataclass(frozen=True)
class BundleRow(Row):
    """A contrast is scored by the bundle's column of the same name."""

    bundle: ScoredBundle
    column: str

    def key(self, test: Languages) -> str:
        protocol = self.protocol
        return digest(
            self.bundle.content, self.column, protocol.sampling, protocol.seed, self._contents(test)
        )

    def run(self) -> list[Cell]:
        return [self._cell([self.test_sample(self.pool(each)) for each in test]) for test in self.tests]

    def _cell(self, samples: list[Sample]) -> Cell:
        minimum, counts = self.protocol.sampling.min_per_class, Counts.of(samples)
        split = "none" if any(self.bundle.has_heard(each.language.code) for each in samples) else "language"
        if self.column not in self.bundle.features:
            return Cell(counts, split=split, why_empty="the bundle has no column for this contrast")
        if why_empty := counts.shortage("test", minimum):
            return Cell(counts, split=split, why_empty=why_empty)
        scores = np.concatenate([self.bundle.scores(sample, self.column) for sample in samples])
        return measure_cell(samples, scores[None], minimum, split=split)
