"""`phonoscope transcribe`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .options import Channel, Inventory, Jobs, Model, Overwrite, Paths, Sample, recordings

app = typer.Typer(add_completion=False)


class Format(StrEnum):
    text = "text"
    textgrid = "textgrid"
    eaf = "eaf"
    csv = "csv"
    jsonl = "jsonl"


@app.command(no_args_is_help=True)
def transcribe(
    paths: Paths = None,
    sample: Sample = False,
    format: Annotated[
        Format | None, Option(case_sensitive=False, help="By default text in a terminal, else CSV.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(readable=False, help="A folder for the results; for one recording, also a file name."),
    ] = None,
    overwrite: Overwrite = False,
    inventory: Inventory = None,
    model: Model = "live",
    channel: Channel = None,
    jobs: Jobs = None,
) -> None:
    """Write down the phones of recordings in IPA, with their times."""
    from .batch.runner import Batch
    from .batch.transcribe_files import transcribe_files

    batch = Batch(recordings(paths, sample), jobs, [Path(inventory) if inventory else None])
    transcribe_files(batch, model, inventory, channel, format.value if format else None, out, overwrite)
    raise typer.Exit(batch.status)
