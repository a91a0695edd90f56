"""One client from `ready` to the close, and the one place where its faults become messages."""

import asyncio
from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from phonoscope.errors import PhonoscopeError

from .log import log_fault
from .protocol import End, ProtocolError, error_message, parse_end, parse_request
from .scorer import Scorer
from .session import Session
from .settings import ServerSettings

# A client with audio waiting computes for this long, then lets the others go.
TURN_S = 0.001
# At shutdown: how long audio that is on its way is still taken.
LAST_AUDIO_S = 0.25
# How long a client has to read the last messages.
CLOSE_S = 30.0


class Conversation:
    def __init__(self, connection: ServerConnection, settings: ServerSettings, scorer: Scorer) -> None:
        self._connection = connection
        self._settings = settings
        self._scorer = scorer
        self._loop = asyncio.get_running_loop()
        self._turn_ends = 0.0
        self._last_heard = self._loop.time()
        # Replies wait here while they are sent, so that an interruption loses none.
        self._outbox: deque[bytes] = deque()
        self._sending = False
        self._stopping = False
        self._receiving: asyncio.Timeout | None = None

    def stop(self) -> None:
        """Ends the stream soon, as if the client had."""
        self._stopping = True
        if self._receiving and not self._receiving.expired():
            self._receiving.reschedule(self._loop.time() + LAST_AUDIO_S)

    async def run(self) -> None:
        try:
            code = await self._converse()
        except ConnectionClosed as closed:
            if closed.rcvd or not closed.sent:  # Else the connection found a fault, and has logged it.
                log_fault(self._connection, "hung up before its stream was done")
            return
        except Exception as error:
            expected = isinstance(error, PhonoscopeError)
            cause = str(error) if expected else f"internal error: {error!r}"
            code = CloseCode.POLICY_VIOLATION if expected else CloseCode.INTERNAL_ERROR
            log_fault(self._connection, cause)
            self._outbox.append(error_message(cause))
        await self._close(code)

    async def _converse(self) -> CloseCode:
        assert self._connection.request
        session = Session(parse_request(self._connection.request.path), self._settings)
        await self._send([session.ready(self._scorer.languages)])
        end = await self._receive_until_stopped(session)
        self._outbox += session.finish()
        if end is None:
            self._outbox.append(session.done("shutdown"))
            return CloseCode.GOING_AWAY
        if end.ipa is not None or end.text is not None:
            self._outbox.append(await self._scorer.score(session.utterance(), end))
        self._outbox.append(session.done("end"))
        return CloseCode.NORMAL_CLOSURE

    async def _receive_until_stopped(self, session: Session) -> End | None:
        """None if the server is stopping."""
        self._watch = self._loop.call_later(self._settings.idle_s, self._watch_idleness)
        try:
            async with asyncio.timeout(None) as self._receiving:
                return await self._receive(session)
        except TimeoutError:
            if self._stopping:
                return None
            fault = "results went unread" if self._sending else "no audio came"
            advice = ": read while you send" if self._sending else ""
            raise ProtocolError(f"{fault} for {self._settings.idle_s:g} s{advice}") from None
        finally:
            self._receiving = None
            self._watch.cancel()

    def _watch_idleness(self) -> None:
        """One timer that looks now and then, since a timer for each message costs as much as its audio."""
        deadline = self._last_heard + self._settings.idle_s
        if deadline > self._loop.time():
            self._watch = self._loop.call_at(deadline, self._watch_idleness)
        elif self._receiving and not self._receiving.expired():
            self._receiving.reschedule(deadline)

    async def _receive(self, session: Session) -> End:
        while True:
            data = await self._connection.recv()
            if isinstance(data, str):
                return parse_end(data)
            for replies in session.receive(data):
                await self._send(replies)
                self._last_heard = self._loop.time()
                await self._share_the_loop()
            await self._share_the_loop()

    async def _send(self, replies: Iterable[bytes] = ()) -> None:
        self._outbox += replies
        self._sending = True
        while self._outbox:
            await self._connection.send(self._outbox.popleft(), text=True)
        self._sending = False

    async def _share_the_loop(self) -> None:
        """`recv` and `send` don't yield while they have nothing to wait for."""
        if self._loop.time() > self._turn_ends:
            await asyncio.sleep(0)
            self._turn_ends = self._loop.time() + TURN_S

    async def _close(self, code: CloseCode) -> None:
        # A client that is stuck in sending can't read why, and its own close frame waits behind its audio.
        discarding = asyncio.create_task(self._discard_input())
        try:
            async with asyncio.timeout(CLOSE_S):
                await self._send()
                await self._connection.close(code)
        except (TimeoutError, ConnectionClosed):
            self._connection.transport.abort()
        finally:
            discarding.cancel()

    async def _discard_input(self) -> None:
        with suppress(ConnectionClosed):
            while True:
                await self._connection.recv(decode=False)
                await self._share_the_loop()
