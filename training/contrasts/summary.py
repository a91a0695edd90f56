"""An evaluation's cells as one table, and what can be read from it."""

import json

import numpy as np
import pandas as pd

from .cells import Counts
from .config import DNN
from .evaluation import Evaluation, Result
from .published import published_aoc

RESULTS_VERSION = 1
MAX_CONFUSIONS = 10
MIN_RANKED = 3


def results_table(evaluation: Evaluation) -> pd.DataFrame:
    """A row for each of `evaluation.results`, in their order."""
    table = pd.DataFrame([_row(result, evaluation) for result in evaluation.results])
    counts = [f"{side}_{name}" for side in ("train", "test") for name in Counts.__struct_fields__]
    figures = ["aoc", "aoc_low", "aoc_high", "published_aoc"]
    return table.astype(dict.fromkeys(counts, "Int64") | dict.fromkeys(figures, float))


def _row(result: Result, evaluation: Evaluation) -> dict[str, object]:
    cell = result.cell
    low, high = cell.interval or (None, None)
    is_comparable = result.model == DNN and result.contrast not in evaluation.config.define
    return {
        "contrast": result.contrast,
        "model": result.model,
        "train": result.train,
        "test": result.test,
        "aoc": cell.aoc,
        "aoc_low": low,
        "aoc_high": high,
        "published_aoc": published_aoc(result.contrast, result.train, result.test) if is_comparable else None,
        "grid": result.grid,
        "split": cell.split,
        "trained_on_test_language": "no" if cell.split == "language" else "yes",
        **{
            f"{side}_{name}": counts and getattr(counts, name)
            for side, counts in (("train", cell.train), ("test", cell.test))
            for name in Counts.__struct_fields__
        },
        "repeat_aocs": " ".join(f"{aoc:.3f}" for aoc in cell.aocs),
        "repeat_steps": " ".join(map(str, cell.steps)),
        "resampled": cell.resampled,
        "searched": json.dumps(cell.searched) if cell.searched else "",
        "why_empty": cell.why_empty,
        "format_version": RESULTS_VERSION,
    }


def ranking(table: pd.DataFrame, families: dict[str, list[str]]) -> pd.DataFrame:
    """For each model and grid, its contrasts from the most consistent to the least. Figures are medians."""
    family = {code: name for name, codes in families.items() if name for code in codes}
    family |= {name: name for name in families if name}
    rows = []
    single = table[table["test"].isin([code for codes in families.values() for code in codes])]
    for (model, grid), part in single.groupby(["model", "grid"], sort=False):
        block = []
        for contrast, cells in part.groupby("contrast", sort=False):
            unheard = cells[cells["split"] == "language"]
            train, test = unheard["train"].map(family), unheard["test"].map(family)
            known = train.notna() & test.notna()
            block.append(
                {
                    "model": model,
                    "grid": grid,
                    "contrast": contrast,
                    "unheard": _median(unheard["aoc"]),
                    "worst": unheard["aoc"].max(),
                    "same_family": _median(unheard["aoc"][known & (train == test)]),
                    "other_family": _median(unheard["aoc"][known & (train != test)]),
                    "heard": _median(cells["aoc"][cells["split"] != "language"]),
                    "filled": cells["aoc"].count(),
                    "cells": len(cells),
                }
            )
        rows.append(pd.DataFrame(block).sort_values(["unheard", "heard"], kind="stable"))
    return pd.concat(rows, ignore_index=True)


def rank_findings(table: pd.DataFrame, families: dict[str, list[str]]) -> list[str]:
    """How the language × language cells rank beside the published ones, and beside their own diagonal."""
    grid = table[table["grid"] == "languages"]
    if grid.empty:
        return []
    findings = []
    shared = grid.loc[grid["split"] == "language", ["aoc", "published_aoc"]].dropna()
    if rho := _spearman(shared):
        larger = (shared["aoc"] > shared["published_aoc"]).sum()
        findings.append(
            f"The error is above the paper's in {larger} of the {len(shared)} cells across languages that "
            f"both have ({rho})."
        )
    medians = ranking(grid, families)[["heard", "unheard"]].dropna()
    if rho := _spearman(medians):
        findings.append(
            f"Error within a language against that across languages, over {len(medians)} contrasts: {rho}."
        )
    return findings


def _spearman(pairs: pd.DataFrame) -> str:
    """Empty where there is too little to rank."""
    rho = pairs.corr("spearman", MIN_RANKED).iloc[0, 1]
    return "" if np.isnan(rho) else f"Spearman's ρ = {rho:.2f}"


def most_confused(results: list[Result]) -> list[dict[str, object]]:
    """Pairs of phones of one test language, by their median AOC over the models that had not heard it."""
    unheard = [result for result in results if result.cell.split == "language" and result.cell.aocs]
    aocs: dict[tuple[str, str, str, int, int], list[float]] = {}
    for result in unheard or results:
        for pair in result.cell.confusions:
            key = result.test, pair.positive, pair.negative, pair.positives, pair.negatives
            aocs.setdefault(key, []).append(pair.aoc)
    worst = sorted(((float(np.median(values)), key) for key, values in aocs.items()), reverse=True)
    names = "language", "positive", "negative", "positives", "negatives"
    return [{**dict(zip(names, key, strict=True)), "aoc": aoc} for aoc, key in worst[:MAX_CONFUSIONS] if aoc]


def _median(values: pd.Series) -> float:
    return values.median() if values.count() else np.nan
