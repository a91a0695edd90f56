"""Runs the service in this process or in several, until it is told to stop."""

import asyncio
import gc
import multiprocessing
import socket
from collections.abc import Callable, MutableSequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from phonoscope.errors import PhonoscopeError, SettingsError
from phonoscope.interrupts import on_interrupt

from .log import log_to_stderr, logger
from .service import Service
from .settings import ServerSettings


def run_server(settings: ServerSettings, announce: Callable[[str], None]) -> None:
    """Serves until Ctrl-C or SIGTERM. `announce` gets the page's address once clients are being served."""
    log_to_stderr()
    with _listen(settings) as listener:
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        address = f"{'https' if settings.certificate else 'http'}://{host}:{listener.getsockname()[1]}/"
        # Made even where workers will serve, so that a bad model or certificate is one error, here.
        service = Service(settings, [0], worker=0)
        # Closing one end tells whoever holds the other to stop, also when this process is killed.
        running, stop = socket.socketpair()
        with running, stop, on_interrupt(running.close):
            if settings.workers == 1:
                _serve(service, listener, stop, partial(announce, address))
            else:
                service.close()
                _Workers(settings, listener, stop, running.close).run(partial(announce, address))


def _listen(settings: ServerSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise SettingsError(f"can't listen: {error.strerror}. Choose another --port or --host") from error
    # Accepted sockets inherit this. Without it a row that follows a forecast would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


def _serve(
    service: Service,
    listener: socket.socket,
    stop: socket.socket,
    on_ready: Callable[[], None],
    make_loop: Callable[[], asyncio.AbstractEventLoop] = asyncio.new_event_loop,
) -> None:
    # What is loaded by now stays for good, and a full collection that walked it all would stall every client.
    gc.freeze()
    with asyncio.Runner(loop_factory=make_loop) as runner:
        runner.run(service.run(listener, stop, on_ready))


class _Workers:
    """Processes that accept from one socket, so that the least busy tends to get the next client."""

    def __init__(
        self, settings: ServerSettings, listener: socket.socket, stop: socket.socket, end: Callable[[], None]
    ) -> None:
        self._context = multiprocessing.get_context("spawn")
        self._client_counts = self._context.RawArray("i", settings.workers)
        self._arguments = settings, listener, stop, self._client_counts
        self._stop = stop
        self._end = end
        self._processes: dict[int, BaseProcess] = {}

    def run(self, on_ready: Callable[[], None]) -> None:
        try:
            self._start(list(range(len(self._client_counts))))
            on_ready()
            while self._stop not in wait([self._stop, *(each.sentinel for each in self._processes.values())]):
                ended = [worker for worker, process in self._processes.items() if not process.is_alive()]
                for worker in ended:
                    logger.warning(
                        "a worker ended with code %s: starting another", self._processes[worker].exitcode
                    )
                self._start(ended)
        finally:
            self._end()
            for process in self._processes.values():
                process.join()

    def _start(self, workers: list[int]) -> None:
        reports = []
        for worker in workers:
            self._client_counts[worker] = 0
            report, ready = socket.socketpair()
            with ready:
                process = self._context.Process(target=_work, args=(*self._arguments, worker, ready))
                process.start()
            self._processes[worker] = process
            reports.append(report)
        for report in reports:
            with report:
                if not report.recv(1):
                    raise PhonoscopeError("a worker ended while it was starting")


def _work(
    settings: ServerSettings,
    listener: socket.socket,
    stop: socket.socket,
    client_counts: MutableSequence[int],
    worker: int,
    ready: socket.socket,
) -> None:
    def report() -> None:
        with ready, suppress(OSError):
            ready.send(b"!")

    log_to_stderr()
    # Ctrl-C reaches every process of the terminal; the first process says when to stop.
    with on_interrupt(lambda: None):
        # Windows' default loop can't share a listening socket between processes.
        _serve(Service(settings, client_counts, worker), listener, stop, report, asyncio.SelectorEventLoop)
