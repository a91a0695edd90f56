"""Adding recordings to a corpus folder, without changing what is there."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from phonoscope.errors import CorpusError, OutputError
from phonoscope.files import atomic_write
from phonoscope.formats.tables import read_table, spreadsheet_text

from .corpus import INDEX_NAME, INDEX_VERSION, survey_corpus

_COLUMNS = ("file", "language", "speaker", "sex", "source", "text", "format_version")
_LOCKS = ".locks"  # Hidden, so that a corpus's readers pass it by.
_ON_ONE_LINE = str.maketrans("\t\n\r", "   ")


class CorpusBuilder:
    """Several may add to one corpus at once."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if folder.exists():
            survey_corpus(folder)  # Refuses an index that is too new.

    def rows(self) -> list[dict[str, str]]:
        if (self.folder / INDEX_NAME).exists():
            return read_table(self.folder / INDEX_NAME, required=["file"])
        if not self.folder.exists():
            return []
        # Once there is an index, whatever it doesn't list is no part of the corpus.
        survey = survey_corpus(self.folder)
        return [
            {
                "file": recording.audio.relative_to(self.folder).as_posix(),
                "language": recording.language,
                "speaker": recording.speaker.partition("/")[2],
            }
            for recording in survey.recordings + survey.unaligned
        ]

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Waits until no other run is working on what has this name."""
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.folder / _LOCKS / name))
            except OSError as error:
                raise OutputError(
                    f"{self.folder}: can't be written: {str(error.strerror).lower()}"
                ) from error
            yield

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
        with self._changing_index() as present:
            listed = {row["file"] for row in present}
            present += [row for row in rows if row["file"] not in listed]

    def add_texts(self, source: str, texts: Mapping[str, str]) -> int:
        """Gives a source's rows that have no text the one for their file's stem, and counts them."""
        with self._changing_index() as rows:
            empty = [row for row in rows if row.get("source") == source and not row.get("text")]
            for row in empty:
                row["text"] = texts.get(Path(row["file"]).stem, "")
        return sum(bool(row["text"]) for row in empty)

    @contextmanager
    def _changing_index(self) -> Iterator[list[dict[str, str]]]:
        with self.lock(INDEX_NAME):
            rows = self.rows()
            yield rows
            self._write_index(rows)

    def _write_index(self, rows: list[dict[str, str]]) -> None:
        columns = list(dict.fromkeys([*_COLUMNS, *(column for row in rows for column in row)]))
        with atomic_write(self.folder / INDEX_NAME) as file:
            file.write("\t".join(columns) + "\n")
            for row in rows:
                cells = row | {
                    "text": spreadsheet_text(row.get("text", "")),
                    "format_version": str(INDEX_VERSION),
                }
                file.write(
                    "\t".join(cells.get(column, "").translate(_ON_ONE_LINE) for column in columns) + "\n"
                )
