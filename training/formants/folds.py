"""Cross-validation folds that keep a test vowel's speaker and sentence out of training."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from phonoscope.errors import CorpusError

from ..data.split import sentences_apart

FOLDS = 5
MIN_PER_CLASS = 20
# The fewest of a class that a training fold may hold: a Gaussian in three dimensions needs four.
MIN_TRAINING_PER_CLASS = 5


@dataclass(frozen=True)
class Folds:
    unit: str  # speaker, sentence or vowel
    splits: list[tuple[np.ndarray, np.ndarray]]  # Row numbers to train on and to test; each is tested once.
    caveat: str

    @property
    def description(self) -> str:
        return f"{len(self.splits)} folds by {self.unit}; {self.caveat}"


def make_folds(vowels: pd.DataFrame, truth: np.ndarray, seed: int, count: int = FOLDS) -> Folds:
    """Folds by speaker; by sentence where there is one speaker; by vowel where there is one of each.

    `truth` holds each vowel's class by name. Raises CorpusError if a class can't be learnt in some fold.
    """
    speakers, sentences = (pd.factorize(vowels[column])[0] for column in ("speaker", "sentence"))
    unit = "speaker" if speakers.any() else "sentence" if sentences.any() else "vowel"
    if unit == "vowel":
        splits = list(StratifiedKFold(count, shuffle=True, random_state=seed).split(truth, truth))
    else:
        groups = speakers if unit == "speaker" else sentences
        splitter = StratifiedGroupKFold(min(count, groups.max() + 1), shuffle=True, random_state=seed)
        splits = [(train, test) for train, test in splitter.split(truth, truth, groups) if len(test)]

    if unit == "vowel":
        caveat = "no speakers or sentences are told apart, so both may be on both sides"
    elif unit == "sentence":
        caveat = "there is one speaker, who is on both sides"
    elif not sentences.any():
        caveat = "no sentences are told apart, so they may be on both sides"
    else:
        unseen = [(sentences_apart(sentences, test, train)[1], test) for train, test in splits]
        # Where everyone reads one word list, leaving its words out would leave nothing.
        if _fewest_to_train_on(unseen, truth)[0] >= MIN_TRAINING_PER_CLASS:
            splits, caveat = unseen, "a test fold's sentences are left out of its training too"
        else:
            caveat = "the speakers say the same sentences, which are therefore on both sides"

    fewest, name = _fewest_to_train_on(splits, truth)
    if fewest < MIN_TRAINING_PER_CLASS:
        raise CorpusError(
            f"with folds by {unit}, one fold has {fewest} {name} vowels to train on and needs "
            f"{MIN_TRAINING_PER_CLASS}: the {np.sum(truth == name)} there are come from too few {unit}s"
        )
    return Folds(unit, splits, caveat)


def retroflex_or_dental(vowels: pd.DataFrame) -> np.ndarray:
    """The class names of vowels that are before one or the other. Raises CorpusError if either is scarce."""
    retroflex = vowels["retroflex"].to_numpy() == 1
    if min(retroflex.sum(), (~retroflex).sum()) < MIN_PER_CLASS:
        raise CorpusError(
            f"too few vowels: {retroflex.sum()} before a retroflex and {(~retroflex).sum()} before a dental, "
            f"and each needs {MIN_PER_CLASS}"
        )
    return np.where(retroflex, "retroflex", "dental")


def _fewest_to_train_on(splits: list[tuple[np.ndarray, np.ndarray]], truth: np.ndarray) -> tuple[int, str]:
    return min(
        (int(np.sum(truth[train] == name)), str(name)) for train, _ in splits for name in np.unique(truth)
    )
