"""The order, colour and range of the lanes that the timeline and the plot draw."""

from collections.abc import Sequence
from dataclasses import dataclass

from phonoscope.columns import NOT_FEATURES
from phonoscope.feature_guide import load_guide

# The columns that are not probabilities: a lane's bottom, top and unit.
MEASURE_RANGES = {
    "intensity": (-70, 0, "dBFS"),
    "f0": (0, 400, "Hz"),
    "f1": (0, 1200, "Hz"),
    "f2": (500, 3000, "Hz"),
    "f3": (1500, 4000, "Hz"),
}
BOLD, FAINT, WARNING = "\x1b[1m", "\x1b[2m", "\x1b[31m"


@dataclass(frozen=True)
class Group:
    name: str
    colour: str
    ansi: str


_GROUPS = (
    Group("Sound", "#5b6472", "\x1b[39m"),
    Group("Voice", "#2f7fc1", "\x1b[34m"),
    Group("Vowels", "#e08a1e", "\x1b[33m"),
    Group("Manner", "#2a9d6f", "\x1b[32m"),
    Group("Place", "#a24fb0", "\x1b[35m"),
    Group("Other", "#1b9aaa", "\x1b[36m"),
    Group("Forecast", "#d1495b", "\x1b[31m"),
)


def styled(text: str, style: str, colour: bool) -> str:
    return f"{style}{text}\x1b[0m" if colour else text


def grouped(columns: Sequence[str]) -> dict[Group, list[str]]:
    guide = load_guide()
    by_group: dict[str, list[str]] = {}
    for column in [*filter(columns.__contains__, guide), *(each for each in columns if each not in guide)]:
        other = "Sound" if column in MEASURE_RANGES else "Forecast" if column in NOT_FEATURES else "Other"
        by_group.setdefault(guide[column]["group"] if column in guide else other, []).append(column)
    return {group: by_group[group.name] for group in _GROUPS if group.name in by_group}
