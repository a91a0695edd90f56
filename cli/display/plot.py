"""The picture of a recording: spectrogram, formant tracks and feature lanes on one time axis."""

import warnings
from collections.abc import Sequence
from typing import IO, Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator

from phonoscope.feature_guide import load_guide
from phonoscope.formats.tiers import SpokenPhone
from phonoscope.progress import printable
from phonoscope.timing import HOP_S, SAMPLE_RATE

from .lane_style import MEASURE_RANGES, Group, grouped
from .overview import Overview

_DPI = 110
_INCHES_PER_S = 3.0
_WIDTH_IN = (8.0, 24.0)  # of the time axis
_LONG_WIDTH_IN = 16.0  # where phones can't be told apart at any width
_MARGINS_IN = {"left": 1.75, "right": 1.0, "top": 0.6, "bottom": 0.55}
_LANE_IN = 0.2
_GAP_IN = 0.1
_RANGE_DB = 62
_INK, _FAINT, _RULE = "#22272e", "#6b7480", "#dfe3e8"
_FORMANT_COLOURS = {"f1": "#e63946", "f2": "#f4a11a", "f3": "#1fa8d8"}
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,
    "text.color": _INK,
    "axes.edgecolor": _RULE,
    "axes.labelcolor": _FAINT,
    "xtick.color": _FAINT,
    "ytick.color": _FAINT,
}


def write_plot(
    file: IO[bytes],
    overview: Overview,
    title: str,
    end_s: float,
    phones: Sequence[SpokenPhone] = (),
) -> None:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph|Matplotlib currently does not support"
        )  # titles in any script
        figure = draw(overview, title, end_s, phones)
        figure.savefig(file, format="png", pil_kwargs={"compress_level": 3})


def draw(overview: Overview, title: str, end_s: float, phones: Sequence[SpokenPhone] = ()) -> Figure:
    values = dict(zip(overview.columns, overview.frames.means().T, strict=True))
    groups = grouped([name for name in overview.columns[1:] if name not in MEASURE_RANGES])
    is_long = overview.frames.rows_per_bin > 1
    span_s = max(end_s - overview.start_s, 10 * HOP_S)
    phones = (
        [] if is_long else [each for each in phones if each.end > overview.start_s and each.start < end_s]
    )
    speakers = dict.fromkeys(phone.speaker for phone in phones)
    has_prosody = "f0" in values or "intensity" in values
    heights_in = [2.6, *[0.3] * len(speakers), *[0.7] * has_prosody]
    heights_in += [_LANE_IN * len(names) for names in groups.values()]
    width_in = _LONG_WIDTH_IN if is_long else float(np.clip(span_s * _INCHES_PER_S, *_WIDTH_IN))
    figure, panels = _layout(width_in, heights_in)

    remaining = iter(panels)
    _draw_spectrogram(next(remaining), overview, values)
    for speaker in speakers:
        own = [phone for phone in phones if phone.speaker == speaker]
        _draw_phones(next(remaining), panels[1 + len(speakers) :], own)
    if has_prosody:
        _draw_prosody(next(remaining), values)
    for group, names in groups.items():
        _draw_lanes(next(remaining), group, names, values)

    panels[0].set_xlim(overview.start_s, overview.start_s + span_s)
    panels[0].set_title(printable(title), loc="left", fontsize=13, fontweight="bold", pad=10)
    if is_long:
        note = f"means over {overview.frames.rows_per_bin * HOP_S:g} s; --start and --end show a part in full"
        panels[0].set_title(note, loc="right", fontsize=9, color=_FAINT, pad=10)
    _label_time(panels[-1], span_s, width_in)
    return figure


def _layout(width_in: float, heights_in: list[float]) -> tuple[Figure, list[Axes]]:
    """Placed in inches, so that a lane is as tall in every plot. Automatic layout also takes seconds."""
    full_width = _MARGINS_IN["left"] + width_in + _MARGINS_IN["right"]
    full_height = (
        _MARGINS_IN["top"] + sum(heights_in) + _GAP_IN * (len(heights_in) - 1) + _MARGINS_IN["bottom"]
    )
    figure = Figure((full_width, full_height), _DPI)
    panels: list[Axes] = []
    top = full_height - _MARGINS_IN["top"]
    for height in heights_in:
        box = (
            _MARGINS_IN["left"] / full_width,
            (top - height) / full_height,
            width_in / full_width,
            height / full_height,
        )
        panels.append(figure.add_axes(box, sharex=panels[0] if panels else None))
        panels[-1].xaxis.set_visible(len(panels) == len(heights_in))
        top -= height + _GAP_IN
    return figure, panels


