"""A download that resumes where it broke off, and takes its name only once it is verified."""

import hashlib
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

import platformdirs
import requests

from phonoscope.errors import CorpusError
from phonoscope.progress import progress_bar

MAX_DOWNLOAD_BYTES = 16 * 10**9
ATTEMPTS = 4
TIMEOUT_S = 60
CHUNK_BYTES = 1 << 16

# Without it a server may compress, and then its lengths and ranges don't count the file's own bytes.
_AS_STORED = {"Accept-Encoding": "identity"}
_BROKEN_CONNECTION = (requests.ConnectionError, requests.Timeout, requests.exceptions.ChunkedEncodingError)


def download(
    url: str, folder: Path | None = None, *, name: str | None = None, sha256: str | None = None
) -> Path:
    """The file at `url`, kept in `folder` or the user's cache. One that is already there is not fetched.

    The length is always checked against the server's, and the content against `sha256` if that is given.
    """
    folder = folder or platformdirs.user_cache_path("phonoscope", appauthor=False)
    path = folder / (name or PurePosixPath(urlsplit(url).path).name)
    if path.exists() and _matches(path, sha256):
        return path
    folder.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.part")
    version = path.with_name(f"{path.name}.part-version")
    for attempts_left in reversed(range(ATTEMPTS)):
        try:
            _complete(url, partial, version)
            break
        except requests.RequestException as error:
            if not (attempts_left and isinstance(error, _BROKEN_CONNECTION)):
                raise _failure(url, error) from None
    version.unlink(missing_ok=True)
    if not _matches(partial, sha256):
        partial.unlink()
        raise CorpusError(f"{url} arrived damaged, or has changed: its SHA-256 is not {sha256}")
    return partial.replace(path)


def remote_bytes(url: str) -> int | None:
    """The size of the file at `url`, if its server says."""
    try:
        response = requests.head(url, headers=_AS_STORED, timeout=TIMEOUT_S, allow_redirects=True)
        response.raise_for_status()
    except requests.RequestException as error:
        raise _failure(url, error) from None
    return _length(response)


def _complete(url: str, partial: Path, version: Path) -> None:
    """Adds what `partial` lacks. `version` names the edition of the file that it is the start of."""
    held = partial.stat().st_size if partial.exists() and version.exists() else 0
    resumption = {"Range": f"bytes={held}-", "If-Range": version.read_text()} if held else {}
    with requests.get(url, headers=_AS_STORED | resumption, timeout=TIMEOUT_S, stream=True) as response:
        if held and response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            if response.headers.get("Content-Range") != f"bytes */{held}":
                partial.unlink()
                _complete(url, partial, version)
            return
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            held = 0
            partial.write_bytes(b"")
            version.unlink(missing_ok=True)
            if edition := response.headers.get("ETag") or response.headers.get("Last-Modified"):
                version.write_text(edition)
        length = _length(response)
        total = None if length is None else held + length
        with partial.open("ab") as file, progress_bar(partial.stem, total, held) as advance:
            for chunk in response.iter_content(CHUNK_BYTES):
                if max(file.tell(), total or 0) > MAX_DOWNLOAD_BYTES:
                    raise CorpusError(f"{url} is over the limit of {MAX_DOWNLOAD_BYTES // 10**9} GB")
                advance(file.write(chunk))


def _length(response: requests.Response) -> int | None:
    length = response.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else None


def _matches(path: Path, sha256: str | None) -> bool:
    if sha256 is None:
        return True
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == sha256


def _failure(url: str, error: requests.RequestException) -> CorpusError:
    if error.response is not None:
        cause = f"the server answered {error.response.status_code} {error.response.reason}"
    elif isinstance(error, requests.exceptions.SSLError):
        cause = "the server's certificate is not trusted"
    elif isinstance(error, _BROKEN_CONNECTION):
        cause = "no connection, or it broke off. Run the command again to resume"
    else:
        cause = str(error)
    return CorpusError(f"can't download {url}: {cause}")
