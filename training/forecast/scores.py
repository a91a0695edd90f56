"""How well a `live` bundle forecasts consonants, beside the regression on a vowel's mean formants."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from phonoscope.bundle import Bundle
from phonoscope.errors import CorpusError
from phonoscope.workers import core_count

from ..corpora.corpus import Recording
from ..data.split import training_recordings
from ..data.utterances import in_turn
from ..formants.measure import MEANS, Tracker, measure_vowels
from ..formants.models import PAPER_MODELS, fit_model
from ..formants.scores import Estimate, estimate_aoc, independent_groups, score_decisions
from ..formants.vowels import TOLERANCE_S, read_phone_table, vowels_before_consonants, with_retroflexes
from ..scoring.metrics import aoc_percent
from .readings import RIGHT, UNSCORED, Readings

MIN_VOWELS_A_CLASS = 20
BASELINE_RECORDINGS = 600


class ClassScore(NamedTuple):
    """Of place or manner, over the classes that occur. Shares are from 0 to 1."""

    vowels: int
    aoc_percent: float  # The mean of each class against the rest.
    right: float  # An empty forecast is wrong.
    commonest: float
    empty: float


class PairScore(NamedTuple):
    """Retroflex or dental. A vowel with no score is given the prior, and its decision is a coin's."""

    aoc: Estimate
    balanced_accuracy: Estimate


class EventScore(NamedTuple):
    right: float
    coverage: float  # Of consonants after a vowel of any length, those with an event before they begin.
    not_dental: float  # Of the right ones.
    with_manner: float
    manner_right: float  # Of those that name one, before a consonant.
    median_lead_ms: float


@dataclass(frozen=True)
class Baseline:
    """The Kannada study's logistic regression on Praat's mean F1-F3, which hears the whole vowel."""

    vowels: pd.DataFrame
    tracker: Tracker

    @classmethod
    def on_training_side(cls, corpus: Sequence[Recording], bundle: Bundle, tracker: Tracker) -> "Baseline":
        seen = training_recordings(corpus, bundle.manifest)
        if not seen:
            raise CorpusError("the baseline needs the corpus that the bundle trained on")
        chosen = in_turn(seen, lambda each: each.language, np.random.default_rng(0))[:BASELINE_RECORDINGS]
        vowels = vowels_before_consonants(read_phone_table(chosen))
        return cls(measure_vowels(chosen, vowels, tracker, core_count()).dropna(subset=MEANS), tracker)

    @property
    def retroflex_languages(self) -> list[str]:
        return list(with_retroflexes(self.vowels)["language"].unique())

    def chances(self, measured: pd.DataFrame, task: str) -> pd.DataFrame:
        """A column for each class of `task`, NaN where Praat finds no formants."""
        known = with_retroflexes(self.vowels) if task == "retroflex" else self.vowels.dropna(subset=task)
        chances = {
            name: fit_model(
                PAPER_MODELS["logistic regression"], known[MEANS], known[task] == name, seed=0
            ).predict_proba(measured[MEANS].fillna(0))[:, 1]
            for name in known[task].unique()
        }
        return pd.DataFrame(chances, measured.index).where(measured[MEANS].notna().all(axis=1), axis=0)


def score_classes(truth: pd.Series, chances: pd.DataFrame) -> ClassScore:
    """`chances` has a column for each class."""
    truth = truth[truth.map(truth.value_counts()) >= MIN_VOWELS_A_CLASS]
    chances = chances.loc[truth.index, truth.unique()]
    chances = chances.div(chances.sum(axis=1), axis=0)
    empty = chances.isna().any(axis=1)
    return ClassScore(
        len(truth),
        float(
            np.mean(
                [aoc_percent(truth == name, each.fillna(each.median())) for name, each in chances.items()]
            )
        ),
        ((chances.fillna(0).idxmax(axis=1) == truth) & ~empty).mean(),
        truth.value_counts(normalize=True).max(),
        empty.mean(),
    )


def score_pairs(vowels: pd.DataFrame, chances: np.ndarray, prior: float) -> PairScore:
    """The decision is retroflex where its chance is above the prior."""
    truth, empty = vowels["retroflex"].to_numpy() == 1, np.isnan(chances)
    groups = independent_groups(vowels)[1]
    decisions = np.where(empty, np.random.default_rng(0).random(len(truth)) < 0.5, chances > prior)
    return PairScore(
        estimate_aoc(truth, np.where(empty, prior, chances), groups),
        score_decisions(truth, decisions, groups)[1]["balanced_accuracy"],
    )


def score_events(readings: Readings) -> EventScore:
    events = readings.events[readings.events["verdict"] != UNSCORED]
    vowels = vowels_before_consonants(readings.phones, min_duration_s=0)
    placed = events[events["vowel"].isin(vowels.index)]
    in_time = placed[placed["lead_ms"] > -1000 * TOLERANCE_S].groupby("vowel")
    named = placed.dropna(subset="manner")
    return EventScore(
        right=(events["verdict"] == RIGHT).mean(),
        coverage=in_time.ngroups / len(vowels),
        not_dental=(events.loc[events["verdict"] == RIGHT, "place"] != "dental").mean(),
        with_manner=events["manner"].notna().mean(),
        manner_right=(named["manner"] == named["vowel"].map(vowels["manner"])).mean(),
        median_lead_ms=in_time["lead_ms"].first().median(),
    )
