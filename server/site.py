"""Plain HTTP: the page, its files, and JSON answers."""

from http import HTTPStatus
from pathlib import Path

from websockets.datastructures import Headers
from websockets.http11 import Response

from phonoscope.feature_guide import GUIDE_PATH
from phonoscope.models import SAMPLE

PAGE_FOLDER = Path(__file__).with_name("page")
# Not from `mimetypes`: on Windows that reads the registry, which may call scripts plain text.
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".flac": "audio/flac",
}
_HEADERS = {
    "Connection": "close",
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Site:
    """Files are read once, by a fixed list of names: no request ever becomes a path on disk."""

    def __init__(self) -> None:
        paths = {f"/{path.name}": path for path in PAGE_FOLDER.iterdir() if path.suffix in _CONTENT_TYPES}
        paths |= {"/": PAGE_FOLDER / "index.html", "/feature-guide.json": GUIDE_PATH, "/sample.flac": SAMPLE}
        self._files = {name: (path.read_bytes(), path.suffix) for name, path in paths.items()}

    def get(self, name: str) -> Response | None:
        return respond(HTTPStatus.OK, *self._files[name]) if name in self._files else None


def respond(status: HTTPStatus, body: bytes, suffix: str = ".json") -> Response:
    headers = {"Content-Type": _CONTENT_TYPES[suffix], "Content-Length": str(len(body)), **_HEADERS}
    return Response(status.value, status.phrase, Headers(headers), body)
