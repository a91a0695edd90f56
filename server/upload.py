"""`/file`: the page sends a whole file, and gets back its sound and its rows.

Browsers resample what they decode, mix channels and place a film's sound each in their own way, so the file
is read here, as `detect` reads it. After `end` come `audio`, and then the messages of a stream, with the
mono samples between them as binary `s16le`. Only the page speaks this, so it is not in the manual.
"""

import asyncio
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from phonoscope.errors import PhonoscopeError
from phonoscope.formats.audio import AUDIO_SUFFIXES, AudioFile

from .log import log_fault
from .protocol import ProtocolError, StreamRequest, error_message, message, parse_end, query_of
from .session import Session
from .settings import ServerSettings

LONGEST_MINUTES = 30
LARGEST_MEGABYTES = 1000
# Of all the files that one process holds at once.
HELD_MEGABYTES = 4000
_NO_LIMIT = "“phonoscope detect” has no limit"


class Upload:
    """`uploads` holds all that are running, and this one while it is."""

    def __init__(
        self, connection: ServerConnection, settings: ServerSettings, uploads: set["Upload"]
    ) -> None:
        self._connection = connection
        self._settings = settings
        self._uploads = uploads
        self._size_bytes = 0

    def stop(self) -> None:
        """The page still has the file, so nothing is lost by hanging up."""
        self._connection.transport.abort()

    async def run(self) -> None:
        assert self._connection.request
        # FFmpeg tells a few formats apart by their suffix.
        suffix = Path(query_of(self._connection.request.path).get("name", "")).suffix.lower()
        with TemporaryDirectory(prefix="phonoscope-") as folder, suppress(ConnectionClosed, TimeoutError):
            path = Path(folder, f"upload{suffix if suffix in AUDIO_SUFFIXES else ''}")
            self._uploads.add(self)
            try:
                await self._receive(path)
                await self._analyse(path)
            except (PhonoscopeError, OSError) as error:
                cause = _without(path, str(error) or f"stalled for {self._settings.idle_s:g} s")
                log_fault(self._connection, f"a file: {cause}")
                await self._send([error_message(cause)])
            finally:
                self._uploads.remove(self)

    async def _receive(self, path: Path) -> None:
        with path.open("wb") as file:
            while isinstance(data := await self._next_message(), bytes):
                self._size_bytes += len(data)
                if self._size_bytes > LARGEST_MEGABYTES * 1e6:
                    raise ProtocolError(f"is over {LARGEST_MEGABYTES} MB; {_NO_LIMIT}")
                if sum(upload._size_bytes for upload in self._uploads) > HELD_MEGABYTES * 1e6:
                    raise ProtocolError("must wait, as the server is busy with other files")
                file.write(data)
                await self._send([message("received", bytes=self._size_bytes)])
        parse_end(data)

    async def _analyse(self, path: Path) -> None:
        loop = asyncio.get_running_loop()
        # The thread is left first, so the file is never closed under it.
        with await asyncio.to_thread(AudioFile, path) as audio, ThreadPoolExecutor(1) as thread:
            _check_length(audio.duration_s or 0)
            session = Session(StreamRequest(audio.sample_rate, "f32le", phones=True), self._settings)
            described = message("audio", sample_rate=audio.sample_rate, duration_s=audio.duration_s)
            await self._send([described, session.ready()])
            blocks = audio.blocks()
            while (block := await loop.run_in_executor(thread, next, blocks, None)) is not None:
                await self._send([_as_s16le(block)], text=False)
                for replies in session.receive(block.tobytes()):
                    await self._send(replies)
                _check_length(session.duration_s)
            await self._send(session.finish())
            if audio.warning:
                await self._send([message("warning", message=_without(path, audio.warning))])
            await self._send([session.done("end")])

    async def _next_message(self) -> str | bytes:
        async with asyncio.timeout(self._settings.idle_s):
            return await self._connection.recv()

    async def _send(self, replies: Iterable[bytes], text: bool = True) -> None:
        async with asyncio.timeout(self._settings.idle_s):
            for reply in replies:
                await self._connection.send(reply, text=text)
        await asyncio.sleep(0)  # Other clients' turn.


def _check_length(duration_s: float) -> None:
    if duration_s > LONGEST_MINUTES * 60 + 1:  # The page's own recordings stop just past the limit.
        raise ProtocolError(f"is over {LONGEST_MINUTES} minutes long; {_NO_LIMIT}")


def _as_s16le(samples: np.ndarray) -> bytes:
    return (samples * 32768).round().clip(-32768, 32767).astype("<i2").tobytes()


def _without(path: Path, words: str) -> str:
    return words.removeprefix(f"{path}: ")
