"""An evaluation as `results.csv`, `report.html` and a few lines for the terminal."""

from collections.abc import Iterator
from typing import Any

import msgspec
import pandas as pd
import yaml

from phonoscope.formats.export import csv_line
from phonoscope.progress import printable

from ..scoring.destination import Destination
from ..scoring.report import embed_figure, figure_style, write_report
from . import plots
from .config import DNN
from .evaluation import Evaluation
from .summary import most_confused, rank_findings, ranking, results_table

RESULTS = "results.csv"
_GRID_TITLES = {
    "languages": "language × language",
    "families": "family × language",
    "held-out": "held-out languages",
    "bundle": "as trained",
}


def write_results(evaluation: Evaluation, out: Destination) -> None:
    table = results_table(evaluation)
    with out.write(RESULTS) as file:
        file.write(csv_line(list(table.columns)))
        file.writelines(csv_line([*map(_text, row)]) for row in table.itertuples(index=False))
    with figure_style():
        write_report(
            out,
            "contrasts/report.html",
            "Which contrasts hold across languages",
            evaluation=evaluation,
            table=table,
            rankings=list(_rankings(evaluation, table)),
            findings=rank_findings(table, evaluation.families),
            published=_published(table),
            sections=[_section(evaluation, cells) for _, cells in table.groupby("contrast", sort=False)],
            settings=yaml.safe_dump(
                msgspec.to_builtins(evaluation.config),
                allow_unicode=True,
                sort_keys=False,
                default_flow_style=None,
            ),
        )


def summary_lines(evaluation: Evaluation) -> list[str]:
    """With `hold_out` every figure; else each contrast's medians."""
    table = results_table(evaluation)
    if evaluation.config.hold_out:
        is_marked = (table["split"] == "none") & table["aoc"].notna()
        table["shown"] = table["aoc"].map(_figure) + is_marked.map({True: "*", False: ""})
        shown = table.pivot_table("shown", ["contrast", "model"], "test", "first", sort=False).reset_index()
        lines = ["AOC % on each held-out language (0 is perfect, 50 is chance)", *_aligned(shown)]
        if is_marked.any():
            lines.append("* The bundle was trained on this language.")
    else:
        ranked = ranking(table, evaluation.families)
        shown = ranked[["contrast", "model", "grid"]].assign(
            unheard=ranked["unheard"].map(_figure),
            heard=ranked["heard"].map(_figure),
            cells=ranked["filled"].astype(str) + "/" + ranked["cells"].astype(str),
        )
        title = "Median AOC % on languages that the model has not heard, and has (0 is perfect, 50 is chance)"
        lines = [title, *_aligned(shown), *rank_findings(table, evaluation.families)]
    if empty := table["aoc"].isna().sum():
        first = table[table["aoc"].isna()].iloc[0]
        example = f"{first['contrast']}, {first['train']} → {first['test']}: {first['why_empty']}"
        lines.append(f"Empty cells: {empty} of {len(table)}, such as {example}.")
    if evaluation.reused:
        lines.append(f"Cells from the cache: {evaluation.reused} of {len(table)}.")
    return [*map(printable, lines + evaluation.notes)]


def _rankings(evaluation: Evaluation, table: pd.DataFrame) -> Iterator[dict[str, Any]]:
    single = table[table["test"].isin(evaluation.languages) & (table["split"] == "language")]
    for (model, grid), ranked in ranking(table, evaluation.families).groupby(["model", "grid"], sort=False):
        cells = single[(single["model"] == model) & (single["grid"] == grid)]
        title, figure = _title(model, grid), None
        if len(ranked) > 1 and cells["aoc"].count():
            caption = f"{title}. Each dot is a cell; the bar is their median, and the grey line chance."
            figure = embed_figure(
                plots.consistency(list(ranked["contrast"]), cells), f"ranking-{grid}", caption
            )
        yield {"title": title, "figure": figure, "rows": ranked.to_dict("records")}


def _published(table: pd.DataFrame) -> dict[str, Any] | None:
    both = table.dropna(subset=["aoc", "published_aoc"])
    if both.empty:
        return None
    caption = "Each cell that both have. Above the line the error here is the larger."
    return {
        "figure": embed_figure(plots.against_published(both), "published", caption),
        "medians": [
            {"contrast": contrast, "cells": len(part), **part[["aoc", "published_aoc"]].median()}
            for contrast, part in both[both["split"] == "language"].groupby("contrast", sort=False)
        ],
        "pair": table[table["contrast"].isin(["p-f", "voiced"]) & table["published_aoc"].notna()],
    }


def _section(evaluation: Evaluation, cells: pd.DataFrame) -> dict[str, Any]:
    contrast = cells["contrast"].iloc[0]
    # Models that share their test phones share a map, a row each.
    is_grid = cells["grid"].isin(["languages", "families"])
    by_model = cells["model"].map(_short_name).where(cells["grid"] == "bundle", "rest: " + cells["model"])
    cells = cells.assign(
        row=cells["train"].where(is_grid, by_model), map=cells["grid"].where(is_grid, "models")
    )
    maps = []
    for name, part in cells.groupby("map", sort=False):
        if part["aoc"].count():
            caption = f"{contrast}: AOC %, {_GRID_TITLES.get(name, 'each model on the same phones')}."
            maps.append(
                embed_figure(plots.heat_map(part, evaluation.families), f"{contrast}-{name}", caption)
            )

    models = []
    for model, part in cells.dropna(subset="aoc").groupby("model", sort=False):
        part = part[part["grid"] == part["grid"].iloc[0]]
        results = [evaluation.results[index] for index in part.index]
        unheard = [result for result in results if result.cell.split == "language"]
        title = _title(model, part["grid"].iloc[0])
        heard = "" if unheard else " These languages were trained on."
        caption = f"{contrast}: ROC curve of each test language's median cell. {title}.{heard}"
        roc = embed_figure(plots.roc_curves(unheard or results), f"{contrast}-roc", caption)
        models.append({"title": title, "roc": roc, "confused": most_confused(results)})

    classes = evaluation.classes[contrast]
    sides = [sorted(label for label, side in classes.items() if side == wanted) for wanted in (True, False)]
    return {"contrast": contrast, "sides": sides, "maps": maps, "models": models, "cells": cells}


def _title(model: str, grid: str) -> str:
    return f"{'The paper’s DNN' if model == DNN else model}, {_GRID_TITLES[grid]}"


def _short_name(model: str) -> str:
    return model if len(model) <= 32 else f"…{model[-31:]}"


def _aligned(table: pd.DataFrame) -> list[str]:
    return table.fillna("–").to_string(index=False).splitlines()


def _figure(aoc: float) -> str:
    return "–" if pd.isna(aoc) else f"{aoc:.2f}"


def _text(value: object) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.3f}" if isinstance(value, float) else str(value)
