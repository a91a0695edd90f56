"""The progress bar, on standard error, and only where that is a terminal."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")


@contextmanager
def progress_bar(
    description: str, total: float | None, completed: float = 0
) -> Iterator[Callable[..., None]]:
    """Gives `advance(amount=1, note=None)`, which any thread may call. The note stands after the bar.

    Lines printed to standard error meanwhile appear above the bar.
    """
    if not sys.stderr.isatty():
        yield lambda amount=1, note=None: None
        return

    # Rich is slow to import, and most runs show no bar.
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=4,
        speed_estimate_period=math.inf,  # Else steps of over 30 s never get a time left.
    )
    task = bar.add_task(printable(description), total=total, completed=completed, note="")  # type: ignore[arg-type]

    def advance(amount: float = 1, note: str | None = None) -> None:
        bar.advance(task, amount)
        if note is not None:
            bar.update(task, note=printable(note))

    with bar:
        yield advance


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """The items, with a bar that counts them."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    with progress_bar(description, total) as advance:
        for item in items:
            yield item
            advance()


def printable(text: str) -> str:
    """A user's text on one line, with anything that a terminal would obey written as an escape."""
    joiners = "\u200c\u200d"  # part of the spelling in Indic and Arabic scripts
    return "".join(each if each.isprintable() or each in joiners else ascii(each)[1:-1] for each in text)
