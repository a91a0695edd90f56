"""Copying a language of Mozilla Common Voice, downloaded and unpacked by the user, into a corpus folder."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from phonoscope.errors import CorpusError
from phonoscope.progress import track

from .builder import CorpusBuilder
from .corpus import Problem

LICENCE = "CC0"
SPEAKER_CHARACTERS = 16  # Of the 128 hexadecimal digits of an id: enough to tell speakers apart.

_COLUMNS = ("client_id", "path", "sentence")
_PLAIN_NAME = re.compile(r"\w[\w.-]*")
_SEXES = {"female": "f", "female_feminine": "f", "male": "m", "male_masculine": "m"}


def import_common_voice(
    source: Path, folder: Path, clips_per_speaker: int | None = None, female_only: bool = False
) -> tuple[int, list[Problem]]:
    """The number of clips now in the corpus from `source`, and those left out.

    `source` is the folder with `validated.tsv` and `clips`, or another of its tables, such as `train.tsv`.
    """
    table = source / "validated.tsv" if source.is_dir() else source
    if not table.is_file():
        raise CorpusError(
            f"{table}: is missing. Give a language's folder, such as cv-corpus-21.0-2025-03-14/ta"
        )
    home = table.parent.resolve()
    taken: Counter[str] = Counter()
    chosen, problems = [], []
    for row in _rows(table):
        language, speaker = row.get("locale") or home.name, row["client_id"][:SPEAKER_CHARACTERS]
        name = row["path"] if "." in row["path"] else f"{row['path']}.mp3"  # The first release has no suffix.
        sex = _SEXES.get(row.get("gender") or "", "")
        if taken[speaker] == clips_per_speaker or (female_only and sex != "f"):
            continue
        clip = table.parent / "clips" / name
        if not all(map(_PLAIN_NAME.fullmatch, (language, speaker, name))):
            problems.append(
                Problem(table, f"has a row whose locale, client_id or path is no plain name: {name!r}")
            )
        elif not (clip.is_file() and clip.resolve().is_relative_to(home)):
            problems.append(Problem(clip, f"is in {table.name}, but there is no such file inside its folder"))
        else:
            taken[speaker] += 1
            place = {"file": f"{language}/{speaker}/{name}", "language": language, "speaker": speaker}
            chosen.append((clip, place | {"sex": sex, "source": "common-voice", "text": row["sentence"]}))
    if not chosen:
        example = "".join(f" ({problem.path}: {problem.cause})" for problem in problems[:1])
        raise CorpusError(f"{table}: lists no clip that can be imported{example}")

    corpus = CorpusBuilder(folder)
    for clip, row in track(chosen, "Copying"):
        corpus.add_file(row["file"], clip.read_bytes())
    corpus.add_rows(row for _, row in chosen)
    return len(chosen), problems


def _rows(table: Path) -> Iterator[dict[str, str]]:
    """A line at a time, since the largest languages have millions. Quotes in a sentence are plain text."""
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        try:
            rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or ()]
            if missing := [column for column in _COLUMNS if column not in rows.fieldnames]:
                raise CorpusError(f"{table}: its first line, split at tabs, has no column {missing[0]!r}")
            yield from (row for row in rows if row["path"])
        except (UnicodeDecodeError, csv.Error) as error:
            raise CorpusError(f"{table}: is not tab-separated UTF-8, as Common Voice's tables are") from error
