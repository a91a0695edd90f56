"""Who may open a stream."""

import hmac
from http import HTTPStatus
from urllib.parse import urlsplit

from websockets.http11 import Request

from .protocol import query_of
from .settings import ServerSettings, is_loopback


def refusal(request: Request, settings: ServerSettings) -> tuple[HTTPStatus, str] | None:
    """The status and cause, or None if the request may go on."""
    for origin in request.headers.get_all("Origin"):
        if not _is_allowed(origin.lower(), request, settings):
            return HTTPStatus.FORBIDDEN, f"pages from {origin!r} may not connect: see --allow-origin"
    if settings.token is not None:
        # Spaces at either end come of pasting, on this side or the other.
        given, token = query_of(request.path).get("token", "").strip(), settings.token.strip()
        if not hmac.compare_digest(given.encode(), token.encode(errors="surrogateescape")):
            return HTTPStatus.UNAUTHORIZED, "the token is wrong" if given else "add token= to the address"
    return None


def _is_allowed(origin: str, request: Request, settings: ServerSettings) -> bool:
    if origin in (allowed.lower().rstrip("/") for allowed in settings.allowed_origins):
        return True
    try:
        page = urlsplit(origin)
    except ValueError:
        return False
    is_own = [host.lower() for host in request.headers.get_all("Host")] == [page.netloc]
    # Any site can point its own name at 127.0.0.1, so without a token the name must be a loopback one too.
    return is_own and (settings.token is not None or is_loopback(page.hostname or ""))
