"""`phonoscope detect`."""

import math
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from phonoscope.models import SAMPLE

app = typer.Typer(add_completion=False)


class Format(StrEnum):
    csv = "csv"
    jsonl = "jsonl"
    textgrid = "textgrid"
    timeline = "timeline"


@app.command(no_args_is_help=True)
def detect(
    paths: Annotated[
        list[Path] | None, Argument(readable=False, metavar="PATH...", help="Recordings, or folders of them.")
    ] = None,
    sample: Annotated[bool, Option("--sample", help="Use the built-in synthesised recording.")] = False,
    format: Annotated[
        Format | None, Option(case_sensitive=False, help="By default a timeline in a terminal, else CSV.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(readable=False, help="A folder for the results; for one recording, also a file name."),
    ] = None,
    plot: Annotated[bool, Option("--plot", help="Also draw NAME.png, in --out or here.")] = False,
    columns: Annotated[str | None, Option(metavar="A,B", help="Compute only these.")] = None,
    model: Annotated[str, Option(help="live, paper, or a bundle's folder.")] = "live",
    channel: Annotated[int | None, Option(min=1, help="Counted from 1. By default all are mixed.")] = None,
    start: Annotated[float, Option(metavar="SECONDS", help="Leave out what comes before.")] = 0,
    end: Annotated[float, Option(metavar="SECONDS", show_default=False, help="Stop here.")] = math.inf,
    threshold: Annotated[float, Option(help="The probability from which a TextGrid marks a feature.")] = 0.5,
    jobs: Annotated[int | None, Option(min=1, help="Processes. By default one a core.")] = None,
) -> None:
    """Give the features of recordings, every 10 ms."""
    if not (paths or sample):
        raise typer.BadParameter("give a recording, a folder or --sample", param_hint="PATH")

    from phonoscope.batch import detect_files
    from phonoscope.recording_run import Options

    options = Options(format or "", model, columns, channel, threshold, start, end)
    if not detect_files([*(paths or []), *[SAMPLE] * sample], options, out, plot, jobs):
        raise typer.Exit(1)
