"""Finding files, reading their text, and writing them whole or not at all."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from .errors import OutputError, PhonoscopeError

MAX_TEXT_BYTES = 256 << 20


def _fail(error: OSError) -> None:
    raise error


def find_files(
    folder: Path, suffixes: Collection[str], on_error: Callable[[OSError], None] = _fail
) -> list[Path]:
    """The files below a folder with these lower-case suffixes, in any case, sorted.

    Hidden files and folders, such as the `._x.wav` of macOS, are left out; links to folders are not followed.
    """
    found = []
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = [name for name in folders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        found += [path for path in paths if path.suffix.lower() in suffixes]
    return sorted(found)


def read_text(
    path: str | os.PathLike[str],
    max_bytes: int = MAX_TEXT_BYTES,
    fault: type[PhonoscopeError] = PhonoscopeError,
) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with every line end as `\\n`."""
    from bs4 import UnicodeDammit  # here, since most runs read no text and it is slow to import

    try:
        with Path(path).open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > max_bytes
            data = b"" if too_large else file.read(max_bytes + 1)
    except OSError as error:
        raise fault(f"{path}: {str(error.strerror).lower()}") from error
    if too_large or len(data) > max_bytes:
        raise fault(f"{path}: is larger than the limit of {max_bytes / 2**20:g} MB")
    encodings = [json.detect_encoding(data), "windows-1252", "latin-1"]
    text = (data and UnicodeDammit(data, user_encodings=encodings).unicode_markup) or ""
    if "\0" in text:
        raise fault(f"{path}: is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """The path itself or, for a pipe such as `/dev/stdin`, a passing copy that can be read more than once."""
    if not (os.path.exists(path) and path.is_fifo()):  # noqa: PTH110 (Path.exists raises where it may not look)
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        with path.open("rb") as pipe, copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        try:
            yield copy
        except PhonoscopeError as error:
            raise type(error)(str(error).replace(str(copy), str(path))) from error


@contextmanager
def atomic_write(
    path: str | os.PathLike[str], mode: str = "w", before_naming: Callable[[Path], None] | None = None
) -> Iterator[IO[Any]]:
    """A file that takes its name only once it is complete. `mode` is "w" (UTF-8) or "wb".

    Missing folders are made. After a fault, whatever had the name before is still there. It replaces any
    file, so what goes where a user says is written through `results.Results`.
    """
    path = Path(path)
    # Short, since the real name may already be as long as names can be.
    partial = path.parent / f".{os.urandom(6).hex()}.partial"
    text_options: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open(mode, **text_options) as file:
                yield file
            if before_naming:
                before_naming(partial)
            partial.replace(path)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
    except OSError as error:
        blocking = [parent for parent in path.parents if os.path.isfile(parent)]  # noqa: PTH113
        cause = f"{blocking[0]} is not a folder" if blocking else str(error.strerror or error).lower()
        raise OutputError(f"{path}: can't be written: {cause}") from error
