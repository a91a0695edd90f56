"""`phonoscope detect`: files and folders to results, on every core."""

import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from phonoscope.columns import MEASURES
from phonoscope.errors import OutputError, SettingsError
from phonoscope.progress import printable
from phonoscope.stream import Stream
from phonoscope.timing import SAMPLE_RATE
from phonoscope.workers import GROUP_BYTES, core_count, run_jobs

from .jobs import Job, find_sources, result_stems
from .recording_run import Options, Outcome, run_job

SUFFIXES = {"csv": ".csv", "jsonl": ".jsonl", "textgrid": ".TextGrid", "timeline": ".txt"}
# Less than this is done before workers could start, or a bar be read.
_SMALL_BYTES = 1 << 20


def detect_files(
    paths: Sequence[Path],
    options: Options,
    out: Path | None,
    plot: bool,
    worker_count: int | None = None,
    other_inputs: Sequence[Path] = (),
) -> bool:
    """Results go to `out` or standard output, and faults to standard error. True if there was no fault."""
    is_one_file = len(paths) == 1 and not os.path.isdir(paths[0])  # noqa: PTH112
    named_format = _format_named_by(out) if is_one_file else None
    options = _settled(options, out, named_format, is_one_file)
    sources, faults = find_sources(paths)
    for fault in faults:
        _say(fault)
    with ExitStack() as stack:
        stack.enter_context(_terminate_as_interrupt())
        # Results that share standard output wait in files, so that each comes whole and in its turn.
        spool = Path(stack.enter_context(tempfile.TemporaryDirectory())) if options.shares_output else None
        jobs = _jobs(sources, SUFFIXES[options.format], out, named_format is not None, spool, plot)
        _protect_inputs(jobs, [*paths, *other_inputs])
        if out and not named_format and os.path.isfile(out):  # noqa: PTH113
            raise OutputError(f"{out}: is a file, and --out needs a folder")

        failed = 0
        has_header = False
        outcomes = stack.enter_context(_running(jobs, options, out, plot, worker_count))
        for job, outcome in zip(jobs, outcomes, strict=True):
            failed += not outcome.done
            if spool and job.result and job.result.exists():
                _pass_on(job.result, skip_header=has_header and options.format == "csv")
                has_header = True
            for message in outcome.messages:
                _say(message)
            if outcome.done and job.plot and not out:
                _say(f"the plot is in {job.plot}")
    sys.stdout.flush()
    if out and jobs and sys.stderr.isatty():
        _say(f"{len(jobs) - failed} of {len(jobs)} done, in {out}")
    return not (failed or faults)


def _format_named_by(out: Path | None) -> str | None:
    """For `--out word.csv`, which names the result itself."""
    if out is None or os.path.isdir(out):  # noqa: PTH112
        return None
    return next((name for name, suffix in SUFFIXES.items() if suffix.lower() == out.suffix.lower()), None)


def _settled(options: Options, out: Path | None, named_format: str | None, is_one_file: bool) -> Options:
    """With the format chosen, and checked once here rather than failing for every file."""
    to_terminal = out is None and sys.stdout.isatty()
    if named_format and options.format not in ("", named_format):
        raise SettingsError(f"--format {options.format} doesn't match the name {out}")
    options = replace(
        options,
        format=options.format or named_format or ("timeline" if to_terminal else "csv"),
        width=shutil.get_terminal_size().columns if out is None else options.width,
        colour=to_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
        shares_output=out is None and not is_one_file,
    )
    if not 0 <= options.start_s < options.end_s:
        raise SettingsError("--start must be at least 0, and before --end")
    if not 0 <= options.threshold <= 1:
        raise SettingsError("--threshold must be from 0 to 1")
    columns = Stream(SAMPLE_RATE, options.model, options.columns).columns
    if len(columns) == 1:
        raise SettingsError("--columns needs a column besides time")
    grids = options.phones and options.phones.grids
    if grids and not is_one_file and not grids.is_dir():
        raise SettingsError("for several recordings, --phones must be the folder that holds their TextGrids")
    if options.format == "textgrid":
        if options.phones:
            raise SettingsError("a row per phone makes no TextGrid; `phonoscope align` writes one")
        if options.shares_output:
            raise SettingsError("several TextGrids can't share standard output: give --out")
        if options.columns and (measures := [column for column in columns if column in MEASURES]):
            raise SettingsError(f"{measures[0]} is no probability, so it makes no tier of a TextGrid")
    return options


def _jobs(
    sources: dict[Path, Path],
    suffix: str,
    out: Path | None,
    out_is_file: bool,
    spool: Path | None,
    plot: bool,
) -> list[Job]:
    jobs: list[Job] = []
    for (source, place), stem in zip(sources.items(), result_stems([*sources.values()]), strict=True):
        result, picture = spool and spool / str(len(jobs)), Path(f"{stem}.png")
        if out and out_is_file:
            result, picture = out, out.with_suffix(".png")
        elif out:
            result, picture = out / f"{stem}{suffix}", out / picture
        jobs.append(Job(source, place, _size(source), result, picture if plot else None))
    return jobs


def _running(
    jobs: list[Job], options: Options, out: Path | None, plot: bool, worker_count: int | None
) -> AbstractContextManager[Iterator[Outcome]]:
    is_small = sum(job.size for job in jobs) < _SMALL_BYTES and not (plot and len(jobs) > 1)
    description = None
    if not is_small and (out or not sys.stdout.isatty()):
        description = jobs[0].source.name if len(jobs) == 1 else f"{len(jobs):,} recordings"
    count = worker_count or (1 if is_small else core_count())
    # A plot takes far longer than its recording's size suggests.
    return run_jobs(partial(run_job, options), jobs, count, description, 0 if plot else GROUP_BYTES)


def _protect_inputs(jobs: list[Job], paths: Sequence[Path]) -> None:
    """Only a file named on the command line can have a result's suffix."""
    suffixes = {".png", *map(str.lower, SUFFIXES.values())}
    inputs = {real for path in paths if (real := Path(os.path.realpath(path))).suffix.lower() in suffixes}
    for target in (target for job in jobs for target in (job.result, job.plot) if inputs and target):
        if target.exists() and any(each.exists() and target.samefile(each) for each in inputs):
            raise OutputError(f"{target}: is an input, and would be overwritten: choose another --out")


def _pass_on(result: Path, skip_header: bool) -> None:
    with result.open("rb") as file:
        if skip_header:
            file.readline()
        shutil.copyfileobj(file, sys.stdout.buffer)
    sys.stdout.flush()
    result.unlink()


def _size(source: Path) -> int:
    try:
        return source.stat().st_size
    except OSError:
        return 0  # opening it will say why


def _say(line: str) -> None:
    print(f"phonoscope: {printable(line)}", file=sys.stderr)


@contextmanager
def _terminate_as_interrupt() -> Iterator[None]:
    """So that `kill` cleans up as Ctrl-C does."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
