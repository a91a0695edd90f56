"""Each language's phones as one table on disk: where they lie among the frames, and who said them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import numpy as np

from phonoscope.errors import LabelError
from phonoscope.timing import HOP_S, nearest_frame

from ..cache import cached_array, digest
from ..corpora.corpus import Problem, Recording
from ..phone_table import NOT_UNDERSTOOD, UNKNOWN_WORD, not_understood_note, phone_table
from .features import Shard
from .windows import POSITION

PASSAGE_S = 20
MAX_LISTED = 10

PHONE = np.dtype(
    [
        ("row", "i4"),
        ("position", POSITION),
        ("start_s", "f8"),
        ("end_s", "f8"),
        ("label", "i4"),
        ("recording", "i4"),
        ("speaker", "i4"),
        ("sentence", "i4"),
        ("passage", "i4"),  # a sentence, or PASSAGE_S of a long one
    ]
)


@dataclass(frozen=True)
class Language:
    """Small enough to send to a worker. The table's `label` and `shard` index the tuples."""

    code: str
    table_path: str
    labels: tuple[str, ...]
    label_counts: tuple[int, ...]
    shard_paths: tuple[str, ...]
    content: str  # a digest of the audio, the phones and who said what

    def phones(self) -> np.ndarray:
        return np.asarray(np.load(self.table_path, mmap_mode="r"))


@dataclass
class Omissions:
    """What a corpus holds that can't be used."""

    files: list[Problem] = field(default_factory=list)
    labels: Counter[str] = field(default_factory=Counter)
    long_phones: int = 0
    phones_past_the_audio: int = 0

    def notes(self) -> list[str]:
        notes = [f"Left out: {problem.path}: {problem.cause}." for problem in self.files[:MAX_LISTED]]
        if len(self.files) > MAX_LISTED:
            notes.append(f"Left out: {len(self.files) - MAX_LISTED} more files that can't be read.")
        if self.labels:
            notes.append(not_understood_note(self.labels))
        if self.long_phones:
            notes.append(f"Phones longer than the window, so left out: {self.long_phones}.")
        if self.phones_past_the_audio:
            notes.append(f"Phones past the end of their audio, so left out: {self.phones_past_the_audio}.")
        return notes


def tabulate_languages(
    shards: Sequence[Shard], max_phone_frames: int, folder: Path
) -> tuple[dict[str, Language], Omissions]:
    """From computed shards, in the order in which they were planned."""
    languages, omissions = {}, Omissions()
    for code, group in groupby(shards, lambda shard: shard.recordings[0].language):
        own = list(group)
        table, labels = _tabulate(own, max_phone_frames, omissions)
        content = digest(table, labels, [shard.path.name for shard in own])
        path = cached_array(folder, content, table.view)
        counts = tuple(np.bincount(table["label"]).tolist())
        shard_paths = tuple(str(shard.path) for shard in own)
        languages[code] = Language(code, str(path), labels, counts, shard_paths, content)
    return languages, omissions


def _tabulate(
    shards: Sequence[Shard], max_phone_frames: int, omissions: Omissions
) -> tuple[np.ndarray, tuple[str, ...]]:
    labels, speakers, sentences, passages = _Numbers(), _Numbers(), _Numbers(), _Numbers()
    tables: list[np.ndarray] = []
    for shard_number, shard in enumerate(shards):
        end = 0
        for recording, frames in zip(shard.recordings, shard.contents(), strict=True):
            rows = []
            if isinstance(frames, str):
                omissions.files.append(Problem(recording.audio, frames))
            else:
                first, end = end, end + frames
                who = len(tables), speakers[recording.speaker], sentences[recording.sentence]
                for start_s, end_s, label in _usable(recording, frames, max_phone_frames, omissions):
                    centre = first + min(max(nearest_frame((start_s + end_s) / 2), 0), frames - 1)
                    passage = passages[recording.sentence, start_s // PASSAGE_S]
                    rows.append(
                        (0, (shard_number, centre, first, end), start_s, end_s, labels[label], *who, passage)
                    )
            tables.append(np.array(rows, PHONE))
    table = np.concatenate(tables)
    table["row"] = np.arange(len(table))
    return table, tuple(labels)


def _usable(
    recording: Recording, frames: int, max_phone_frames: int, omissions: Omissions
) -> list[tuple[float, float, str]]:
    grid = recording.grid
    try:
        phones = phone_table(grid, recording.audio)
    except LabelError as error:
        omissions.files.append(Problem(grid, str(error).removeprefix(f"{grid}: ")))
        return []
    usable = []
    for start_s, end_s, label, kind in phones:
        if kind == UNKNOWN_WORD:
            continue
        if kind == NOT_UNDERSTOOD:
            omissions.labels[label] += 1
        elif end_s - start_s > (max_phone_frames + 0.5) * HOP_S:
            omissions.long_phones += 1
        elif not frames or nearest_frame(start_s) >= frames or end_s < 0:
            omissions.phones_past_the_audio += 1
        else:
            usable.append((start_s, end_s, label))
    return usable


class _Numbers(dict):
    """Numbers each key as it is first met."""

    def __missing__(self, key: object) -> int:
        return self.setdefault(key, len(self))
