"""The server's log: one line for each fault. A request's address is never in it: that holds the token."""

import logging

from websockets.asyncio.server import ServerConnection

from phonoscope.progress import printable

from .protocol import MAX_ERROR_CHARACTERS

logger = logging.getLogger("phonoscope.server")


class _OneLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        cause = f": {record.exc_info[1]!r}" if record.exc_info else ""
        text = printable((record.getMessage() + cause)[:MAX_ERROR_CHARACTERS])
        return f"{self.formatTime(record, '%Y-%m-%d %H:%M:%S')} {text}"


def log_to_stderr() -> None:
    """Warnings only: below that, websockets logs every connection, and whole requests."""
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])


def log_fault(connection: ServerConnection, cause: str) -> None:
    host, port, *_ = connection.remote_address or ("?", "?")
    logger.warning("%s:%s %s", host, port, cause)
