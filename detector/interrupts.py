"""Ctrl-C and SIGTERM as a request to finish, rather than an exception at a random line."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_interrupt(finish: Callable[[], None]) -> Iterator[None]:
    """Calls `finish` at the first of each signal. A second ends the process, in case finishing hangs."""

    def handle(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        finish()

    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
