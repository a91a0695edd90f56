"""`phonoscope detect`: its options, checked once rather than failing for every file."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

from phonoscope.columns import MEASURES
from phonoscope.errors import SettingsError
from phonoscope.results import Results
from phonoscope.stream import Stream
from phonoscope.timing import SAMPLE_RATE

from .output import choose_output, write_each
from .recording_run import Options, detect_recording
from .runner import Batch

SUFFIXES = {"csv": ".csv", "jsonl": ".jsonl", "textgrid": ".TextGrid", "timeline": ".txt"}


def detect_files(
    batch: Batch, options: Options, format: str | None, out: Path | None, plot: bool, overwrite: bool
) -> None:
    output = choose_output(batch, Results("detect", overwrite), out, format, SUFFIXES)
    if not 0 <= options.start_s < options.end_s:
        raise SettingsError("--start must be at least 0, and before --end")
    if not 0 <= options.threshold <= 1:
        raise SettingsError("--threshold must be from 0 to 1")
    columns = Stream(SAMPLE_RATE, options.model, options.columns).columns
    if len(columns) == 1:
        raise SettingsError("--columns needs a column besides time")
    batch.check_grids(options.phones.grids if options.phones else None)
    if output.format == "textgrid":
        if options.phones:
            raise SettingsError("a row per phone makes no TextGrid; `phonoscope align` writes one")
        if options.columns and (measures := [column for column in columns if column in MEASURES]):
            raise SettingsError(f"{measures[0]} is no probability, so it makes no tier of a TextGrid")
    if out is None:
        options = replace(options, width=shutil.get_terminal_size().columns)
    write_each(batch, output, partial(detect_recording, options), plot)
