"""Running jobs on Dask: on processes of this machine, or on the workers of a scheduler."""

import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from operator import methodcaller
from typing import TYPE_CHECKING, Protocol, Self, TypeVar

from phonoscope.errors import PhonoscopeError
from phonoscope.progress import progress_bar

if TYPE_CHECKING:
    from distributed import Client

CONNECT_TIMEOUT_S = 10

Result = TypeVar("Result", covariant=True)


class Job(Protocol[Result]):
    @property
    def cost(self) -> float: ...

    def run(self) -> Result: ...


class Cluster(ExitStack):
    """Starts no process until there is work for two: one job, or one worker, runs in this process."""

    def __init__(self, workers: int, scheduler: str | None = None) -> None:
        super().__init__()
        self._workers, self._scheduler = workers, scheduler
        self._client: Client | None = None

    def __enter__(self) -> Self:
        if self._scheduler is not None:
            self._connect()  # now, so that a wrong address costs no more than the time-out
        return self

    def run(self, jobs: Sequence[Job[Result]], description: str) -> Iterator[tuple[int, Result]]:
        """Each job's index and result, as they finish."""
        costs = [job.cost for job in jobs]
        if jobs and (self._client is not None or min(self._workers, len(jobs)) > 1):
            results = self._distributed(jobs, costs)
        else:
            results = ((index, job.run()) for index, job in enumerate(jobs))
        with progress_bar(description, sum(costs)) as advance:
            for done, (index, result) in enumerate(results, 1):
                yield index, result
                advance(costs[index], note=f"{done} of {len(jobs)}")

    def _distributed(self, jobs: Sequence[Job[Result]], costs: list[float]) -> Iterator[tuple[int, Result]]:
        from distributed import KilledWorker, as_completed
        from distributed.client import FutureCancelledError

        client = self._connect()
        if self._scheduler is not None and not client.nthreads():
            print("The scheduler has no workers yet; waiting for one.", file=sys.stderr)
        # The longest go first, so that the workers finish together.
        indices = {
            client.submit(methodcaller("run"), _Sealed(job), pure=False, priority=cost): index
            for index, (job, cost) in enumerate(zip(jobs, costs, strict=True))
        }
        try:
            for future in as_completed(list(indices), loop=client.loop):
                yield indices.pop(future), future.result()
        except KilledWorker as error:
            raise PhonoscopeError(
                "one job ended several workers in turn, perhaps for lack of memory; finished cells are kept"
            ) from error
        except FutureCancelledError as error:
            raise PhonoscopeError("the scheduler went away; run the command again to continue") from error
        except FileNotFoundError as error:
            raise PhonoscopeError(
                f"a worker can't find {error.filename}: workers need the corpus and the cache at these paths"
            ) from error

    def _connect(self) -> "Client":
        import dask
        from distributed import Client, LocalCluster

        if self._client is not None:
            return self._client
        if self._scheduler is not None:
            try:
                client = Client(self._scheduler, timeout=CONNECT_TIMEOUT_S, set_as_default=False)
            except (OSError, ValueError) as error:
                raise PhonoscopeError(f"no Dask scheduler answers at {self._scheduler}: {error}") from error
        else:
            # Dask has its workers hand freed memory straight back, so each step would fault it in again.
            trimming = "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_"
            self.enter_context(dask.config.set({trimming: None}))
            cluster = LocalCluster(
                n_workers=self._workers,
                threads_per_worker=1,
                host="127.0.0.1",
                # A worker runs what it is sent, so keys made for this run shut out the machine's other users.
                security=True,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
                memory_limit=None,  # Dask would count the pages of mapped features, which cost nothing
                silence_logs=logging.CRITICAL,
            )
            client = Client(self.enter_context(cluster), set_as_default=False)
        self._client = self.enter_context(client)
        return client


class _Sealed:
    """Hides a job's fields from Dask, which would search a dataclass, item by item, for tasks."""

    def __init__(self, job: Job) -> None:
        self.run = job.run
