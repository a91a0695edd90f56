"""How well a `live` bundle forecasts consonants, on recordings that it never trained on.

Class priors and the baseline come from the bundle's training side: from the language itself if that was
trained on, and otherwise from all the others. Nothing is fitted to a recording that is scored.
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
from phonoscope.training.corpora.corpus import Recording
from phonoscope.training.forecast_readings import RIGHT, UNSCORED, VERDICTS, Readings, read_forecasts
from phonoscope.training.formants.folds import retroflex_or_dental
from phonoscope.training.formants.measure import MEANS, Tracker, measure_vowels, praat_track
from phonoscope.training.formants.models import PAPER_MODELS, fit_model
from phonoscope.training.formants.scores import Estimate, estimate_aoc, independent_groups, score_decisions
from phonoscope.training.formants.vowels import (
    MIN_VOWEL_S,
    TOLERANCE_S,
    read_phone_table,
    vowels_before_consonants,
    with_retroflexes,
)
from phonoscope.training.metrics import aoc_percent
from phonoscope.training.split import unseen_recordings

LEAD_MS = 30
ALL = "all"
CLASSES = {"place": FORECAST_PLACES, "manner": FORECAST_MANNERS}
NETWORK, WHOLE_MEANS, EARLY_MEANS = "next_retroflex", "means, whole vowel", f"means, to {LEAD_MS} ms before"
MIN_VOWELS = 100
MIN_VOWELS_A_CLASS = 10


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
    readings = read_forecasts(unseen, model, columns)
    vowels = vowels_before_consonants(readings.phones)
    tracker = cache(partial(praat_track, cache=praat_cache))
    formant_prior = (bundle.manifest.formant_classifier or {}).get("retroflex_share")
    scores = {}
    for language in [*sorted({each.language for each in unseen}), ALL]:
        own = vowels if language == ALL else vowels[vowels["language"] == language]
        scores[language] = result = LanguageScores(language in bundle.manifest.training.languages)
        if len(own) < MIN_VOWELS:
            result.notes.append(f"too few vowels: {len(own)} before a consonant, and it takes {MIN_VOWELS}")
            continue
        result.events = score_events(readings, language)
        for task in CLASSES:
            by_lead = {
                lead_ms: score_classes(task, heard, readings.at_lead[lead_ms].loc[heard.index], known)
                for lead_ms in readings.at_lead
                if len(heard := _begun(own, lead_ms)) >= MIN_VOWELS
            }
            result.classes[task] = by_lead[LEAD_MS]
            result.curves[task] = {
                ms: 100 * (1 - each.balanced_accuracy.value) for ms, each in by_lead.items()
            }
        if language == ALL:
            continue
        pairs, lessons = own.dropna(subset="retroflex"), _training_side(with_retroflexes(known), language)
        try:
            result.counts = pd.Series(retroflex_or_dental(pairs)).value_counts().to_dict()
            retroflex_or_dental(lessons)
        except CorpusError as error:
            result.notes.append(f"on the training side, {error}" if result.counts else str(error))
            continue
        prior = lessons["retroflex"].mean()
        _score_columns(result, pairs, readings, NETWORK, prior)
        if formant_prior is not None:
            _score_columns(result, pairs, readings, FORMANT_RETROFLEX, float(formant_prior))
        for name, cut_s in ((WHOLE_MEANS, 0), (EARLY_MEANS, LEAD_MS / 1000)):
            train, test = _means(seen, lessons, tracker, cut_s), _means(unseen, pairs, tracker, cut_s)
            result.pairs[name] = score_pairs(pairs, _baseline(train, test), prior)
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


def score_classes(task: str, vowels: pd.DataFrame, read: pd.DataFrame, known: pd.DataFrame) -> ClassScore:
    """The decision is the class whose probability is the greatest multiple of its prior."""
    names = np.array(CLASSES[task])
    lift = read[[f"next_{name}" for name in names]].to_numpy(copy=True)
    for language, rows in vowels.groupby("language").indices.items():
        counts = _training_side(known, language)[task].value_counts().reindex(names)
        lift[rows] /= counts.where(counts >= MIN_VOWELS_A_CLASS, np.inf).to_numpy()
    empty = np.isnan(lift).any(axis=1)
    guesses = np.random.default_rng(0).integers(len(names), size=len(lift))
    decisions = names[np.where(empty, guesses, lift.argmax(axis=1))]
    common = (vowels[task].map(vowels[task].value_counts()) >= MIN_VOWELS_A_CLASS).to_numpy()
    vowels = vowels[common]
    truth, groups = vowels[task].to_numpy(str), independent_groups(vowels)[1]
    confusion, scores = score_decisions(truth, decisions[common], groups)
    return ClassScore(scores["balanced_accuracy"], len(confusion), len(vowels), int(empty[common].sum()))


def score_events(readings: Readings, language: str) -> EventScore:
    events, vowels = readings.events, vowels_before_consonants(readings.phones, min_duration_s=0)
    if language != ALL:
        events, vowels = events[events["language"] == language], vowels[vowels["language"] == language]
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


def _score_columns(
    result: LanguageScores, pairs: pd.DataFrame, readings: Readings, column: str, prior: float
) -> None:
    result.curves[column] = {}
    for lead_ms, table in readings.at_lead.items():
        heard = _begun(pairs, lead_ms)
        if min((heard["retroflex"] == side).sum() for side in (0, 1)) < MIN_VOWELS_A_CLASS:
            continue
        read = table.loc[heard.index]
        scores = read[column] / (read[column] + read["next_dental"]) if column == NETWORK else read[column]
        result.curves[column][lead_ms] = aoc_percent(heard["retroflex"], scores.fillna(prior))
        if lead_ms == LEAD_MS:
            result.pairs[column] = score_pairs(heard, scores.to_numpy(), prior)


def _begun(vowels: pd.DataFrame, lead_ms: int) -> pd.DataFrame:
    """Further ahead than LEAD_MS, only the vowels that are longer by as much have begun."""
    shortest_s = MIN_VOWEL_S + (lead_ms - LEAD_MS) / 1000
    return vowels[vowels["end"] - vowels["start"] > shortest_s - TOLERANCE_S]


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
