"""`phonoscope search`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from .options import Channel, Grids, Jobs, Model, Overwrite, Paths, Sample, Tier, recordings

app = typer.Typer(add_completion=False)


@app.command(no_args_is_help=True)
def search(
    description: Annotated[
        str,
        Option("--for", help='Such as "nasal", or "vowel, retroflex stop" for one phone and then another.'),
    ],
    paths: Paths = None,
    sample: Sample = False,
    phones: Grids = None,
    tier: Tier = None,
    out: Annotated[
        Path | None, Option(readable=False, metavar="FILE.csv", help="Save the hits as this table.")
    ] = None,
    clips: Annotated[
        Path | None, Option(readable=False, metavar="DIR", help="Cut the hits out, as WAV files here.")
    ] = None,
    limit: Annotated[int | None, Option(min=1, max=10**9, help="Keep only so many of the best.")] = None,
    min_score: Annotated[float, Option(min=0, max=1, help="Leave out hits that score less.")] = 0,
    overwrite: Overwrite = False,
    model: Model = "live",
    channel: Channel = None,
    jobs: Jobs = None,
) -> None:
    """Find the sounds that match a description, best first."""
    from .batch.runner import Batch
    from .batch.search_files import Query, search_files

    batch = Batch(recordings(paths, sample), jobs, [phones])
    query = Query(description, limit, min_score, phones, tier, model, channel)
    search_files(batch, query, out, clips, overwrite)
    raise typer.Exit(batch.status)
