"""The study's figures. Call these inside `figure_style`."""

import numpy as np
from matplotlib.figure import Figure

from .experiments import Task
from .measure import trajectory_columns

MAX_POINTS = 3000
CLASSES = ("dental", "retroflex")


def scatter_figure(task: Task) -> Figure:
    """Mean F3 against mean F2, in random order so that neither class hides the other."""
    figure = Figure(figsize=(5, 3.8))
    axes = figure.subplots()
    shown = task.vowels.sample(min(MAX_POINTS, len(task.vowels)), random_state=0)
    colours = np.where(shown["retroflex"] == 1, "C1", "C0")
    axes.scatter(shown["f2"], shown["f3"], s=7, c=colours, alpha=0.55, linewidths=0)
    for index, name in enumerate(CLASSES):
        axes.scatter([], [], s=20, c=f"C{index}", label=f"before a {name}")
    axes.set(xlabel="mean F2 (Hz)", ylabel="mean F3 (Hz)")
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def trajectory_figure(task: Task) -> Figure | None:
    """Mean F3 through the vowel, with the middle half of the vowels as a band. None without such columns."""
    columns = [column for column in trajectory_columns(task.vowels) if column.startswith("f3")]
    if not columns:
        return None
    figure = Figure(figsize=(5, 3.8))
    axes = figure.subplots()
    points = [int(column[3:]) for column in columns]
    for index, name in enumerate(CLASSES):
        hertz = task.vowels.loc[task.truth == name, columns]
        axes.fill_between(
            points, *hertz.quantile([0.25, 0.75]).to_numpy(), color=f"C{index}", alpha=0.15, lw=0
        )
        axes.plot(points, hertz.mean().to_numpy(), "o-", color=f"C{index}", label=f"before a {name}")
    axes.set(xlabel="point in the vowel (%)", ylabel="F3 (Hz)", xticks=points)
    figure.legend(loc="outside upper center", ncols=2)
    return figure
