"""A real server on a free loopback port, and a client for it."""

import asyncio
import json
import queue
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from phonoscope.formats.audio import read_speech
from phonoscope.models import SAMPLE
from phonoscope.server.service import Service
from phonoscope.server.settings import ServerSettings

PHONOSCOPE = [sys.executable, "-m", "phonoscope.cli"]
END = '{"type": "end"}'
PATIENCE_S = 60


@dataclass
class Server:
    address: str
    service: Service | None = None
    loop: asyncio.AbstractEventLoop | None = None

    def connect(self, query="sample_rate=16000", scheme="ws", path="stream", **options):
        return connect(f"{scheme}://{self.address}/{path}?{query}", proxy=None, close_timeout=1, **options)

    def exchange(self, messages, query="sample_rate=16000", **options):
        with self.connect(query, **options) as client:
            with suppress(ConnectionClosed):
                for message in messages:
                    client.send(message)
            return read_replies(client)

    def get(self, path):
        connection = HTTPConnection(self.address, timeout=PATIENCE_S)
        connection.request("GET", path)
        with connection.getresponse() as response:
            return response.status, response.headers, response.read()

    @contextmanager
    def frozen(self):
        """Its sockets stay open, and nothing answers on them."""
        stopped, thawed = threading.Event(), threading.Event()
        self.loop.call_soon_threadsafe(lambda: (stopped.set(), thawed.wait()))
        try:
            assert stopped.wait(PATIENCE_S)
            yield
        finally:
            thawed.set()

    def client_count(self):
        return json.loads(self.get("/health")[2])["clients"]


@dataclass
class Replies:
    messages: list = field(default_factory=list)
    code: int | None = None
    audio: bytes = b""

    def of(self, kind):
        return [message for message in self.messages if message["type"] == kind]

    @property
    def table(self):
        return np.array([row for message in self.of("frames") for row in message["rows"]], float)

    @property
    def error(self):
        assert self.messages[-1]["type"] == "error"
        return self.messages[-1]["message"]


def read_replies(client):
    replies = Replies()
    try:
        while True:
            if isinstance(data := client.recv(PATIENCE_S), bytes):
                replies.audio += data
            else:
                replies.messages.append(json.loads(data))
    except ConnectionClosed as closed:
        replies.code = closed.rcvd and closed.rcvd.code
    return replies


@contextmanager
def server_thread(port=0, **settings):
    """In this process, which is quicker to start and lets a test read the log."""
    service = Service(ServerSettings(**settings), [0], worker=0)
    running, stop = socket.socketpair()
    loops = queue.Queue()
    with socket.create_server(("127.0.0.1", port)) as listener, stop:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        serving = service.run(listener, stop, lambda: loops.put(asyncio.get_running_loop()))
        thread = threading.Thread(target=asyncio.run, args=[serving])
        thread.start()
        try:
            yield Server(address, service, loops.get(timeout=PATIENCE_S))
        finally:
            running.close()
            thread.join()


@contextmanager
def server_process(*options):
    command = [*PHONOSCOPE, "serve", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process.stdout.readline().split("/")[2]), process
        finally:
            process.terminate()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def speech(seconds=2.0):
    """The sample as int16 at 16 kHz, repeated as needed."""
    return np.resize(read_speech(SAMPLE) * 32767, round(seconds * 16000)).astype("<i2")


def refrain():
    """The sample's first second of speech, for a microphone to hear over and over."""
    return speech(1.25)[4000:]


def cut(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def assert_same_rows(table, frames):
    """Within the rounding of text: 0.1 for hertz and decibels, 0.001 for probabilities."""
    assert table.shape == frames.table.shape
    for values, name in zip(table.T, frames.columns, strict=True):
        rounding = {"time": 1e-4, "intensity": 0.1, "f0": 0.1, "f1": 0.1, "f2": 0.1, "f3": 0.1}.get(
            name, 1e-3
        )
        np.testing.assert_allclose(values, frames[name], rtol=1e-4, atol=rounding, err_msg=name)
