"""`phonoscope evaluate contrasts`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

app = typer.Typer(add_completion=False)

Names = list[str] | None


def _cells(help: str, metavar: str | None = None, **limits: Any) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="Which cells", **limits)


@app.command()
def contrasts(
    corpus: Annotated[Path, typer.Argument(metavar="CORPUS", help="Recordings with aligned TextGrids.")],
    out: Annotated[Path, typer.Option(help="The folder for results.csv and report.html.")],
    config: Annotated[
        Path | None, typer.Option(help="A YAML file that changes any part of the method.")
    ] = None,
    hold_out: Annotated[
        Names, _cells("Test on these languages, and train on all the others.", "LANG")
    ] = None,
    contrast: Annotated[Names, _cells("These contrasts, in place of the paper's eight.", "NAME")] = None,
    language: Annotated[Names, _cells("Use only these languages of the corpus.", "LANG")] = None,
    grid: Annotated[
        Names, _cells("languages, families or held-out, in place of the paper's.", "NAME")
    ] = None,
    sweep: Annotated[Names, _cells("Every feature of phoible or panphon.", "TABLE")] = None,
    phoible: Annotated[Path | None, _cells("PHOIBLE's table of segments, if not to be downloaded.")] = None,
    sex: Annotated[Literal["f", "m"] | None, _cells("Use only women, or only men.")] = None,
    model: Annotated[
        Names, _cells("dnn (the default), a bundle's name or folder, or live-architecture.", "M")
    ] = None,
    repeats: Annotated[int | None, typer.Option(help="Networks trained for each cell; 3 by default.")] = None,
    search: Annotated[
        int | None, typer.Option(metavar="TRIALS", help="Search for hyper-parameters on each training side.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="For splits, sampling and weights; 0 by default.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="Local workers; one a core by default.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ] = None,
    cache: Annotated[
        Path | None, typer.Option(help="Keeps features and finished cells; OUT/cache by default.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace files that are your own, or edited.")
    ] = False,
) -> None:
    """Find which phonological contrasts hold in languages that the model has not heard.

    Options that take names may be repeated, or given a list: --hold-out te,hi.
    Run the same command again to continue after an interruption.
    """
    from phonoscope.results import Results
    from phonoscope.training.contrasts.cluster import Cluster
    from phonoscope.training.contrasts.config import load_config
    from phonoscope.training.contrasts.evaluation import evaluate_contrasts
    from phonoscope.training.contrasts.results import RESULTS, summary_lines, write_results
    from phonoscope.training.scoring.destination import REPORT, Destination
    from phonoscope.workers import core_count

    settings = load_config(
        config,
        hold_out=hold_out,
        contrasts=contrast,
        languages=language,
        grids=grid,
        sweep=sweep,
        phoible=phoible and str(phoible.absolute()),
        sex=sex,
        models=model,
        repeats=repeats,
        search_trials=search,
        seed=seed,
    )
    destination = Destination(out, [RESULTS, REPORT], Results("evaluate contrasts", overwrite))
    with Cluster(jobs or core_count(), scheduler) as cluster:
        evaluation = evaluate_contrasts(corpus, settings, cache or out / "cache", cluster)
    write_results(evaluation, destination)
    typer.echo("\n".join([*summary_lines(evaluation), f"Report: {out / REPORT}"]))
