"""One process of the server: it routes requests, holds conversations, and ends them in order."""

import asyncio
import socket
import ssl
from collections.abc import Callable, MutableSequence
from http import HTTPStatus

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from phonoscope.errors import SettingsError

from .access import refusal
from .connection import Connection
from .conversation import CLOSE_S, Conversation
from .log import log_fault
from .protocol import (
    MAX_BACKLOG_BYTES,
    MAX_MESSAGE_BYTES,
    StreamRequest,
    error_message,
    message,
)
from .scorer import Scorer
from .session import Session
from .settings import ServerSettings
from .site import Site, respond
from .upload import Upload

SHUTDOWN_S = 5.0


class Service:
    """`client_counts` has an entry for each worker, and this one writes only to entry `worker`."""

    def __init__(self, settings: ServerSettings, client_counts: MutableSequence[int], worker: int) -> None:
        self._settings = settings
        self._client_counts = client_counts
        self._worker = worker
        self._tls = _tls_context(settings)
        self._site = Site()
        self._scorer = Scorer(settings.model)
        self._conversations: dict[Conversation | Upload, ServerConnection] = {}
        self._uploads: set[Upload] = set()
        _warm_up(settings)

    async def run(self, listener: socket.socket, stop: socket.socket, on_ready: Callable[[], None]) -> None:
        """Serves until the other end of `stop` is closed."""
        server = await serve(
            self._converse,
            sock=listener,
            backlog=1024,
            ssl=self._tls,
            process_request=self._route,
            create_connection=Connection,
            # Audio hardly compresses, and a client's idleness is judged by its audio, not by pings.
            compression=None,
            ping_interval=None,
            close_timeout=CLOSE_S,
            max_size=MAX_MESSAGE_BYTES,
            max_queue=1,
            write_limit=MAX_BACKLOG_BYTES,
            server_header=None,
        )
        on_ready()
        stop.setblocking(False)
        await asyncio.get_running_loop().sock_recv(stop, 1)
        server.close(close_connections=False)
        for conversation in self._conversations:
            conversation.stop()
        closing = [asyncio.create_task(client.wait_closed()) for client in self._conversations.values()]
        if closing:
            await asyncio.wait(closing, timeout=SHUTDOWN_S)
        for client in self._conversations.values():
            client.transport.abort()
        self.close()

    def close(self) -> None:
        self._scorer.close()

    def _route(self, connection: ServerConnection, request: Request) -> Response | None:
        """None lets the WebSocket open."""
        name = _name(request)
        clients, max_clients = sum(self._client_counts), self._settings.max_clients
        if name == "/health":
            return respond(HTTPStatus.OK, message("health", clients=clients, max_clients=max_clients))
        if name not in ("/stream", "/file"):
            return self._site.get(name) or respond(
                HTTPStatus.NOT_FOUND, error_message("the page is at /, and the WebSocket at /stream")
            )
        refused = refusal(request, self._settings)
        if not refused and clients >= max_clients:
            refused = HTTPStatus.SERVICE_UNAVAILABLE, f"the server is full, at {max_clients} clients"
        if "Upgrade" not in request.headers:
            # This is how a page learns why its WebSocket was refused, and that has been logged.
            refused = refused or (HTTPStatus.UPGRADE_REQUIRED, f"{name} takes only WebSocket connections")
        elif refused:
            log_fault(connection, refused[1])
        else:
            return None
        status, cause = refused
        return respond(status, error_message(cause))

    async def _converse(self, connection: ServerConnection) -> None:
        assert connection.request
        conversation = (
            Upload(connection, self._settings, self._uploads)
            if _name(connection.request) == "/file"
            else Conversation(connection, self._settings, self._scorer)
        )
        self._conversations[conversation] = connection
        self._client_counts[self._worker] += 1
        try:
            await conversation.run()
        finally:
            del self._conversations[conversation]
            self._client_counts[self._worker] -= 1


def _name(request: Request) -> str:
    return request.path.partition("?")[0]


def _warm_up(settings: ServerSettings) -> None:
    """Loads the model and compiled code now: the first client to need them would stall all the others."""
    for request in (
        StreamRequest(16_000, phones=True),
        StreamRequest(16_000, channels=2),
        StreamRequest(48_000, "f32le", channels=2),
    ):
        session = Session(request, settings)
        for replies in session.receive(bytes(request.sample_rate * 4)):
            list(replies)
        list(session.finish())


def _tls_context(settings: ServerSettings) -> ssl.SSLContext | None:
    if settings.certificate is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(settings.certificate, settings.key)
    except OSError as error:
        raise SettingsError(
            f"{settings.certificate}: TLS needs a PEM certificate and its private key: {error}"
        ) from error
    return context
