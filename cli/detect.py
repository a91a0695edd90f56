"""`phonoscope detect`."""

import math
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from phonoscope.models import SAMPLE

app = typer.Typer(add_completion=False)
_PER_PHONE = "A row per phone"


class Format(StrEnum):
    csv = "csv"
    jsonl = "jsonl"
    textgrid = "textgrid"
    timeline = "timeline"


@app.command(no_args_is_help=True)
def detect(
    paths: Annotated[
        list[Path] | None, Argument(readable=False, metavar="PATH", help="Recordings, or folders of them.")
    ] = None,
    sample: Annotated[bool, Option("--sample", help="Use the built-in synthesised recording.")] = False,
    format: Annotated[
        Format | None, Option(case_sensitive=False, help="By default a timeline in a terminal, else CSV.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(readable=False, help="A folder for the results; for one recording, also a file name."),
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Also replace files that are your own, or edited.")
    ] = False,
    plot: Annotated[bool, Option("--plot", help="Also draw NAME.png, in --out or here.")] = False,
    columns: Annotated[str | None, Option(metavar="A,B", help="Compute only these.")] = None,
    model: Annotated[str, Option(help="live, paper, or a bundle's folder.")] = "live",
    channel: Annotated[int | None, Option(min=1, help="Counted from 1. By default all are mixed.")] = None,
    start: Annotated[float, Option(metavar="SECONDS", help="Leave out what comes before.")] = 0,
    end: Annotated[float, Option(metavar="SECONDS", show_default=False, help="Stop here.")] = math.inf,
    threshold: Annotated[float, Option(help="The probability from which a TextGrid marks a feature.")] = 0.5,
    phones: Annotated[
        Path | None,
        Option(
            metavar="TEXTGRID",
            help="Score these phones. A folder holds one per recording.",
            rich_help_panel=_PER_PHONE,
        ),
    ] = None,
    tier: Annotated[
        str | None,
        Option(metavar="NAME|N", help="The TextGrid's tier of phones.", rich_help_panel=_PER_PHONE),
    ] = None,
    ipa: Annotated[
        str | None,
        Option(help="Align and score these phones, with spaces between.", rich_help_panel=_PER_PHONE),
    ] = None,
    text: Annotated[
        str | None, Option(help="Align and score these words.", rich_help_panel=_PER_PHONE)
    ] = None,
    language: Annotated[
        str | None, Option(help="The text's language, such as kn.", rich_help_panel=_PER_PHONE)
    ] = None,
    lexicon: Annotated[
        Path | None, Option(help="Pronunciations that take precedence.", rich_help_panel=_PER_PHONE)
    ] = None,
    jobs: Annotated[int | None, Option(min=1, help="Processes. By default one a core.")] = None,
) -> None:
    """Give the features of recordings, every 10 ms."""
    if not (paths or sample):
        raise typer.BadParameter("give a recording, a folder or --sample", param_hint="PATH")

    from .batch.detect_files import detect_files
    from .batch.recording_run import Options
    from .batch.runner import Batch

    source = None
    if any(each is not None for each in (phones, tier, ipa, text, language, lexicon)):
        from .batch.phone_source import phone_source

        source = phone_source(phones, tier, ipa, text, language, lexicon)
    batch = Batch([*(paths or []), *[SAMPLE] * sample], jobs, [phones, lexicon])
    options = Options(model, columns, channel, threshold, start, end, source)
    detect_files(batch, options, format.value if format else None, out, plot, overwrite)
    raise typer.Exit(batch.status)
