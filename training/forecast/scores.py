"""How well a `live` bundle forecasts consonants, on recordings that it never trained on.

A score's prior is its own mean on the bundle's training side, where the baseline is fitted too: in the same
language if that was trained on, else in all. Nothing is fitted to a recording that is scored.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from phonoscope.bundle import Model, load_bundle
from phonoscope.columns import FORECAST_MANNERS, FORECAST_PLACES, FORECASTS, FORMANT_RETROFLEX
from phonoscope.errors import BundleError, CorpusError

from ..corpora.corpus import Recording
from ..data.split import unseen_recordings
from ..formants.folds import retroflex_or_dental
from ..formants.measure import MEANS, Tracker, measure_vowels, praat_track
from ..formants.models import PAPER_MODELS, fit_model
from ..formants.scores import Estimate, estimate_aoc, independent_groups, score_decisions
from ..formants.vowels import (
    TOLERANCE_S,
    read_phone_table,
    vowels_before_consonants,
    with_retroflexes,
)
from ..scoring.metrics import aoc_percent
from .readings import (
    LEAD_MS,
    LEADS_MS,
    RIGHT,
    UNSCORED,
    VERDICTS,
    Readings,
    read_forecasts,
)

ALL = "all"
CLASSES = {"place": FORECAST_PLACES, "manner": FORECAST_MANNERS}
NETWORK, WHOLE_MEANS, EARLY_MEANS = "next_retroflex", "means, whole vowel", f"means, to {LEAD_MS} ms before"
MIN_VOWELS = 100
MIN_VOWELS_A_CLASS = 10
PRIOR_VOWELS = 500


@dataclass(frozen=True)
class PairScore:
    """Retroflex or dental. A vowel with no score is given the prior, and its decision is a coin's."""

    aoc: Estimate
    strict_aoc: float  # With every pair that holds such a vowel counted as a tie instead.
    balanced_accuracy: Estimate
    empty: int


@dataclass(frozen=True)
class ClassScore:
    """Place or manner, over the classes that occur. A vowel with empty columns gets a random guess."""

    balanced_accuracy: Estimate
    classes: int
    vowels: int
    empty: int


@dataclass(frozen=True)
class EventScore:
    verdicts: dict[str, int]
    precision: float
    coverage: float  # Of consonants after a vowel of any length, those with an event before they begin.
    right_coverage: float  # Those whose last such event is right.
    lead_quartiles_ms: tuple[float, ...]  # Of each covered consonant's first event.


