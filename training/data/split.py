"""Parts of a corpus that share no speaker and no sentence: to train on, to calibrate on and to test on."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np

from phonoscope.errors import CorpusError
from phonoscope.manifest import HeldOut, Manifest

from ..corpora.corpus import Recording
from ..corpora.people import recurring_names, speaker_name


class HoldOut(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    languages: tuple[str, ...] = ()
    # Shares of each language's recordings.
    test: float = 0.05
    calibration: float = 0.04
    # Recordings, by name without the suffix. `*` stands for any letters.
    noises: tuple[str, ...] = ()
    rooms: tuple[str, ...] = ()
    learners: Annotated[float, msgspec.Meta(ge=0, le=0.9)] = 0.25  # The share of those speakers.

    def __post_init__(self) -> None:
        if not (0 <= self.test <= 0.4 and 0 < self.calibration <= 0.4):
            raise ValueError("`test` must be from 0 to 0.4, and `calibration` over 0 and at most 0.4")


@dataclass(frozen=True)
class Split:
    train: list[Recording]
    calibration: list[Recording]
    test: list[Recording]
    held_out: HeldOut


def split_corpus(recordings: Sequence[Recording], hold_out: HoldOut, seed: int) -> Split:
    """Holds out speakers, and drops other readings of their sentences; by sentence where speakers are few."""
    languages: dict[str, list[Recording]] = defaultdict(list)
    for recording in recordings:
        languages[recording.language].append(recording)
    for language in hold_out.languages:
        if language not in languages:
            raise CorpusError(f"can't hold out {language!r}: the corpus has {', '.join(sorted(languages))}")

    train: list[Recording] = []
    calibration: list[Recording] = []
    test: list[Recording] = []
    speakers: list[str] = []
    sentences: list[str] = []
    for language, members in sorted(languages.items()):
        if language in hold_out.languages:
            test += members
            continue
        keys = [each.speaker for each in members]
        tested, calibrated = _choose(keys, hold_out, seed)
        if calibrated and (tested or not hold_out.test):
            speakers += sorted(tested)
        else:
            keys = [_sentence_digest(each) for each in members]
            tested, calibrated = _choose(keys, hold_out, seed)
            sentences += sorted(tested)
        sides = [
            np.flatnonzero([key in chosen for key in keys])
            for chosen in (tested, calibrated, set(keys) - tested - calibrated)
        ]
        read = np.unique(np.array([each.sentence for each in members], object), return_inverse=True)[1]
        for part, rows in zip((test, calibration, train), sentences_apart(read, *sides), strict=True):
            part += [members[row] for row in rows]
    if not train or not calibration:
        raise CorpusError(
            f"{len(recordings)} recordings leave {len(train)} to train on and {len(calibration)} to "
            "calibrate on, once speakers and sentences are kept apart; add recordings of other sentences"
        )
    return Split(
        train, calibration, _of_one_language(test, recordings), HeldOut(tuple(speakers), tuple(sentences))
    )


def sentences_apart(sentences: np.ndarray, *sides: np.ndarray) -> list[np.ndarray]:
    """The rows of each side, less those whose sentence an earlier side has. `sentences` numbers every row."""
    return [
        rows[~np.isin(sentences[rows], sentences[np.concatenate([rows[:0], *sides[:number]])])]
        for number, rows in enumerate(sides)
    ]


def unseen_recordings(recordings: Sequence[Recording], manifest: Manifest) -> list[Recording]:
    """Those of a language that the bundle never heard, and those that its training kept for testing."""
    training = manifest.training
    speakers, sentences = set(training.held_out.speakers), set(training.held_out.sentences)
    unseen = [
        each
        for each in recordings
        if each.language not in training.languages
        or each.speaker in speakers
        or _sentence_digest(each) in sentences
    ]
    return _of_one_language(unseen, recordings)


def training_recordings(recordings: Sequence[Recording], manifest: Manifest) -> list[Recording]:
    """Those that share no speaker and no sentence with the unseen ones, for a baseline to learn from."""
    unseen = unseen_recordings(recordings, manifest)
    sentences = {_sentence_digest(each) for each in unseen}
    speakers = set(manifest.training.held_out.speakers)
    return [
        each
        for each in recordings
        if each.language in manifest.training.languages
        and each.speaker not in speakers
        and _sentence_digest(each) not in sentences
    ]


def _of_one_language(tested: list[Recording], recordings: Sequence[Recording]) -> list[Recording]:
    """Without people whom training may have heard in another language."""
    _, people = recurring_names(recordings)
    return [each for each in tested if speaker_name(each) not in people]


def _choose(keys: list[str], hold_out: HoldOut, seed: int) -> tuple[set[str], set[str]]:
    """Keys for testing and for calibration that make up about their shares of the recordings."""
    counts = Counter(keys)
    # Ordered by digest, so that adding recordings moves few others from one part to another.
    waiting = sorted(counts, key=lambda key: _digest(f"{seed} {key}"))
    parts: list[set[str]] = []
    for share in hold_out.test, hold_out.calibration:
        wanted, size, part = share * len(keys), 0, set()
        for key in waiting:
            if size < wanted and counts[key] <= max(1, wanted * 0.75):
                part.add(key)
                size += counts[key]
        waiting = [key for key in waiting if key not in part]
        parts.append(part)
    return parts[0], parts[1]


def _sentence_digest(recording: Recording) -> str:
    return _digest(f"{recording.language} {recording.sentence}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
