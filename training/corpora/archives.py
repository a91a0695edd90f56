"""The files inside a ZIP or gzipped tar archive. Their paths are never used, so none can lead anywhere."""

import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from phonoscope.errors import CorpusError
from phonoscope.progress import progress_bar

MAX_UNPACKED_BYTES = 32 * 10**9
MAX_MEMBER_BYTES = 256 * 10**6
MAX_MEMBERS = 1_000_000

_READ_BYTES = 1 << 20


class DamagedArchiveError(CorpusError):
    """An archive that fails its own checks."""


def read_members(archive: Path) -> Iterator[tuple[str, bytes]]:
    """The bare name and the content of each regular file, once that has passed the archive's CRC."""
    members = _zip_members if archive.suffix == ".zip" else _tar_members
    try:
        for path, content in members(archive):
            yield PureWindowsPath(path).name, content  # This kind splits at either slash.
    except (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise DamagedArchiveError(f"{archive.name} is damaged: {error}") from error


def _zip_members(archive: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(archive) as opened:
        members = [member for member in opened.infolist() if not member.is_dir()]
        _check_sizes(archive, [member.file_size for member in members])
        with progress_bar(f"Unpacking {archive.name}", len(members)) as advance:
            for member in members:
                with opened.open(member) as file:
                    yield member.filename, file.read(member.file_size + 1)
                advance()


def _tar_members(archive: Path) -> Iterator[tuple[str, bytes]]:
    # Gzip's only CRC is at its end, where tarfile never reads.
    with gzip.open(archive) as stream:
        while stream.read(_READ_BYTES):
            if stream.tell() > MAX_UNPACKED_BYTES:
                raise _too_large(archive)
        total_bytes = stream.tell()
    unpacked_bytes = 0
    with (
        tarfile.open(archive, "r:gz") as opened,
        progress_bar(f"Unpacking {archive.name}", total_bytes) as advance,
    ):
        for count, member in enumerate(opened, 1):
            unpacked_bytes += member.size  # A sparse file is larger than its share of the stream.
            if count > MAX_MEMBERS or member.size > MAX_MEMBER_BYTES or unpacked_bytes > MAX_UNPACKED_BYTES:
                raise _too_large(archive)
            if member.isfile() and (file := opened.extractfile(member)):
                yield member.name, file.read()
            advance(member.size)


def _check_sizes(archive: Path, sizes: list[int]) -> None:
    if (
        len(sizes) > MAX_MEMBERS
        or max(sizes, default=0) > MAX_MEMBER_BYTES
        or sum(sizes) > MAX_UNPACKED_BYTES
    ):
        raise _too_large(archive)


def _too_large(archive: Path) -> CorpusError:
    return CorpusError(
        f"{archive.name} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB, "
        f"{MAX_MEMBER_BYTES // 10**6} MB a file or {MAX_MEMBERS:,} files"
    )
