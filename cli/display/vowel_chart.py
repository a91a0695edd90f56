"""A speaker's vowels by F1 and F2, with the front of the mouth on the left."""

import gc
import warnings
from collections import Counter
from itertools import pairwise
from typing import IO

import numpy as np
from matplotlib import colormaps, style
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from phonoscope.phonology import parse_phone
from phonoscope.progress import printable
from phonoscope.vowel_meter import MIDDLE
from phonoscope.vowel_space import VowelSpace

from .wording import counted

_MAX_KINDS = 20
_MAX_DOTS = 3000
_MIN_RING_VOWELS = 5
_LABEL_PX = np.array([36, 22])
_STEPS = np.array(
    [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1), (0, 2), (0, -2)]
)
_FAINT = "#6b7480"
_STYLE = {"font.size": 10, "text.parse_math": False, "axes.edgecolor": "#c5cad1", "grid.color": "#eceef1"}
_PALETTE = [to_rgb(colormaps["tab10"](index)) for index in range(10)]
_COLOURS = np.vstack([0.9 * np.array(_PALETTE), 0.55 * np.array(_PALETTE)])


def write_chart(file: IO[bytes], speaker: str, space: VowelSpace) -> None:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure = Figure(figsize=(8, 6.6), dpi=120)
        _draw(figure, speaker, space)
        figure.savefig(file, format="png", metadata={"Software": "Phonoscope"})
    gc.collect(1)  # a figure is a cycle that holds its pixels


def _draw(figure: Figure, speaker: str, space: VowelSpace) -> None:
    panel = figure.add_axes((0.04, 0.07, 0.87, 0.77))
    points_hz = space.formants[:, [1, 0]]  # [vowels, x and y, points]
    middles_hz = points_hz[:, :, MIDDLE]
    # Reduced vowels would pull every mean to the centre.
    names = np.where(space.is_unstressed & ~space.is_unstressed.all(), "", space.names)
    kinds = sorted(name for name, _ in Counter(filter(None, names.tolist())).most_common(_MAX_KINDS))
    colours = np.tile(to_rgb("#b4bac2"), (len(names), 1))
    marked_hz = []
    for kind, colour in zip(kinds, _COLOURS, strict=False):
        colours[names == kind] = colour
        marked_hz.append(_draw_kind(panel, kind, points_hz[names == kind], colour))
    dots = slice(None, None, -(-len(names) // _MAX_DOTS))
    alpha = np.interp(len(names), (30, 1000), (0.5, 0.25))
    panel.scatter(middles_hz[dots, 0], middles_hz[dots, 1], s=12, c=colours[dots], alpha=alpha, linewidths=0)

    # A few mistracked vowels must not squeeze the rest.
    edges_hz = np.vstack([np.percentile(middles_hz, 0.5, 0, method="lower"), *marked_hz])
    edges_hz = np.vstack([edges_hz, np.percentile(middles_hz, 99.5, 0, method="higher")])
    margin_hz = 0.07 * np.ptp(edges_hz, axis=0) + 15
    xlim, ylim = zip(edges_hz.max(0) + margin_hz, edges_hz.min(0) - margin_hz, strict=True)
    panel.set(xlim=xlim, ylim=ylim, xlabel="F2 (Hz)", ylabel="F1 (Hz)", axisbelow=True)
    panel.xaxis.set(ticks_position="top", label_position="top")
    panel.yaxis.set(ticks_position="right", label_position="right")
    panel.tick_params(colors=_FAINT, length=0)
    panel.grid()
    _label(panel, kinds, [each[0] for each in marked_hz])
    figure.text(0.04, 0.945, printable(speaker)[-50:], size=14, weight="bold")
    figure.text(0.91, 0.945, counted(len(names), "vowel"), color=_FAINT, ha="right")
    key = "Dots: vowels at 50%.  Labels: medians."
    key += "  Rings: 1 SD." * bool(panel.lines) + "  Arrows: diphthongs, 20 to 80%." * any(
        len(each) > 1 for each in marked_hz
    )
    key += "  Pale: unstressed or rare." * (not np.isin(names, kinds).all())
    figure.text(0.04, 0.03, key, color=_FAINT, size=8.5)


def _draw_kind(panel: Axes, name: str, points_hz: np.ndarray, colour: np.ndarray) -> np.ndarray:
    """A diphthong's path, or else a ring. Returns the places that it marks, the first being the label's."""
    whole_hz = points_hz[np.isfinite(points_hz).all(axis=(1, 2))]
    if "diphthong" in parse_phone(name).traits and len(whole_hz):
        path_hz: np.ndarray = np.median(whole_hz, axis=0).T
        for step, (start, end) in enumerate(pairwise(path_hz), 2):
            shape = "-|>" if step == len(path_hz) else "-"
            arrow = {"arrowstyle": shape, "color": colour, "lw": 1.5, "shrinkA": 0, "shrinkB": 0}
            panel.annotate("", tuple(end), tuple(start), arrowprops=arrow)
        return path_hz
    middles_hz = points_hz[:, :, MIDDLE]
    if len(middles_hz) >= _MIN_RING_VOWELS:
        variances, axes = np.linalg.eigh(np.cov(middles_hz.T))
        angles = np.linspace(0, 2 * np.pi, 80)
        ring = axes * np.sqrt(variances.clip(0)) @ [np.cos(angles), np.sin(angles)]
        panel.plot(*(ring + middles_hz.mean(0)[:, None]), color=colour, lw=0.9, alpha=0.55)
    return np.median(middles_hz, axis=0, keepdims=True)


def _label(panel: Axes, names: list[str], places_hz: list[np.ndarray]) -> None:
    """Merged vowels lie on one another, so a label steps aside if it must, and a line leads back."""
    taken_px = np.zeros((0, 2))
    for name, place_hz, colour in zip(names, places_hz, _COLOURS, strict=False):
        choices_px = panel.transData.transform(place_hz) + _STEPS * _LABEL_PX
        is_free = (np.abs(choices_px[:, None] - taken_px) >= _LABEL_PX - 1).any(2).all(1)
        taken_px = np.vstack([taken_px, choices_px[step := is_free.argmax()]])
        leader = {"arrowstyle": "-", "color": colour, "lw": 0.8, "shrinkA": 0, "shrinkB": 0}
        label = panel.annotate(
            printable(name),
            tuple(place_hz),
            tuple(_STEPS[step] * _LABEL_PX),
            textcoords="offset pixels",
            arrowprops=leader if step else None,
            size=13 if name.isupper() else 16,
        )
        halo = [withStroke(linewidth=3.5, foreground="white")]
        label.set(color=colour, ha="center", va="center", weight="bold", path_effects=halo, zorder=5)
