"""Adding recordings to a corpus folder, without changing what is there."""

from collections.abc import Iterable
from pathlib import Path

from phonoscope.errors import CorpusError
from phonoscope.files import atomic_write
from phonoscope.formats.tables import read_table, spreadsheet_text

from .corpus import INDEX_NAME, INDEX_VERSION, survey_corpus

_COLUMNS = ("file", "language", "speaker", "sex", "source", "text", "format_version")
_ON_ONE_LINE = str.maketrans("\t\n\r", "   ")


class CorpusBuilder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rows: list[dict[str, str]] = []
        if not folder.exists():
            return
        survey = survey_corpus(folder)  # Refuses an index that is too new.
        if (folder / INDEX_NAME).exists():
            self.rows = read_table(folder / INDEX_NAME, required=["file"])
        else:
            # Once there is an index, whatever it doesn't list is no part of the corpus.
            self.rows = [
                {
                    "file": recording.audio.relative_to(folder).as_posix(),
                    "language": recording.language,
                    "speaker": recording.speaker.partition("/")[2],
                }
                for recording in survey.recordings + survey.unaligned
            ]

    def add_file(self, name: str, content: bytes) -> None:
        """`name` is a path within the corpus. A file that is already there stays as it is."""
        if not (self.folder / INDEX_NAME).exists():
            # Or after an interruption, the files added would pass for the user's own.
            self.add_rows([])
        path = self.folder / name
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise CorpusError(f"{path}: leads out of the corpus folder")
        if not path.exists():
            with atomic_write(path, "wb") as file:
                file.write(content)

    def add_rows(self, rows: Iterable[dict[str, str]]) -> None:
        """A file's first row stays, since the user may have corrected it."""
        listed = {row["file"] for row in self.rows}
        self.rows += [row for row in rows if row["file"] not in listed]
        columns = list(dict.fromkeys([*_COLUMNS, *(column for row in self.rows for column in row)]))
        with atomic_write(self.folder / INDEX_NAME) as file:
            file.write("\t".join(columns) + "\n")
            for row in self.rows:
                cells = row | {
                    "text": spreadsheet_text(row.get("text", "")),
                    "format_version": str(INDEX_VERSION),
                }
                file.write(
                    "\t".join(cells.get(column, "").translate(_ON_ONE_LINE) for column in columns) + "\n"
                )
