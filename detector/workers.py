"""Jobs on every core. Processes, since decoders and plots hold Python's lock for much of their time."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, nullcontext
from functools import partial
from multiprocessing import connection
from typing import Any, Protocol, TypeVar

from .errors import PhonoscopeError
from .progress import progress_bar

# Short files go to a worker in groups, since a round trip costs as much as a second of audio.
GROUP_BYTES = 4 << 20
WORKER_KILLED = "a worker was killed, perhaps for lack of memory: try --jobs 1"
_POLL_S = 0.25
_MAX_WORKERS = 61  # the most that Windows can wait for

_shared: Any = None  # in a worker: the bytes done by all, and whether to stop


class Sized(Protocol):
    @property
    def size(self) -> int:
        """Bytes of input, as the measure of work."""


Work = TypeVar("Work", bound=Sized)
Outcome = TypeVar("Outcome")
Advance = Callable[[float], None]


def core_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return usable or 1


class WorkerPool(ProcessPoolExecutor):
    """Workers that leave Ctrl-C to this process, and never outlive it. Each first calls `prepare`.

    With `fresh` they are never forked, which is quicker but not safe in a process that has threads.
    """

    def __init__(self, count: int, prepare: Callable[[], object] | None = None, fresh: bool = True) -> None:
        context = multiprocessing.get_context("spawn" if fresh else None)
        self._abandoned, self._abandon = context.Pipe(duplex=False)
        super().__init__(min(count, _MAX_WORKERS), context, _start, (self._abandoned, prepare))

    def abandon(self) -> None:
        """Ends the workers in the middle of whatever they do."""
        self._abandon.send(None)
        self.shutdown(cancel_futures=True)


@contextmanager
def run_jobs(
    work: Callable[[Work, Advance], Outcome],
    jobs: Sequence[Work],
    count: int,
    description: str | None,
    group_bytes: int = GROUP_BYTES,
) -> Iterator[Iterator[Outcome]]:
    """Gives `work(job, advance)` of each job in order, from `count` processes, or this one if that is 1.

    `work` must be picklable, and tells `advance` of its job's bytes as they are done. That moves a bar, if
    there is a description, and is where a worker is interrupted when the block is left early.
    """
    count = min(count, len(jobs), _MAX_WORKERS)
    total = sum(job.size for job in jobs)
    bar = progress_bar(description, total) if description else nullcontext(lambda amount: None)
    if count <= 1:
        with bar as advance:
            yield (work(job, advance) for job in jobs)
        return

    done_bytes, stop = multiprocessing.Value("d", 0.0), multiprocessing.RawValue("b", 0)
    pool = WorkerPool(count, partial(_share, done_bytes, stop), fresh=False)
    groups = deque(_groups(jobs, count, group_bytes))
    submitted: deque[Future[list[Outcome]]] = deque()

    def submit(running: set[Future[list[Outcome]]]) -> set[Future[list[Outcome]]]:
        # A few groups at a time, so that a slow reader of the outcomes holds the workers back.
        while groups and len(running) < 2 * count:
            submitted.append(pool.submit(_run_group, work, groups.popleft()))
            running.add(submitted[-1])
        return running

    def outcomes(running: set[Future[list[Outcome]]], advance: Advance) -> Iterator[Outcome]:
        shown = 0.0
        while submitted or groups:
            running = submit(wait(running, _POLL_S, FIRST_COMPLETED).not_done)
            done = done_bytes.get_obj().value  # without the lock, which a killed worker may hold
            advance(done - shown)
            shown = done
            while submitted and submitted[0].done():
                yield from submitted.popleft().result()

    try:
        running = submit(set())  # may fork, so it comes before the bar starts its thread
        with bar as advance:
            yield outcomes(running, advance)
    except BrokenProcessPool as error:
        raise PhonoscopeError(WORKER_KILLED) from error
    finally:
        stop.value = 1
        pool.shutdown(cancel_futures=True)


def _groups(jobs: Sequence[Work], worker_count: int, group_bytes: int) -> Iterator[list[Work]]:
    """Smaller toward the end, so that the workers finish together."""
    remaining = sum(job.size for job in jobs)
    group: list[Work] = []
    size = 0
    for job in jobs:
        if group and size + job.size > min(group_bytes, remaining / (4 * worker_count)):
            yield group
            remaining -= size
            group, size = [], 0
        group.append(job)
        size += job.size
    if group:
        yield group


def _start(abandoned: Any, prepare: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and says when to stop
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, args=(abandoned,), daemon=True).start()
    if prepare:
        prepare()


def _end_with_parent(abandoned: Any) -> None:
    """A worker whose parent was killed would else wait for work for ever."""
    if parent := multiprocessing.parent_process():
        connection.wait([parent.sentinel, abandoned])
        os._exit(1)


def _share(done_bytes: Any, stop: Any) -> None:
    global _shared
    _shared = done_bytes, stop


def _run_group(work: Callable[[Work, Advance], Outcome], group: list[Work]) -> list[Outcome]:
    return [work(job, _advance) for job in group]


def _advance(amount: float) -> None:
    done_bytes, stop = _shared
    if stop.value:
        raise KeyboardInterrupt
    with done_bytes.get_lock():
        done_bytes.value += amount
