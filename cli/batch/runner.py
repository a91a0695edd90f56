"""Any work on each recording of some paths: on every core, with a bar, and going on past a bad file."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from phonoscope.errors import OutputError, PhonoscopeError, SettingsError
from phonoscope.formats.audio import AudioFile
from phonoscope.front_end.resampling import Resampler
from phonoscope.progress import printable
from phonoscope.workers import GROUP_BYTES, core_count, run_jobs

from .jobs import Job, find_jobs

Value = TypeVar("Value")
# Less than this is done before workers could start, or a bar be read.
_SMALL_BYTES = 1 << 20


@dataclass(slots=True)
class Report:
    """How the work on one recording tells of its progress, and of what the user should know."""

    _advance_bytes: Callable[[float], None]
    _size: int
    messages: list[str] = field(default_factory=list)  # each is one line that names the file
    _done: float = 0.0

    def advance(self, share: float) -> None:
        share = min(share, 1 - self._done)
        self._done += share
        self._advance_bytes(share * self._size)

    def blocks(self, audio: AudioFile, share: float = 1) -> Iterator[np.ndarray]:
        """The audio's blocks, counted as this share of the work. Damage is reported."""
        for block in audio.blocks():
            yield block
            self.advance(share * len(block) / audio.sample_rate / audio.duration_s if audio.duration_s else 0)
        if audio.warning and audio.warning not in self.messages:
            self.messages.append(audio.warning)

    def speech(self, audio: AudioFile) -> Iterator[np.ndarray]:
        """As `blocks`, at 16 kHz."""
        resampler = Resampler(audio.sample_rate)
        yield from map(resampler.push, self.blocks(audio))
        yield resampler.finish()


class Batch:
    """`other_inputs` are the files and folders of other options, which no result may replace either."""

    def __init__(
        self, paths: Sequence[Path], worker_count: int | None = None, other_inputs: Iterable[Path | None] = ()
    ) -> None:
        self.is_one_file = len(paths) == 1 and not os.path.isdir(paths[0])  # noqa: PTH112
        self.jobs, self._folder_faults = find_jobs(paths)
        self.status = 1 if self._folder_faults else 0  # for the command to exit with
        self._worker_count = worker_count
        self._inputs = [*paths, *filter(None, other_inputs)]
        # Numba makes many lasting objects, and searching them for garbage is a quarter of a short run.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)

    def check_grids(self, grids: Path | None, tier: str | None = None) -> None:
        if tier is not None and not grids:
            raise SettingsError("--tier goes with --phones")
        if grids and not self.is_one_file and not grids.is_dir():
            raise SettingsError(
                "for several recordings, --phones must be the folder that holds their TextGrids"
            )

    def protect_inputs(self, targets: Iterable[Path | None]) -> None:
        """Not even `--overwrite` replaces a file that is named on the command line."""
        inputs = {*map(_identity, self._inputs)} - {None}
        for target in filter(None, targets):
            if _identity(target) in inputs:
                raise OutputError(f"{target}: is an input, and would be overwritten: choose another --out")

    def run(
        self, work: Callable[[Job, Report], Value], take: Callable[[Job, Value], None], has_bar: bool = True
    ) -> int:
        """Calls `work` in a worker, so it must be picklable, and then `take` here, in the order of the jobs.

        A job that raises a `PhonoscopeError` gets a line on standard error. Returns how many were done.
        """
        jobs = self.jobs
        while self._folder_faults:
            say(self._folder_faults.pop(0))
        plots = any(job.plot for job in jobs)  # which take far longer than their recordings' sizes suggest
        is_small = sum(job.size for job in jobs) < _SMALL_BYTES and not (plots and len(jobs) > 1)
        description = None
        if has_bar and not is_small:
            description = jobs[0].source.name if len(jobs) == 1 else f"{len(jobs):,} recordings"
        count = self._worker_count or (1 if is_small else core_count())
        done_count = 0
        with (
            _terminate_as_interrupt(),
            run_jobs(
                partial(_attempt, work), jobs, count, description, 0 if plots else GROUP_BYTES
            ) as outcomes,
        ):
            for job, (values, messages) in zip(jobs, outcomes, strict=True):
                for value in values:
                    take(job, value)
                    done_count += 1
                for message in messages:
                    say(message)
        if done_count < len(jobs):
            self.status = 1
        return done_count


def say(line: str) -> None:
    print(f"phonoscope: {printable(line)}", file=sys.stderr)


def _attempt(
    work: Callable[[Job, Report], Value], job: Job, advance: Callable[[float], None]
) -> tuple[list[Value], list[str]]:
    """The work's value, or none after a fault; and the lines for the user."""
    report = Report(advance, job.size)
    try:
        outcome = [work(job, report)], report.messages
    except PhonoscopeError as error:
        outcome = [], [str(error)]
    report.advance(1)
    return outcome


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


@contextmanager
def _terminate_as_interrupt() -> Iterator[None]:
    """So that `kill` cleans up as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
