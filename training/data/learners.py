"""Learners' recordings with experts' scores, split by speaker."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from phonoscope.errors import CorpusError
from phonoscope.formats.tables import read_table

from ..corpora.corpus import is_file_inside

SCORES_NAME = "scores.tsv"


@dataclass(frozen=True)
class LearnerRecording:
    audio: Path
    speaker: str
    row: dict[str, str]  # Of the table.


def split_learners(folder: Path, test_share: float) -> tuple[list[LearnerRecording], list[LearnerRecording]]:
    """Those to train on, and those of the speakers that are kept for testing."""
    table = folder / SCORES_NAME
    recordings = [
        LearnerRecording(folder / row["file"], row["speaker"], row)
        for row in read_table(table, required=["file", "speaker", "phones", "scores"])
    ]
    for each in recordings:
        if not is_file_inside(each.audio, folder) or not each.audio.resolve().is_relative_to(
            folder.resolve()
        ):
            raise CorpusError(f"{table}: names {each.row['file']!r}, which is not a file in its folder")
    speakers = sorted(
        {each.speaker for each in recordings}, key=lambda name: hashlib.sha256(name.encode()).digest()
    )
    tested = set(speakers[: round(test_share * len(speakers))])
    return (
        [each for each in recordings if each.speaker not in tested],
        [each for each in recordings if each.speaker in tested],
    )
