"""Running jobs in processes of this machine, or on the workers of a Dask scheduler."""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from operator import methodcaller
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

from threadpoolctl import threadpool_limits

from phonoscope.errors import PhonoscopeError
from phonoscope.progress import progress_bar
from phonoscope.workers import WORKER_KILLED, WorkerPool

if TYPE_CHECKING:
    from distributed import Client

CONNECT_TIMEOUT_S = 10

Result = TypeVar("Result", covariant=True)


class Runnable(Protocol[Result]):
    @property
    def cost(self) -> float: ...

    def run(self) -> Result: ...


class Cluster(ExitStack):
    """Starts no process until there is work for two: one job, or one worker, runs in this process."""

    def __init__(self, workers: int, scheduler: str | None = None) -> None:
        super().__init__()
        self._workers, self._scheduler = workers, scheduler
        self._client: Client | None = None
        self._pool: WorkerPool | None = None

    def __enter__(self) -> Self:
        if self._scheduler is not None:  # now, so that a wrong address costs no more than the time-out
            from distributed import Client

            try:
                client = Client(self._scheduler, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
            except (OSError, ValueError) as error:
                raise PhonoscopeError(f"no Dask scheduler answers at {self._scheduler}: {error}") from error
            self._client = self.enter_context(client)
        return self

    def run(self, jobs: Sequence[Runnable[Result]], description: str) -> Iterator[tuple[int, Result]]:
        """Each job's index and result, as they finish."""
        costs = [job.cost for job in jobs]
        if jobs and self._client is not None:
            results = _on_scheduler(self._client, jobs, costs)
        elif min(self._workers, len(jobs)) > 1:
            results = self._on_this_machine(jobs, costs)
        else:
            results = ((index, job.run()) for index, job in enumerate(jobs))
        with progress_bar(description, sum(costs)) as advance:
            for done, (index, result) in enumerate(results, 1):
                yield index, result
                advance(costs[index], note=f"{done} of {len(jobs)}")

    def _on_this_machine(
        self, jobs: Sequence[Runnable[Result]], costs: list[float]
    ) -> Iterator[tuple[int, Result]]:
        if self._pool is None:
            self._pool = WorkerPool(self._workers)
            self.callback(self._pool.abandon)
        # The longest go first, so that the workers finish together.
        order = sorted(range(len(jobs)), key=costs.__getitem__, reverse=True)
        try:
            indices = {self._pool.submit(_on_one_thread, jobs[index]): index for index in order}
            for future in as_completed(indices):
                yield indices[future], future.result()
        except BrokenProcessPool as error:
            raise PhonoscopeError(f"{WORKER_KILLED}; finished cells are kept") from error


def _on_one_thread(job: Runnable[Result]) -> Result:
    with threadpool_limits(1):
        return job.run()


def _on_scheduler(
    client: "Client", jobs: Sequence[Runnable[Result]], costs: list[float]
) -> Iterator[tuple[int, Result]]:
    import distributed

    if not client.nthreads():
        print("The scheduler has no workers yet; waiting for one.", file=sys.stderr)
    indices = {
        client.submit(methodcaller("run"), _Sealed(job), pure=False, priority=cost): index
        for index, (job, cost) in enumerate(zip(jobs, costs, strict=True))
    }
    try:
        for future in distributed.as_completed(list(indices), loop=client.loop):
            yield indices.pop(future), future.result()
    except distributed.KilledWorker as error:
        raise PhonoscopeError(
            "one job ended several workers in turn, perhaps for lack of memory; finished cells are kept"
        ) from error
    except distributed.client.FutureCancelledError as error:
        raise PhonoscopeError("the scheduler went away; run the command again to continue") from error
    except FileNotFoundError as error:
        raise PhonoscopeError(
            f"a worker can't find {error.filename}: workers need the corpus and the cache at these paths"
        ) from error


class _Sealed:
    """Hides a job's fields from Dask, which would search a dataclass, item by item, for tasks."""

    def __init__(self, job: Runnable) -> None:
        self.run = job.run
