"""`phonoscope evaluate formants`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

app = typer.Typer(add_completion=False)


@app.command()
def formants(
    source: Annotated[
        Path, typer.Argument(metavar="CORPUS", help="An aligned corpus, or a table of f1, f2, f3 and label.")
    ],
    out: Annotated[Path, typer.Option(help="The folder for the CSV files and report.html.")],
    language: Annotated[
        list[str] | None, typer.Option(help="Study only this language. May be repeated.")
    ] = None,
    tracker: Annotated[
        Literal["praat", "phonoscope"], typer.Option(help="What measures a corpus's formants.")
    ] = "praat",
    cache: Annotated[
        Path | None, typer.Option(help="A folder that keeps Praat's tracks between runs.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For folds, sampling and models.")] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, help="Workers; one a core by default.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Also replace files that are your own, or edited.")
    ] = False,
) -> None:
    """Predict the next consonant from a vowel's formants: retroflex or dental, place, and manner."""
    from phonoscope.training.formants.results import study_destination, summary_lines, write_results
    from phonoscope.training.formants.study import run_study
    from phonoscope.training.scoring.destination import REPORT
    from phonoscope.workers import core_count

    destination = study_destination(source, out, overwrite)
    study = run_study(source, language or (), tracker, seed, cache, jobs or core_count())
    write_results(study, destination)
    typer.echo("\n".join([*summary_lines(study), f"Report: {out / REPORT}"]))
