"""A WebSocket connection that takes fair turns and explains the faults which websockets itself finds."""

import asyncio
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode
from websockets.protocol import State

from .log import log_fault
from .protocol import MAX_BACKLOG_BYTES, MAX_MESSAGE_BYTES, error_message

# asyncio would read 256 kB at once. As one-byte messages, parsing that holds everyone else up for 100 ms.
READ_BYTES = 16 << 10


class Connection(ServerConnection, asyncio.BufferedProtocol):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._buffer = memoryview(bytearray(READ_BYTES))
        # websockets has no hook between finding a fault, such as too large a message, and closing.
        self._fail = self.protocol.fail
        self.protocol.fail = self._explain_and_fail  # type: ignore[method-assign]

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        self.data_received(self._buffer[:nbytes].tobytes())
        # Answers to pings are written without back-pressure.
        if self.paused and self.transport.get_write_buffer_size() > 2 * MAX_BACKLOG_BYTES:
            self.transport.abort()

    def _explain_and_fail(self, code: int, reason: str = "") -> None:
        if self.state is State.OPEN and code != CloseCode.ABNORMAL_CLOSURE:
            cause = f"not valid WebSocket data: {reason}"
            if code == CloseCode.MESSAGE_TOO_BIG:
                cause = f"a message may hold {MAX_MESSAGE_BYTES >> 20} MiB, so send smaller ones: {reason}"
            log_fault(self, cause)
            self.protocol.send_text(error_message(cause))
        self._fail(code, reason)
