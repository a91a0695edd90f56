"""Which sounds a phone head can't tell apart, and how it tells long from short."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression

from phonoscope.assessment.conventions import conventions_of
from phonoscope.assessment.measurements import Measurements
from phonoscope.assessment.sounds import Sounds, distance
from phonoscope.manifest import LengthSettings

from ..scoring.metrics import aoc_percent
from .takes import Take

_FEWEST_PHONES = 20
_FARTHEST_CONFUSION = 2.5
_MAX_ERROR_PERCENT = 30.0
_FALSE_LENGTH_SHARE = 0.025
_LEAST_LOG_ODDS = 0.5

Measured = Sequence[tuple[Take, Measurements]]


def confused_sounds(measured: Measured, sounds: Sounds) -> tuple[tuple[str, str], ...]:
    """The like pairs whose phones it ranks wrongly too often, in the languages that have both."""
    return tuple(pair for pair, error in pair_errors(measured, sounds).items() if error > _MAX_ERROR_PERCENT)


def pair_errors(measured: Measured, sounds: Sounds) -> dict[tuple[str, str], float]:
    heard = np.log(np.concatenate([each.heard for _, each in measured]) + 1e-6)
    targets = [(take.language, target) for take, each in measured for target in each.targets]
    rows: dict[int, dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row, (language, target) in enumerate(targets):
        if target.is_known and target.own.sum() == 1:
            rows[int(target.own.argmax())][language].append(row)
    errors = {}
    for one, other in combinations(sorted(rows), 2):
        if distance(sounds.phones[one - 1], sounds.phones[other - 1]) > _FARTHEST_CONFUSION:
            continue
        sides = [
            (own, rows[other][language]) for language, own in rows[one].items() if language in rows[other]
        ]
        counts = [min(map(len, each)) for each in sides]
        if sum(counts) >= _FEWEST_PHONES:
            odds = heard[:, one] - heard[:, other]
            found = [
                aoc_percent(np.arange(len(own + others)) < len(own), odds[own + others])
                for own, others in sides
            ]
            errors[sounds.names[one], sounds.names[other]] = float(np.average(found, weights=counts))
    return errors


def fit_length(measured: Measured, of_vowels: bool) -> LengthSettings:
    """From the languages in which length tells words apart; the defaults if those are too few."""
    inputs, longs = [], []
    for take, each in measured:
        conventions = conventions_of(take.phones, take.language)
        for phone, row in zip(take.phones, each.length_inputs, strict=True):
            if phone.is_vowel == of_vowels and conventions.judges_length(phone):
                inputs.append(row)
                longs.append("long" in phone.traits)
    is_long = np.array(longs, bool)
    if min(is_long.sum(), (~is_long).sum()) < _FEWEST_PHONES:
        return LengthSettings()
    model = LogisticRegression(fit_intercept=False, class_weight="balanced", max_iter=300).fit(
        inputs, is_long
    )
    odds = model.decision_function(inputs)
    return LengthSettings(
        tuple(model.coef_[0].round(4).tolist()),
        round(min(float(np.quantile(odds[is_long], _FALSE_LENGTH_SHARE)), -_LEAST_LOG_ODDS), 3),
        round(max(float(np.quantile(odds[~is_long], 1 - _FALSE_LENGTH_SHARE)), _LEAST_LOG_ODDS), 3),
    )
