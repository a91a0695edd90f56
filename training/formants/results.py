"""A study as CSV files, an HTML report, and a few lines for the terminal."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from phonoscope.errors import OutputError
from phonoscope.formats.settings import load_yaml
from phonoscope.formats.tables import spreadsheet_text
from phonoscope.progress import printable
from phonoscope.results import Results

from ..scoring.destination import REPORT, Destination
from ..scoring.report import embed_figure, figure_style, write_report
from .experiments import (
    ALL_MEANS,
    RETROFLEX_OR_DENTAL,
    SELECTION_MODELS,
    Experiment,
    LanguageStudy,
)
from .measure import MEANS, TRAJECTORIES
from .models import MAX_SVM_VOWELS
from .plots import MAX_POINTS, scatter_figure, trajectory_figure
from .study import Study
from .table import FORMAT_VERSION

PUBLISHED = load_yaml(Path(__file__).parent / "published.yaml", dict[str, dict[str, dict[str, float]]])
RESULTS, CONFUSIONS, VOWELS = "results.csv", "confusions.csv", "vowels.csv"


def study_destination(source: Path, out: Path, overwrite: bool) -> Destination:
    names = [RESULTS, CONFUSIONS, REPORT, *[VOWELS] * source.is_dir()]
    if source.resolve() in [(out / name).resolve() for name in names]:
        raise OutputError(f"{source}: would be overwritten by the results; choose another --out")
    return Destination(out, names, Results("evaluate formants", overwrite))


def write_results(study: Study, out: Destination) -> None:
    _write_csv(out, RESULTS, pd.DataFrame(_result_rows(study)))
    _write_csv(out, CONFUSIONS, pd.DataFrame(_confusion_rows(study)))
    if study.measured is not None:
        vowels = study.measured.rename(columns={"label": "vowel", "next": "label"})
        columns = ["language", "speaker", "sentence", "file", "start", "end", "vowel", "label"]
        _write_csv(out, VOWELS, vowels[columns + MEANS + TRAJECTORIES])
    write_report(
        out,
        "formants/report.html",
        "What a vowel's formants say about the next consonant",
        study=study,
        figures={each.language: _figures(each) for each in study.languages},
        published=_published,
        selection_models=SELECTION_MODELS,
        all_means=ALL_MEANS,
        max_svm_vowels=MAX_SVM_VOWELS,
    )


def summary_lines(study: Study) -> Iterator[str]:
    for each in study.languages:
        for name, task in each.tasks.items():
            counts = ", ".join(f"{count:,} {label}" for label, count in task.counts.items())
            yield f"{printable(each.language)}, {name.replace('_', ' ')}: {counts}"
            yield f"  {task.folds.description}"
            yield f"  {'balanced accuracy (95% interval)':<33} chance is {1 / len(task.counts):.2f}"
            for experiment, result in each.results.items():
                if experiment.task == name and experiment.classes == "weighted":
                    value, low, high = result.scores["balanced_accuracy"]
                    features = "means" if experiment.features == ALL_MEANS else experiment.features
                    yield f"  {f'{experiment.model}, {features}':<33} {value:.3f} ({low:.3f}-{high:.3f})"
        yield from (f"  {note}" for note in each.notes)
    for language, reason in study.skipped.items():
        yield f"{printable(language)}: {reason}"
    if study.label_warning:
        yield study.label_warning


def _published(experiment: Experiment) -> dict[str, float]:
    """The paper's figures for this experiment, if it ran it."""
    if experiment.classes == "weighted":
        return {}
    if experiment.features == ALL_MEANS:
        return PUBLISHED["models"][experiment.model]
    alone = PUBLISHED["single_formants"][experiment.model]
    return {"accuracy": alone[experiment.features]} if experiment.features in alone else {}


def _result_rows(study: Study) -> Iterator[dict[str, Any]]:
    for each in study.languages:
        selected = {model: each.backward_selection(model) for model in SELECTION_MODELS}
        for experiment, result in each.results.items():
            task = each.tasks[experiment.task]
            row = {"language": each.language, **experiment._asdict(), "tracker": study.tracker}
            row |= {"vowels": len(task.truth), "folds": len(task.folds.splits), "folds_by": task.folds.unit}
            row |= {"intervals_by": task.interval_unit, "majority_rate": task.majority_rate}
            row["train_accuracy"] = result.train_accuracy
            for name, estimate in result.scores.items():
                row |= {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
            if experiment.classes == "equal" and experiment.model in selected:
                row["selected"] = experiment.features in selected[experiment.model]
            yield row | {f"paper_{name}": value for name, value in _published(experiment).items()}


def _confusion_rows(study: Study) -> Iterator[dict[str, Any]]:
    for each in study.languages:
        for experiment, result in each.results.items():
            for (true, predicted), count in result.confusion.stack().items():
                cell = {"true": true, "predicted": predicted, "count": count}
                yield {"language": each.language, **experiment._asdict(), **cell}


def _write_csv(out: Destination, name: str, table: pd.DataFrame) -> None:
    table = table.map(lambda cell: spreadsheet_text(cell) if isinstance(cell, str) else cell)
    with out.write(name) as file:
        table.round(4).assign(format_version=FORMAT_VERSION).to_csv(file, index=False, lineterminator="\n")


@figure_style()
def _figures(study: LanguageStudy) -> list[Markup]:
    task = study.tasks[RETROFLEX_OR_DENTAL]
    sample = f" (a random {MAX_POINTS:,})" if len(task.truth) > MAX_POINTS else ""
    figures = [embed_figure(scatter_figure(task), "f2-f3", f"The vowels{sample}, by mean F2 and F3.")]
    if trajectories := trajectory_figure(task):
        caption = "Mean F3 through the vowel. Bands hold the middle half of the vowels."
        figures.append(embed_figure(trajectories, "f3-trajectories", caption))
    return figures