@dataclass
class LanguageScores:
    trained_on: bool
    counts: dict[str, int] = field(default_factory=dict)
    pairs: dict[str, PairScore] = field(default_factory=dict)
    classes: dict[str, ClassScore] = field(default_factory=dict)
    events: EventScore | None = None
    # Error in percent by lead in ms: the AOC of a column, or 100 − balanced accuracy of place and manner.
    curves: dict[str, dict[int, float]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def score_forecasts(
    recordings: Sequence[Recording], model: Model, praat_cache: Path | None = None
) -> dict[str, LanguageScores]:
    """Scores by language. `ALL` pools the languages, for place, manner and events."""
    bundle = load_bundle(model)
    if not set(FORECASTS) <= set(bundle.columns):
        raise BundleError(f"{model}: makes no forecasts; that takes a `live` bundle")
    unseen = unseen_recordings(recordings, bundle.manifest)
    if not unseen:
        raise CorpusError(f"{model}: was not kept from any of these {len(recordings)} recordings")
    sentences = {(each.language, each.sentence) for each in unseen}
    seen = [each for each in recordings if (each.language, each.sentence) not in sentences]
    known = vowels_before_consonants(read_phone_table(seen))
    if known.empty:
        raise CorpusError("priors and the baseline need the corpus that the bundle trained on")

    columns = [column for column in (*FORECASTS, FORMANT_RETROFLEX) if column in bundle.columns]
    heard = read_forecasts([seen[index] for index in _sample(known)], model, columns).vowels(LEAD_MS)
    readings = read_forecasts(unseen, model, columns)
    vowels = {lead_ms: readings.vowels(lead_ms) for lead_ms in LEADS_MS}
    tracker = cache(partial(praat_track, cache=praat_cache))
    scores = {}
    for language in [*sorted({each.language for each in unseen}), ALL]:
        scores[language] = result = LanguageScores(language in bundle.manifest.training.languages)
        by_lead = {lead_ms: _of_language(vowels[lead_ms], language) for lead_ms in LEADS_MS}
        if (count := len(by_lead[LEAD_MS])) < MIN_VOWELS:
            result.notes.append(f"too few vowels: {count} before a consonant, and it takes {MIN_VOWELS}")
            continue
        result.events = score_events(readings, language)
        for task in CLASSES:
            _add_classes(result, task, by_lead, _training_side(heard, language))
        if language == ALL:
            continue
        pairs = by_lead[LEAD_MS].dropna(subset="retroflex")
        lessons = _training_side(with_retroflexes(known), language)
        try:
            result.counts = pd.Series(retroflex_or_dental(pairs)).value_counts().to_dict()
            retroflex_or_dental(lessons)
        except CorpusError as error:
            result.notes.append(f"on the training side, {error}" if result.counts else str(error))
            continue
        for column in filter(columns.__contains__, (NETWORK, FORMANT_RETROFLEX)):
            _add_pairs(result, column, by_lead, _training_side(with_retroflexes(heard), language))
        for name, cut_s in ((WHOLE_MEANS, 0), (EARLY_MEANS, LEAD_MS / 1000)):
            train, test = _means(seen, lessons, tracker, cut_s), _means(unseen, pairs, tracker, cut_s)
            result.pairs[name] = score_pairs(pairs, _baseline(train, test), lessons["retroflex"].mean())
    return scores


def score_pairs(vowels: pd.DataFrame, probabilities: np.ndarray, prior: float) -> PairScore:
    truth, empty = vowels["retroflex"].to_numpy() == 1, np.isnan(probabilities)
    groups = independent_groups(vowels)[1]
    decisions = np.where(empty, np.random.default_rng(0).random(len(truth)) < 0.5, probabilities > prior)
    scored_pairs = np.mean(~empty[truth]) * np.mean(~empty[~truth])
    gain = scored_pairs * (50 - aoc_percent(truth[~empty], probabilities[~empty])) if scored_pairs else 0
    return PairScore(
        estimate_aoc(truth, np.where(empty, prior, probabilities), groups),
        50 - gain,
        score_decisions(truth, decisions, groups)[1]["balanced_accuracy"],
        int(empty.sum()),
    )


def score_classes(task: str, vowels: pd.DataFrame, training_side: pd.DataFrame) -> ClassScore:
    """The decision is the class whose probability is the greatest multiple of its prior."""
    names = np.array(CLASSES[task])
    columns = [f"next_{name}" for name in names]
    vowels = vowels[vowels[task].map(vowels[task].value_counts()) >= MIN_VOWELS_A_CLASS]
    # A class that the training side lacks has a prior near 0, which any flicker would be a great multiple of.
    lacking = training_side[task].value_counts().reindex(names).isna().to_numpy()
    lift = vowels[columns].to_numpy() / np.where(lacking, np.inf, training_side[columns].mean())
    empty = np.isnan(lift).any(axis=1)
    guesses = np.random.default_rng(0).integers(len(names), size=len(lift))
    decisions = names[np.where(empty, guesses, lift.argmax(axis=1))]
    confusion, scores = score_decisions(vowels[task].to_numpy(str), decisions, independent_groups(vowels)[1])
    return ClassScore(scores["balanced_accuracy"], len(confusion), len(vowels), int(empty.sum()))


def score_events(readings: Readings, language: str) -> EventScore:
    events = _of_language(readings.events, language)
    vowels = _of_language(vowels_before_consonants(readings.phones, min_duration_s=0), language)
    verdicts = events.loc[events["verdict"] != UNSCORED, "verdict"]
    in_time = events[events["vowel"].isin(vowels.index) & (events["lead_ms"] > -1000 * TOLERANCE_S)]
    by_vowel = in_time.groupby("vowel")
    return EventScore(
        verdicts={verdict: int((verdicts == verdict).sum()) for verdict in VERDICTS},
        precision=(verdicts == RIGHT).mean(),
        coverage=by_vowel.ngroups / len(vowels),
        right_coverage=(by_vowel["verdict"].last() == RIGHT).sum() / len(vowels),
        lead_quartiles_ms=tuple(by_vowel["lead_ms"].first().quantile([0.25, 0.5, 0.75])),
    )


def _add_classes(
    result: LanguageScores, task: str, by_lead: dict[int, pd.DataFrame], training_side: pd.DataFrame
) -> None:
    scores = {
        lead_ms: score_classes(task, vowels, training_side)
        for lead_ms, vowels in by_lead.items()
        if len(vowels) >= MIN_VOWELS
    }
    result.classes[task] = scores[LEAD_MS]
    result.curves[task] = {
        lead_ms: 100 * (1 - score.balanced_accuracy.value)
        for lead_ms, score in scores.items()
        if score.classes == scores[LEAD_MS].classes
    }


def _add_pairs(
    result: LanguageScores, column: str, by_lead: dict[int, pd.DataFrame], training_side: pd.DataFrame
) -> None:
    def probabilities(vowels: pd.DataFrame) -> pd.Series:
        return vowels[column] / (vowels[column] + vowels["next_dental"] if column == NETWORK else 1)

    prior = probabilities(training_side).mean()
    pairs = {lead_ms: vowels.dropna(subset="retroflex") for lead_ms, vowels in by_lead.items()}
    result.pairs[column] = score_pairs(pairs[LEAD_MS], probabilities(pairs[LEAD_MS]).to_numpy(), prior)
    result.curves[column] = {
        lead_ms: aoc_percent(vowels["retroflex"], probabilities(vowels).fillna(prior))
        for lead_ms, vowels in pairs.items()
        if min((vowels["retroflex"] == side).sum() for side in (0, 1)) >= MIN_VOWELS_A_CLASS
    }


def _of_language(table: pd.DataFrame, language: str) -> pd.DataFrame:
    return table if language == ALL else table[table["language"] == language]


def _sample(vowels: pd.DataFrame) -> list[int]:
    """Random recordings that hold about PRIOR_VOWELS of each language."""
    sizes = vowels.groupby(["language", "recording"]).size().sample(frac=1, random_state=0)
    return [index for _, index in sizes.index[sizes.groupby("language").cumsum() - sizes < PRIOR_VOWELS]]


def _training_side(known: pd.DataFrame, language: str) -> pd.DataFrame:
    own = known[known["language"] == language]
    return own if len(own) >= MIN_VOWELS else known


def _means(
    recordings: Sequence[Recording], vowels: pd.DataFrame, tracker: Tracker, cut_s: float
) -> pd.DataFrame:
    return measure_vowels(recordings, vowels.assign(end=vowels["end"] - cut_s), tracker)


def _baseline(train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    """The paper's logistic regression on mean F1-F3; NaN where Praat finds none."""
    train, measured = train.dropna(subset=MEANS), test[MEANS].notna().all(axis=1)
    model = fit_model(PAPER_MODELS["logistic regression"], train[MEANS], train["retroflex"], seed=0)
    return np.where(measured, model.predict_proba(test[MEANS].fillna(0))[:, 1], np.nan)
