"""A result for each recording: in a folder, under a name of its own, or in turn on standard output."""

import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from phonoscope.errors import OutputError, SettingsError
from phonoscope.files import atomic_write
from phonoscope.results import Results

from .jobs import Job
from .runner import Batch, Report, say

_UNSHARED = {"textgrid": "TextGrids", "eaf": "EAF files"}


@dataclass(frozen=True, slots=True)
class Output:
    results: Results
    format: str
    suffix: str
    out: Path | None
    is_named: bool  # `out` is the result itself, as in `--out word.csv`
    is_shared: bool  # several results follow one another on standard output, so rows name their file
    is_terminal: bool

    @property
    def colour(self) -> bool:
        return self.is_terminal and wants_colour()

    def open(self, job: Job) -> AbstractContextManager[IO[bytes]]:
        if job.result is None:
            return nullcontext(sys.stdout.buffer)
        return atomic_write(job.result, "wb") if self.is_shared else self.results.write(job.result, "wb")


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def table_path(batch: Batch, results: Results, out: Path, name: str) -> Path:
    """For one table of the whole batch: `out` itself if it is named as one, or else `name` inside it."""
    if out.suffix.lower() != ".csv" or os.path.isdir(out):  # noqa: PTH112
        _check_folder(out)
        out /= name
    batch.protect_inputs([out])
    results.check(out)
    return out


def choose_output(
    batch: Batch, results: Results, out: Path | None, format: str | None, suffixes: Mapping[str, str]
) -> Output:
    """`suffixes` has each format's. The first is the default, except in a terminal, where it is `.txt`'s."""
    formats = {suffix.lower(): name for name, suffix in suffixes.items()}
    named = None
    if out and batch.is_one_file and not os.path.isdir(out):  # noqa: PTH112
        named = formats.get(out.suffix.lower())
    if named and format and format != named:
        raise SettingsError(f"--format {format} doesn't match the name {out}")
    if out and not named:
        _check_folder(out)
    is_terminal = out is None and sys.stdout.isatty()
    format = format or named or (formats[".txt"] if is_terminal else next(iter(suffixes)))
    is_shared = out is None and not batch.is_one_file
    if is_shared and format in _UNSHARED:
        raise SettingsError(f"several {_UNSHARED[format]} can't share standard output: give --out")
    return Output(results, format, suffixes[format], out, bool(named), is_shared, is_terminal)


def write_each(
    batch: Batch, output: Output, work: Callable[[Output, Job, Report], None], plot: bool = False
) -> None:
    """Runs `work`, which writes to `output.open(job)`, wherever the result's name is free."""
    has_header = False

    def take(job: Job, _: None) -> None:
        nonlocal has_header
        if output.is_shared and job.result:
            _pass_on(job.result, skip_header=has_header and output.format == "csv")
            has_header = True
        if job.plot and not output.out:
            say(f"the plot is in {job.plot}")

    # Results that share standard output wait in files, so that each comes whole and in its turn.
    with tempfile.TemporaryDirectory() if output.is_shared else nullcontext() as spool:
        batch.jobs = [
            _placed(job, output, Path(spool, str(index)) if spool else None, plot)
            for index, job in enumerate(batch.jobs)
        ]
        batch.protect_inputs(target for job in batch.jobs for target in (job.result, job.plot))
        done_count = batch.run(partial(_if_free, work, output), take, has_bar=not output.is_terminal)
    sys.stdout.flush()
    if output.out and batch.jobs and sys.stderr.isatty():
        say(f"{done_count} of {len(batch.jobs)} done, in {output.out}")


def _check_folder(out: Path) -> None:
    if os.path.isfile(out):  # noqa: PTH113
        raise OutputError(f"{out}: is a file, and --out needs a folder")


def _placed(job: Job, output: Output, spooled: Path | None, plot: bool) -> Job:
    result, picture = spooled, Path(f"{job.stem}.png")
    if output.out and output.is_named:
        result, picture = output.out, output.out.with_suffix(".png")
    elif output.out:
        result, picture = output.out / f"{job.stem}{output.suffix}", output.out / picture
    return replace(job, result=result, plot=picture if plot else None)


def _if_free(work: Callable[[Output, Job, Report], None], output: Output, job: Job, report: Report) -> None:
    for target in filter(None, (job.result, job.plot)):
        output.results.check(target)
    work(output, job, report)


def _pass_on(result: Path, skip_header: bool) -> None:
    with result.open("rb") as file:
        if skip_header:
            file.readline()
        shutil.copyfileobj(file, sys.stdout.buffer)
    sys.stdout.flush()
    result.unlink()
