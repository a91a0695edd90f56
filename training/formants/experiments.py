"""One language's experiments: the paper's, then trajectories, then place and manner."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from phonoscope.errors import CorpusError
from phonoscope.workers import Advance, run_jobs

from .folds import MIN_PER_CLASS, Folds, make_folds, retroflex_or_dental
from .measure import MEANS, trajectory_columns
from .models import PAPER_MODELS, WEIGHTED_MODELS, cross_validate
from .scores import Estimate, estimate_aoc, independent_groups, score_decisions

RETROFLEX_OR_DENTAL = "retroflex_or_dental"
SELECTION_MODELS = ("logistic regression", "GDA")
MULTICLASS_MODELS = ("logistic regression", "boosted trees")
ALL_MEANS = " ".join(MEANS)
TRAJECTORY = "trajectory"


class Experiment(NamedTuple):
    task: str  # retroflex_or_dental, place or manner
    model: str
    features: str  # names of mean formants, or "trajectory"
    # The classes in training: as they come (natural), cut to one size (equal), or weighted alike (weighted).
    classes: str


@dataclass(frozen=True)
class Task:
    vowels: pd.DataFrame
    truth: np.ndarray
    folds: Folds

    @property
    def counts(self) -> dict[str, int]:
        return pd.Series(self.truth).value_counts().to_dict()

    @property
    def majority_rate(self) -> float:
        return max(self.counts.values()) / len(self.truth)

    @property
    def interval_unit(self) -> str:
        return independent_groups(self.vowels)[0]


@dataclass(frozen=True)
class ExperimentScores:
    train_accuracy: float
    scores: dict[str, Estimate]
    confusion: pd.DataFrame


@dataclass
class LanguageStudy:
    language: str
    tasks: dict[str, Task] = field(default_factory=dict)
    results: dict[Experiment, ExperimentScores] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def backward_selection(self, model: str) -> list[str]:
        """The formants kept as, one by one, the one is dropped whose loss costs least balanced accuracy."""

        def score(features: str) -> float:
            result = self.results[Experiment(RETROFLEX_OR_DENTAL, model, features, "equal")]
            return result.scores["balanced_accuracy"].value

        path = [ALL_MEANS]
        while len(kept := path[-1].split()) > 1:
            path.append(max(map(" ".join, combinations(kept, len(kept) - 1)), key=score))
        return path


def study_language(language: str, vowels: pd.DataFrame, seed: int, worker_count: int) -> LanguageStudy:
    """Raises CorpusError, with the counts, if retroflex and dental can't be compared."""
    study = LanguageStudy(language)
    measured = vowels.dropna(subset=MEANS)
    if unmeasured := len(vowels) - len(measured):
        study.notes.append(f"{unmeasured} of {len(vowels)} vowels lack a formant and are left out.")
    trajectory = trajectory_columns(measured)
    if not trajectory:
        study.notes.append("There are no trajectory columns, such as f3_80, so only means are compared.")
    elif gaps := measured[trajectory].isna().any(axis=1).sum():
        study.notes.append(f"In {gaps} vowels a gap in the trajectory is filled with that formant's mean.")
        measured = measured.fillna({column: measured[column.partition("_")[0]] for column in trajectory})

    pairs = measured.dropna(subset="retroflex")
    truth = retroflex_or_dental(pairs)
    study.tasks[RETROFLEX_OR_DENTAL] = Task(pairs, truth, make_folds(pairs, truth, seed))
    for name in ("place", "manner"):
        try:
            study.tasks[name] = _multiclass_task(measured, name, seed, study.notes)
        except CorpusError as error:
            study.notes.append(f"No score for {name}: {error}.")

    jobs = [
        _Trial(
            each, study.tasks[each.task], trajectory if each.features == TRAJECTORY else each.features.split()
        )
        for each in _experiments(list(study.tasks), bool(trajectory))
    ]
    with run_jobs(partial(_run, seed), jobs, worker_count, f"Classifying {language}", 0) as outcomes:
        study.results = {job.experiment: scores for job, scores in zip(jobs, outcomes, strict=True)}
    return study


class _Trial(NamedTuple):
    experiment: Experiment
    task: Task
    columns: list[str]

    @property
    def size(self) -> int:
        return len(self.columns)


def _multiclass_task(vowels: pd.DataFrame, name: str, seed: int, notes: list[str]) -> Task:
    counts = vowels[name].value_counts()
    common = counts[counts >= MIN_PER_CLASS]
    if len(common) < 3:
        found = _listed(counts) or "none"
        raise CorpusError(f"it takes three classes of {MIN_PER_CLASS} vowels, and the labels give {found}")
    if len(common) < len(counts):
        notes.append(f"Too rare to score as a {name}: {_listed(counts.drop(common.index))}.")
    vowels = vowels[vowels[name].isin(common.index)]
    truth = vowels[name].to_numpy(str)
    return Task(vowels, truth, make_folds(vowels, truth, seed))


def _listed(counts: pd.Series) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())


def _experiments(tasks: list[str], has_trajectory: bool) -> Iterator[Experiment]:
    for classes in ("natural", "equal"):
        for model in PAPER_MODELS:
            yield Experiment(RETROFLEX_OR_DENTAL, model, ALL_MEANS, classes)
    for model in SELECTION_MODELS:
        for subset in (*combinations(MEANS, 2), *combinations(MEANS, 1)):
            yield Experiment(RETROFLEX_OR_DENTAL, model, " ".join(subset), "equal")
    for task in tasks:
        for model in WEIGHTED_MODELS if task == RETROFLEX_OR_DENTAL else MULTICLASS_MODELS:
            for features in (ALL_MEANS, TRAJECTORY) if has_trajectory else (ALL_MEANS,):
                yield Experiment(task, model, features, "weighted")


def _run(seed: int, trial: _Trial, advance: Advance) -> ExperimentScores:
    experiment, task, columns = trial
    model = (WEIGHTED_MODELS if experiment.classes == "weighted" else PAPER_MODELS)[experiment.model]
    features = task.vowels[columns].to_numpy(float)
    # The fits are so small that threads only wait for one another, and for minutes if a core is busy.
    with threadpool_limits(1):
        predictions = cross_validate(
            model, features, task.truth, task.folds, seed, experiment.classes == "equal"
        )
    groups = independent_groups(task.vowels)[1]
    confusion, scores = score_decisions(task.truth, predictions.classes, groups)
    if predictions.scores is not None:
        scores["aoc"] = estimate_aoc(task.truth == "retroflex", predictions.scores, groups)
    advance(trial.size)
    return ExperimentScores(predictions.train_accuracy, scores, confusion)
