"""Latency, correctness and memory of `phonoscope serve` on one core, over loopback. It takes about a minute.

python benchmarks/load.py [--clients 100] [--seconds 10] [--minutes 60] [--connections 1000] [--audio FILE]

Prints the tables of docs/protocol.md, and exits with 1 if any client's rows differ from `detect`'s.
"""

import argparse
import asyncio
import gc
import json
import multiprocessing
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, partial

import av
import numpy as np
import psutil
from served import served
from websockets.asyncio.client import ClientConnection, connect

import phonoscope
from phonoscope.formats.audio import read_speech
from phonoscope.formats.export import column_decimals
from phonoscope.models import SAMPLE
from phonoscope.server.protocol import StreamRequest
from phonoscope.server.session import Session
from phonoscope.server.settings import ServerSettings

END = json.dumps({"type": "end"})


@dataclass
class Signal:
    samples: np.ndarray
    rate: int

    @property
    def encoding(self) -> str:
        return "s16le" if self.samples.dtype == np.int16 else "f32le"

    @cached_property
    def reference(self):
        return phonoscope.detect(self.samples, sample_rate=self.rate)

    def chunks(self, chunk_s: float) -> list[memoryview]:
        step = round(chunk_s * self.rate)
        return [self.samples[at : at + step].data.cast("B") for at in range(0, len(self.samples), step)]

    def connect(self, address: str) -> connect:
        url = f"ws://{address}/stream?sample_rate={self.rate}&encoding={self.encoding}"
        return connect(url, proxy=None, compression=None, ping_interval=None)


def make_signals(path: str, seconds: float) -> list[Signal]:
    """Four stretches of the speech, so that rows sent to the wrong client would show."""
    signals = []
    for index in range(4):
        speech = np.resize(np.roll(read_speech(path), index * 5000), round(seconds * 16_000))
        if index % 2:
            frame = av.AudioFrame.from_ndarray(speech[None], format="flt", layout="mono")
            frame.sample_rate = 16_000
            (frame,) = av.AudioResampler(format="flt", layout="mono", rate=48_000).resample(frame)
            signals.append(Signal(frame.to_ndarray()[0].copy(), 48_000))
        else:
            signals.append(Signal((speech.clip(-1, 1) * 32767).astype(np.int16), 16_000))
    return signals


async def read_all(socket: ClientConnection) -> list[tuple[float, str | bytes]]:
    return [(time.perf_counter(), text) async for text in socket]


async def speak(socket: ClientConnection, signal: Signal, chunk_s: float, start: float):
    """Sends each chunk when a microphone that began at `start` would have finished it."""
    reading = asyncio.create_task(read_all(socket))
    for number, chunk in enumerate(signal.chunks(chunk_s), start=1):
        await asyncio.sleep(start + number * chunk_s - time.perf_counter())
        await socket.send(chunk)
    await socket.send(END)
    return signal, start, await reading


def judge(signal: Signal, start: float, arrivals: list) -> tuple[np.ndarray, bool]:
    """Each row's delay from its own `time`, and whether the rows equal `detect`'s within rounding."""
    messages = [(arrival, json.loads(text)) for arrival, text in arrivals]
    timed = [(arrival, row) for arrival, message in messages for row in message.get("rows", [])]
    rows = np.array([row for _, row in timed], float)
    expected = signal.reference
    rounding = [0.51 * 10.0 ** -column_decimals(column) for column in expected.columns]
    same = rows.shape == expected.table.shape and np.isclose(rows, expected.table, 1e-4, rounding, True).all()
    return np.array([arrival - start - row[0] for arrival, row in timed]), bool(same)


async def measure_latency(title, address, server, signals, clients: int, chunk_s: float) -> bool:
    chosen = [signals[(index + 1) % len(signals)] for index in range(clients)]
    sockets = [await signal.connect(address) for signal in chosen]
    start, cpu_before = time.perf_counter() + 0.1, sum(server.cpu_times()[:2])
    starts = start + np.random.default_rng(0).uniform(0, chunk_s, clients)
    results = await asyncio.gather(*map(speak, sockets, chosen, [chunk_s] * clients, starts))
    cpu_s = sum(server.cpu_times()[:2]) - cpu_before
    share = cpu_s * chosen[0].rate / len(chosen[0].samples)
    delays, same = zip(*(judge(*result) for result in results), strict=True)
    p50, p99, most = np.percentile(np.concatenate(delays) * 1000, [50, 99, 100])
    print(
        f"| {title} | {p50:.0f} | {p99:.0f} | {most:.0f} | {share:.0%} | {sum(same)} of {clients} |",
        flush=True,
    )
    return all(same)


async def hurry(
    address: str, signal: Signal, chunks: list, end: str = END, after_chunk=lambda number: None
) -> None:
    """Sends as fast as the server takes it."""

    async def discard(socket: ClientConnection) -> None:
        async for _ in socket:
            pass

    async with signal.connect(address) as socket:
        reading = asyncio.create_task(discard(socket))
        for number, chunk in enumerate(chunks):
            await socket.send(chunk)
            await asyncio.sleep(0)
            after_chunk(number)
        await socket.send(end)
        await reading


