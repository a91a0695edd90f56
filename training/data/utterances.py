"""A corpus decoded once into a file on disk, from which training draws at random."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np

from phonoscope.errors import CorpusError, LabelError
from phonoscope.files import atomic_write
from phonoscope.formats.audio import read_speech
from phonoscope.formats.textgrids import Interval, read_phones
from phonoscope.phonology import Phone, is_unknown_word, parse_phone
from phonoscope.progress import track
from phonoscope.timing import SAMPLE_RATE, frame_times

from ..corpora.corpus import Recording
from .learners import LearnerRecording
from .targets import SILENCE, UNKNOWN

Item = TypeVar("Item")
UNLABELLED = ""
MAX_UTTERANCE_S = 12.0
_MIN_SEGMENT_S = 0.002


@dataclass(frozen=True)
class Utterance:
    """A stretch of a recording, wholly cut into segments."""

    language: str
    speaker: str
    first_sample: int  # In the store.
    bounds_s: np.ndarray  # [segments + 1], from 0
    kinds: np.ndarray  # [segments]
    step: float = 2**-15  # What 1 in the store stands for.

    def segments_at(self, times_s: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.bounds_s[1:-1], times_s, "right")

    def frame_segments(self, count: int) -> np.ndarray:
        """The segment that holds the centre of each of the first `count` frames."""
        return self.segments_at(frame_times(count))

    @property
    def first_s(self) -> float:
        """Where it starts in the store."""
        return self.first_sample / SAMPLE_RATE

    @property
    def following(self) -> np.ndarray:
        return np.append(self.kinds[1:], UNKNOWN)


@dataclass(frozen=True)
class Store:
    samples: np.ndarray  # int16, each recording at full scale
    utterances: list[Utterance]
    counts: Counter[tuple[str, Phone]]  # By language and phone, in the order of their kinds.
    unknown_labels: Counter[str] = field(default_factory=Counter)

    @property
    def duration_s(self) -> float:
        return float(sum(each.bounds_s[-1] for each in self.utterances))

    def read(self, utterance: Utterance, start_s: float = 0, end_s: float | None = None) -> np.ndarray:
        end_s = utterance.bounds_s[-1] if end_s is None else end_s
        first, last = (utterance.first_sample + int(time_s * SAMPLE_RATE) for time_s in (start_s, end_s))
        return self.samples[first:last].astype(np.float32) * np.float32(utterance.step)


def store_corpus(
    recordings: Sequence[Recording],
    path: Path,
    spoken_as: Mapping[str, Mapping[str, str]] | None = None,
    learners: Sequence[LearnerRecording] = (),
) -> Store:
    """Learners' recordings have no times, so each is one UNKNOWN segment, in the language UNLABELLED."""
    utterances: list[Utterance] = []
    counts: Counter[tuple[str, Phone]] = Counter()
    unknown_labels: Counter[str] = Counter()
    kinds: dict[tuple[str, Phone], int] = {}

    def kind_of(language: str, label: str) -> int:
        try:
            key = language, parse_phone((spoken_as or {}).get(language, {}).get(label, label))
        except LabelError:
            unknown_labels[label] += not is_unknown_word(label)
            return UNKNOWN
        counts[key] += 1
        return kinds.setdefault(key, UNKNOWN + 1 + len(kinds))

    def labelled(recording: Recording, duration_s: float) -> Iterator[Utterance]:
        bounds_s, labels = _segments(read_phones(recording.grid, duration_s=duration_s), duration_s)
        own = np.array([kind_of(recording.language, each) if each else SILENCE for each in labels])
        for first, last in _stretches(bounds_s, own):
            bounds = bounds_s[first : last + 1] - bounds_s[first]
            start = int(bounds_s[first] * SAMPLE_RATE)
            yield Utterance(recording.language, recording.speaker, start, bounds, own[first:last])

    stored = 0
    sources: list[Recording | LearnerRecording] = [*recordings, *learners]
    with atomic_write(path, "wb") as file:
        for source in track(sources, "Reading the corpus"):
            samples = read_speech(source.audio)
            duration_s = len(samples) / SAMPLE_RATE
            step = max(float(np.abs(samples).max(initial=0)), 1e-9) / 32767
            if isinstance(source, Recording):
                parts = list(labelled(source, duration_s))
            else:
                bounds_s = np.array([0, min(duration_s, MAX_UTTERANCE_S)])
                parts = [Utterance(UNLABELLED, source.speaker, 0, bounds_s, np.array([UNKNOWN]))]
            utterances += [
                replace(each, first_sample=stored + each.first_sample, step=step) for each in parts
            ]
            file.write(np.rint(samples / step).astype(np.int16).tobytes())
            stored += len(samples)
    if not counts:
        raise CorpusError("no phone label is understood in the recordings to train, calibrate or test on")
    return Store(np.asarray(np.memmap(path, np.int16, "r")), utterances, counts, +unknown_labels)


def in_turn(items: Sequence[Item], group_of: Callable[[Item], str], rng: np.random.Generator) -> list[Item]:
    """Shuffled, with one of each group before a second of any."""
    taken: Counter[str] = Counter()
    turns = []
    for index in rng.permutation(len(items)):
        taken[group_of(items[index])] += 1
        turns.append((taken[group_of(items[index])], index))
    return [items[index] for _, index in sorted(turns)]


def _segments(phones: list[Interval], duration_s: float) -> tuple[np.ndarray, list[str]]:
    bounds_s: list[float] = [0.0]
    labels: list[str] = []
    for phone in [*phones, Interval(duration_s, duration_s, "")]:
        for end_s, label in (phone.start, ""), (phone.end, phone.label):
            if min(end_s, duration_s) - bounds_s[-1] > _MIN_SEGMENT_S:
                bounds_s.append(min(end_s, duration_s))
                labels.append(label)
    return np.array(bounds_s), labels


def _stretches(bounds_s: np.ndarray, kinds: np.ndarray) -> list[tuple[int, int]]:
    """Ranges of segments that hold speech, of about equal length and near MAX_UTTERANCE_S at most."""
    targets_s = np.linspace(0, bounds_s[-1], int(bounds_s[-1] / MAX_UTTERANCE_S) + 2)
    cuts = np.unique(np.searchsorted(bounds_s, targets_s)).tolist()
    return [(first, last) for first, last in pairwise(cuts) if (kinds[first:last] > UNKNOWN).any()]
