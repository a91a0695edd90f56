"""`phonoscope vowels`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .options import Channel, Grids, Inventory, Jobs, Model, Overwrite, Paths, Sample, Tier, recordings

app = typer.Typer(add_completion=False)


@app.command(no_args_is_help=True)
def vowels(
    out: Annotated[
        Path, Option(readable=False, metavar="DIR", help="A folder for vowels.csv and the charts.")
    ],
    paths: Paths = None,
    sample: Sample = False,
    phones: Grids = None,
    tier: Tier = None,
    speakers: Annotated[
        str | None,
        Option(
            metavar="file|folder|prefix|N",
            help="What one speaker's recordings share: nothing, their folder, their names up to the first _ "
            "or -, or their names' first N characters. By default a tier's name, else a subfolder.",
        ),
    ] = None,
    charts: Annotated[bool, Option(help="Draw each speaker's vowels.")] = True,
    overwrite: Overwrite = False,
    inventory: Inventory = None,
    model: Model = "live",
    channel: Channel = None,
    jobs: Jobs = None,
) -> None:
    """Measure every vowel's formants, normalise them by speaker, and chart them."""
    from .batch.runner import Batch
    from .batch.vowel_files import VowelSource, measure_files

    batch = Batch(recordings(paths, sample), jobs, [phones, Path(inventory) if inventory else None])
    measure_files(
        batch, VowelSource(phones, tier, inventory, model, channel), speakers, out, charts, overwrite
    )
    raise typer.Exit(batch.status)