def misbehave(address: str, signal: Signal, started, stop) -> None:
    async def again(chunks: list, end: str = END) -> None:
        while not stop.is_set():
            await hurry(address, signal, chunks, end)

    async def never_read() -> None:
        socket = await signal.connect(address)
        with suppress(TimeoutError):
            while True:
                await asyncio.wait_for(socket.send(whole), 1)
        await asyncio.to_thread(stop.wait)
        socket.transport.abort()

    async def together() -> None:
        started.set()
        scored = json.dumps({"type": "end", "ipa": "a n a"})
        await asyncio.gather(
            again([whole] * 10), again([b"\0"] * 20_000), again([whole], scored), never_read()
        )

    whole = signal.samples.tobytes()
    asyncio.run(together())


@contextmanager
def bad_neighbours(address: str, signal: Signal) -> Iterator[None]:
    """In another process, so that they load the server and not the clients being timed."""
    context = multiprocessing.get_context("spawn")
    started, stop = context.Event(), context.Event()
    process = context.Process(target=misbehave, args=(address, signal, started, stop))
    process.start()
    started.wait()
    yield
    stop.set()
    process.join()


async def measure_memory(address, server, signal: Signal, minutes: float, connections: int) -> None:
    def row(title: str, sizes: list[int]) -> None:
        tenth, half, whole = (sizes[round(share * (len(sizes) - 1))] / 1e6 for share in (0.1, 0.5, 1))
        print(f"| {title} | {tenth:.1f} | {half:.1f} | {whole:.1f} |", flush=True)

    print("\n| Server's resident memory, MB | After a tenth | Half | All |\n|---|---|---|---|")
    sizes: list[int] = []
    chunks = [signal.samples.tobytes()] * round(minutes * 60 * signal.rate / len(signal.samples))
    start = time.perf_counter()
    await hurry(address, signal, chunks, after_chunk=lambda _: sizes.append(server.memory_info().rss))
    speed = minutes * 60 / (time.perf_counter() - start)
    row(f"One stream of {minutes:g} minutes, sent at {speed:.0f}× real time", sizes)
    sizes = []
    for _ in range(connections):
        await hurry(address, signal, signal.chunks(0.5)[:1])
        sizes.append(server.memory_info().rss)
    row(f"{connections:,} connections, one after another", sizes)


def measure_computing(signals: list[Signal]) -> None:
    def row(title: str, work, chunks: list) -> None:
        start = time.process_time()
        for chunk in chunks:
            work(chunk)
        seconds = len(signals[0].samples) / signals[0].rate
        print(f"| {title} | {(time.process_time() - start) / (seconds / 0.04) * 1e6:.0f} |")

    def answer(session: Session, chunk: memoryview) -> None:
        for replies in session.receive(bytes(chunk)):
            list(replies)

    print("\n| CPU time for 40 ms of audio, with no socket | µs |\n|---|---|")
    for signal in signals[:2]:
        session = Session(StreamRequest(signal.rate, signal.encoding), ServerSettings())
        title = f"Bytes to JSON, {signal.rate // 1000} kHz `{signal.encoding}`"
        row(title, partial(answer, session), signal.chunks(0.04))
    for title, chunk_s in [("Front end and network alone", 0.04), ("The same in 4 s chunks, as a batch", 4)]:
        chunks = [np.frombuffer(chunk, np.int16) for chunk in signals[0].chunks(chunk_s)]
        row(title, phonoscope.Stream(signals[0].rate, columns="speech").push, chunks)


def pin(server: psutil.Process) -> None:
    """The server gets one core and the clients the others, on systems that can say so."""
    if hasattr(server, "cpu_affinity") and len(cores := server.cpu_affinity()) > 1:
        server.cpu_affinity(cores[:1])
        psutil.Process().cpu_affinity(cores[1:])


async def main(options: argparse.Namespace) -> bool:
    signals, clients = make_signals(options.audio, options.seconds), options.clients
    with served("--max-clients", str(clients + 8)) as (address, process_id):
        server = psutil.Process(process_id)
        pin(server)
        gc.disable()  # A collection here would count as the server's delay.
        print("| Delay to each row, ms | Median | p99 | Most | Server's core | Equal to `detect` |")
        print("|---|---|---|---|---|---|")
        same = await measure_latency("1 client, 10 ms chunks", address, server, signals, 1, 0.01)
        same &= await measure_latency(
            f"{clients} clients, 40 ms chunks", address, server, signals, clients, 0.04
        )
        with bad_neighbours(address, signals[0]):
            same &= await measure_latency(
                "The same, with four bad neighbours", address, server, signals, clients, 0.04
            )
    gc.enable()
    with served() as (address, process_id):
        await measure_memory(
            address, psutil.Process(process_id), signals[0], options.minutes, options.connections
        )
    measure_computing(signals)
    return same


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Load-test `phonoscope serve`.")
    parser.add_argument("--clients", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=10, help="how long each client speaks")
    parser.add_argument("--minutes", type=float, default=60, help="the length of the long stream")
    parser.add_argument("--connections", type=int, default=1000)
    parser.add_argument("--audio", default=SAMPLE, help="speech to send, repeated as needed")
    sys.exit(not asyncio.run(main(parser.parse_args())))