def _draw_spectrogram(panel: Axes, overview: Overview, values: dict[str, np.ndarray]) -> None:
    power = overview.power.means().astype(np.float32)
    nyquist_khz = SAMPLE_RATE / 2000
    if len(power):
        level_db = 10 * np.log10(power.T + 1e-14)
        # A floor under the top keeps digital silence white.
        top_db = max(float(np.percentile(level_db, 99.9)), -70)
        darkness = ((level_db - top_db) / _RANGE_DB + 1).clip(0, 1) ** 1.3
        extent = overview.start_s, overview.start_s + len(power) * overview.spectrum_bin_s, 0, nyquist_khz
        # Colouring after resampling takes a quarter of the memory.
        options: dict[str, Any] = {
            "interpolation": "bilinear",
            "interpolation_stage": "data",
            "aspect": "auto",
        }
        panel.imshow(darkness, "Greys", vmin=0, vmax=1, origin="lower", extent=extent, **options)
    for name, colour in _FORMANT_COLOURS.items():
        if name in values:
            size = 2.8 if len(values[name]) < 1000 else 1.8
            panel.plot(
                values["time"], values[name] / 1000, "o", ms=size, mew=0, color=colour, label=name.upper()
            )
    if panel.lines:
        panel.legend(
            loc="lower left",
            bbox_to_anchor=(1, 0),
            frameon=False,
            markerscale=2.5,
            handletextpad=0,
            reverse=True,
        )
    panel.set(ylim=(0, nyquist_khz), ylabel="kHz")


def _draw_phones(panel: Axes, below: list[Axes], phones: Sequence[SpokenPhone]) -> None:
    for phone in phones:
        label = printable(phone.label)
        panel.text(
            (phone.start + phone.end) / 2, 0.45, label, ha="center", va="center", size=11, clip_on=True
        )
    edges_s = sorted({edge for phone in phones for edge in (phone.start, phone.end)})
    for each in panel, *below:
        each.vlines(edges_s, 0, 1, transform=each.get_xaxis_transform(), color=_INK, alpha=0.2, lw=0.6)
    panel.set_ylim(0, 1)
    panel.set_yticks([0.5], [printable(phones[0].speaker)[:20] or "phones"], color=_INK)
    panel.tick_params(left=False)


def _draw_prosody(panel: Axes, values: dict[str, np.ndarray]) -> None:
    if "intensity" in values:
        low, high, unit = MEASURE_RANGES["intensity"]
        level = panel.twinx()
        level.fill_between(values["time"], low, values["intensity"].clip(low), color=_FAINT, alpha=0.22, lw=0)
        level.set(ylim=(low, high), yticks=[-60, -30], ylabel=unit)
    if "f0" in values:
        panel.plot(values["time"], values["f0"], color=_INK, lw=1.3 if len(values["f0"]) < 1000 else 0.6)
        panel.set_ylabel("f0 (Hz)")
        panel.margins(y=0.15)
        panel.yaxis.set_major_locator(MaxNLocator(3))
    if np.isnan(values.get("f0", np.nan)).all():
        panel.set_yticks([])


def _draw_lanes(panel: Axes, group: Group, names: list[str], values: dict[str, np.ndarray]) -> None:
    guide = load_guide()
    beside = panel.get_yaxis_transform()
    for row, name in enumerate(names):
        floor = len(names) - 1 - row
        panel.axhspan(floor, floor + 1, color=group.colour, alpha=0.08 if row % 2 else 0.03, lw=0)
        panel.fill_between(values["time"], floor, floor + 0.92 * values[name], color=group.colour, lw=0)
        place: dict[str, Any] = {"xycoords": beside, "textcoords": "offset points", "va": "center"}
        panel.annotate(printable(name), (0, floor + 0.45), (-6, 0), ha="right", **place)
        if name in guide:
            panel.annotate(guide[name]["sounds"], (1, floor + 0.45), (6, 0), color=_FAINT, **place)
    if len(names) > 2:
        middle: dict[str, Any] = {
            "xycoords": "axes fraction",
            "textcoords": "offset points",
            "va": "center",
            "rotation": 90,
        }
        panel.annotate(group.name, (0, 0.5), (-116, 0), color=group.colour, weight="bold", **middle)
    panel.set(ylim=(0, len(names)), yticks=[])


def _label_time(panel: Axes, span_s: float, width_in: float) -> None:
    if span_s < 180:
        panel.xaxis.set_major_locator(MaxNLocator(round(width_in * 1.3), steps=[1, 2, 5, 10]))
        panel.ticklabel_format(axis="x", useOffset=False)
        panel.set_xlabel("seconds")
        return
    step_s = next((step for step in (15, 30, 60, 120, 300, 600, 1800) if span_s / step <= width_in), 3600)
    panel.xaxis.set_major_locator(MultipleLocator(step_s))
    panel.xaxis.set_major_formatter(
        FuncFormatter(lambda time_s, _: f"{time_s // 60:.0f}:{time_s % 60:02.0f}")
    )
    panel.set_xlabel("minutes:seconds")
