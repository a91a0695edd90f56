"""Writing a command's results without ever replacing somebody's own file.

Each folder of results has a hidden ledger, with a line for every file that a command has written there. Only
a file that is still as its line says may be replaced. Lines are only added, so processes need no lock.
"""

import os
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from .errors import OutputError
from .files import atomic_write

LEDGER_NAME = ".phonoscope-results"
_LEDGER_VERSION = 1
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)


@dataclass(frozen=True, slots=True)
class Results:
    """The files of one command, such as "detect", and whether its user said `--overwrite`."""

    command: str
    overwrite: bool = False

    def check(self, path: str | os.PathLike[str]) -> None:
        """Refuses a name that is taken. Call it before long work; `write` checks in any case."""
        path = Path(path)
        if self.overwrite or not os.path.lexists(path):
            return
        try:
            if path.is_file() and (not path.stat().st_size or self._wrote(path)):
                return
        except OSError as error:
            raise OutputError(f"{path}: can't be written: {str(error.strerror).lower()}") from error
        raise OutputError(
            f"{path}: is your own, or edited, and is kept: choose another --out, or give --overwrite"
        )

    @contextmanager
    def write(self, path: str | os.PathLike[str], mode: str = "w") -> Iterator[IO[Any]]:
        """As `atomic_write`, for a file of any type that the same command may replace later."""
        path = Path(path)

        def claim(complete: Path) -> None:
            self.check(path)  # Now, since the user may have saved a file there during the work.
            line = self._line(path, complete)
            if path.exists() and line in _first_lines(path.parent.absolute()):
                return
            # A ledger that can't be written, as in a shared folder, only makes the next run more careful.
            with suppress(OSError), open(os.open(path.parent / LEDGER_NAME, _APPEND, 0o666), "wb") as ledger:  # noqa: PTH123
                ledger.write(line + b"\n")

        with atomic_write(path, mode, claim) as file:
            yield file

    def _wrote(self, path: Path) -> bool:
        line = self._line(path, path)
        if line in _first_lines(path.parent.absolute()) or line in (ledger := _ledger(path.parent)):
            return True
        if self.command != "detect" or _name_key(path) in ledger:
            return False
        from .formats.first_results import is_first_result

        return is_first_result(path)

    def _line(self, path: Path, content: Path) -> bytes:
        checksum = 0
        with content.open("rb", buffering=0) as file:
            while data := file.read(1 << 20):
                checksum = zlib.crc32(data, checksum)
            size = file.tell()
        return b"%b%b %d %08x" % (_name_key(path), self.command.encode(), size, checksum)


def _name_key(path: Path) -> bytes:
    """Not the name itself, which may be a speaker's and would outlast the file."""
    name = os.fsencode(unicodedata.normalize("NFC", path.name).casefold())
    return b"v%d %08x " % (_LEDGER_VERSION, zlib.crc32(name))


def _ledger(folder: Path) -> bytes:
    try:
        return (folder / LEDGER_NAME).read_bytes()
    except OSError:
        return b""


@lru_cache(maxsize=16)
def _first_lines(folder: Path) -> frozenset[bytes]:
    """As this process first saw them: reading a ledger again for each of its files would be quadratic."""
    return frozenset(_ledger(folder).splitlines())
