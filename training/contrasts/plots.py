"""The report's figures. Each takes rows of the results table."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from .cells import ROC_FALSE_POSITIVE_RATES
from .evaluation import Result

# One scale for every map, so that they can be compared. The root spreads out the small errors.
_SCALE = PowerNorm(0.5, 0, 50, clip=True)
_COLOURS = colormaps["YlOrRd"].with_extremes(bad="#e6e9ec")
_TICKS = [0, 1, 2, 5, 10, 20, 30, 50]
_MARKS = {"sentence": "†", "none": "*"}
_MARKERS = "os^Dv<>"


def heat_map(cells: pd.DataFrame, families: dict[str, list[str]]) -> Figure:
    """`cells` has a column `row` that names each one's row."""
    rows, columns = list(cells["row"].unique()), list(cells["test"].unique())
    family = {code: name for name, codes in families.items() for code in codes}
    place = {code: index for index, code in enumerate(family)}
    columns.sort(key=lambda code: place.get(code, len(place)))
    width_in = max(0.52, 0.075 * max(map(len, columns)))
    label_in = 0.075 * max(map(len, rows))
    figure = Figure(
        figsize=(max(width_in * len(columns), 2) + 1.5 + label_in, max(0.38 * len(rows), 1.2) + 1.1)
    )
    axes = figure.subplots()

    values = np.full((len(rows), len(columns)), np.nan)
    for cell in cells.itertuples():
        y, x = rows.index(cell.row), columns.index(cell.test)
        values[y, x] = cell.aoc
        if np.isnan(cell.aoc):
            continue
        style: dict[str, Any] = {
            "ha": "center",
            "va": "center",
            "color": "w" if cell.aoc > 22 else "k",
            "in_layout": False,
        }
        is_published = not np.isnan(cell.published_aoc)
        axes.text(
            x, y - 0.16 * is_published, f"{cell.aoc:.1f}{_MARKS.get(cell.split, '')}", size=8.5, **style
        )
        if is_published:
            axes.text(x, y + 0.27, f"({cell.published_aoc:.1f})", size=6.5, **style)
    edges = [np.arange(count + 1) - 0.5 for count in (len(columns), len(rows))]
    mesh = axes.pcolormesh(*edges, values, cmap=_COLOURS, norm=_SCALE)
    figure.colorbar(
        mesh, label="AOC %", ticks=_TICKS if len(rows) > 3 else [0, 5, 20, 50], aspect=6 + len(rows)
    )

    axes.invert_yaxis()
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(rows)), rows)
    axes.set(xlabel="Tested on", ylabel="Trained on")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for name, first, end in _runs([family.get(code, "") for code in columns]):
        axes.axvline(first - 0.5, color="w", linewidth=3 * (first > 0))
        heading = name.replace("-", "-\n") if len(name) > 8 * (end - first) else name
        axes.text((first + end - 1) / 2, -0.55, heading, ha="center", va="bottom", size=7)
    for _, first, _ in _runs([family.get(code, "") for code in rows]):
        axes.axhline(first - 0.5, color="w", linewidth=3 * (first > 0))
    return figure


def roc_curves(results: Sequence[Result]) -> Figure:
    """For each test set, the curve of its median cell."""
    tests = list(dict.fromkeys(result.test for result in results))
    columns = 1 + (len(tests) - 1) // 16
    figure = Figure(figsize=(4 + 1.8 * columns, 3.6))
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="#b0b6bd", linewidth=0.8)
    lines, names = [], []
    for number, test in enumerate(tests):
        own = sorted((each for each in results if each.test == test), key=lambda each: each.cell.aoc or 0)
        median = own[(len(own) - 1) // 2]
        rates = [0, *ROC_FALSE_POSITIVE_RATES], [0, *median.cell.true_positive_rates]
        lines += axes.plot(*rates, linewidth=1.2, linestyle=("-", "--", ":", "-.")[number // 7 % 4])
        names.append(f"{median.train} → {test}: {median.cell.aoc:.1f}")
    axes.set(xlabel="False positive rate", ylabel="True positive rate", xlim=(0, 1), ylim=(0, 1.005))
    figure.legend(lines, names, loc="outside right center", title="AOC %", ncols=columns, fontsize=8)
    return figure


def consistency(order: Sequence[str], cells: pd.DataFrame) -> Figure:
    """Every cell of an unheard language as a dot, with its contrast's median."""
    figure = Figure(figsize=(6.5, 0.26 * len(order) + 0.9))
    axes = figure.subplots()
    for y, contrast in enumerate(order):
        aocs = cells["aoc"][cells["contrast"] == contrast].dropna().to_numpy()
        if len(aocs):
            spread = np.random.default_rng(0).uniform(-0.22, 0.22, len(aocs))
            axes.plot(aocs, y + spread, "o", color="C0", markersize=3, alpha=0.5, markeredgewidth=0)
            axes.plot(np.median(aocs), y, "k|", markersize=14, markeredgewidth=2)
    axes.axvline(50, color="#b0b6bd", linewidth=0.8)
    axes.set_yticks(range(len(order)), order)
    axes.set(xlabel="AOC % on a language not trained on", ylim=(len(order) - 0.5, -0.5))
    axes.set_xlim(left=0)
    return figure


def against_published(cells: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(5.8, 4))
    axes = figure.subplots()
    for number, (contrast, part) in enumerate(cells.groupby("contrast", sort=False)):
        marker = _MARKERS[(number + number // 7) % 7]
        axes.plot(part["published_aoc"], part["aoc"], marker, markersize=4, alpha=0.8, label=contrast)
    limit = 1.05 * max(50, cells["aoc"].max())
    axes.plot([0, limit], [0, limit], color="#b0b6bd", linewidth=0.8, zorder=0)
    root = lambda value: np.sqrt(np.abs(value)), np.square
    axes.set_xscale("function", functions=root)
    axes.set_yscale("function", functions=root)
    axes.set(xticks=_TICKS, yticks=_TICKS, xlim=(0, limit), ylim=(0, limit))
    axes.set(xlabel="Published AOC %", ylabel="AOC % here")
    figure.legend(loc="outside right center")
    return figure


def _runs(names: Sequence[str]) -> list[tuple[str, int, int]]:
    """Each run of one name, with its [first, end)."""
    runs, first = [], 0
    for name, run in groupby(names):
        runs.append((name, first, first := first + len(list(run))))
    return runs
