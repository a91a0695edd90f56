"""How near a transcription is to the true one. Phones are compared by their letters alone."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from phonoscope.compiling import compiled
from phonoscope.phone_scores import Labelled

TOLERANCE_S = 0.02


@cache
def letters(label: str) -> str:
    """Without length, tone or any other mark."""
    apart = unicodedata.normalize("NFD", label.replace("g", "ɡ"))
    return "".join(each for each in apart if unicodedata.category(each) in ("Ll", "Lo"))


@dataclass
class Tally:
    """Sums over recordings."""

    errors: int = 0
    phones: int = 0
    edges: int = 0  # True ones and written ones together.
    edges_found: int = 0

    def add(self, said: Sequence[Labelled], written: Sequence[Labelled]) -> np.ndarray:
        """Gives the place in `said` of each written phone that is right, and -1 for the others."""
        places = np.full(len(written), -1)
        true_letters = np.array([hash(letters(each.label)) for each in said], np.int64)
        our_letters = np.array([hash(letters(each.label)) for each in written], np.int64)
        kept = np.flatnonzero(true_letters != hash(""))
        self.errors += _edit_distance(true_letters[kept], our_letters, places)
        self.phones += len(kept)
        wanted, given = _edges(said), _edges(written)
        self.edges += len(wanted) + len(given)
        self.edges_found += _pairs(wanted, given)
        places[places >= 0] = kept[places[places >= 0]]
        return places

    @property
    def error_percent(self) -> float:
        return 100 * self.errors / max(1, self.phones)

    @property
    def boundary_f1_percent(self) -> float:
        return 200 * self.edges_found / max(1, self.edges)


def average_precision(is_right: Iterable[bool], wanted: int) -> float:
    """Of hits in order of rank. Whatever was never found counts as a precision of 0."""
    ranks = np.flatnonzero(list(is_right)) + 1
    return float(np.sum(np.arange(1, len(ranks) + 1) / ranks) / wanted)


def _edges(phones: Sequence[Labelled]) -> np.ndarray:
    return np.unique(np.round([each.start for each in phones] + [each.end for each in phones], 4))


@compiled()
def _pairs(wanted: np.ndarray, given: np.ndarray) -> int:
    """Each true edge takes the earliest written one that is near enough and still free."""
    count = free = 0
    for edge in wanted:
        while free < len(given) and edge - given[free] > TOLERANCE_S:
            free += 1
        if free < len(given) and given[free] - edge <= TOLERANCE_S:
            count, free = count + 1, free + 1
    return count


@compiled()
def _edit_distance(said: np.ndarray, written: np.ndarray, places: np.ndarray) -> int:
    costs = np.empty((len(said) + 1, len(written) + 1), np.int32)
    for row in range(len(said) + 1):
        for column in range(len(written) + 1):
            cost = row + column
            if row and column:
                swapped = costs[row - 1, column - 1] + (said[row - 1] != written[column - 1])
                cost = min(swapped, costs[row - 1, column] + 1, costs[row, column - 1] + 1)
            costs[row, column] = cost
    row, column = len(said), len(written)
    while row and column:
        if said[row - 1] == written[column - 1]:
            places[column - 1] = row - 1
        elif costs[row, column] == costs[row - 1, column] + 1:
            column += 1
        elif costs[row, column] == costs[row, column - 1] + 1:
            row += 1
        row, column = row - 1, column - 1
    return int(costs[-1, -1])
