"""A hyper-parameter search within a row's training side. It is given no test language, so it sees none."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from ..paper.fitting import fit_network, score
from ..paper.sampling import (
    Sample,
    as_examples,
    draw_test,
    draw_training,
    split_language,
)
from ..scoring.metrics import aoc_percent
from .cells import Counts
from .config import Protocol

JUDGING_SHARE = 0.3
RANDOM_TRIALS = 6  # before Optuna's estimator takes over
LEARNING_RATES = {"adadelta": (0.05, 5.0), "adam": (1e-4, 1e-2), "sgd": (3e-3, 1.0)}


def search_settings(pools: Sequence[Sample], protocol: Protocol, rng: np.random.Generator) -> dict[str, Any]:
    """Changes to `protocol.network`: none, unless a trial does better than those settings themselves."""
    if not protocol.search_trials or not (
        sides := judging_split(pools, protocol.sampling.min_per_class, rng)
    ):
        return {}
    import optuna

    training = as_examples(draw_training(sides[0], protocol.sampling, rng))
    judged = as_examples([draw_test(pool, protocol.sampling, rng) for pool in sides[1]])
    seed = int(rng.integers(2**32))

    def error(changes: dict[str, Any]) -> float:
        settings = msgspec.structs.replace(protocol.network, **changes)
        fit = fit_network(training, protocol.window, settings, np.random.default_rng(seed))
        aoc = aoc_percent(judged.truth, score([fit.network], judged, protocol.window)[0])
        return float(np.nan_to_num(aoc, nan=100))

    def objective(trial: optuna.Trial) -> float:
        optimizer = trial.suggest_categorical("optimizer", list(LEARNING_RATES))
        changes = {
            "hidden_units": (trial.suggest_int("units", 50, 400, step=50),)
            * trial.suggest_int("layers", 1, 3),
            "activation": trial.suggest_categorical("activation", ["softplus", "relu", "tanh"]),
            "dropout": round(trial.suggest_float("dropout", 0, 0.6, step=0.1), 1),
            "optimizer": optimizer,
            "learning_rate": float(
                f"{trial.suggest_float(optimizer, *LEARNING_RATES[optimizer], log=True):.2g}"
            ),
            "batch_size": trial.suggest_categorical("batch_size", [250, 1000, 6000]),
        }
        trial.set_user_attr("changes", changes)
        return error(changes)

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(n_startup_trials=RANDOM_TRIALS, seed=seed))
    study.optimize(objective, protocol.search_trials)
    return study.best_trial.user_attrs["changes"] if study.best_value < error({}) else {}


def judging_split(
    pools: Sequence[Sample], minimum: int, rng: np.random.Generator
) -> tuple[list[Sample], list[Sample]] | None:
    """What trials train on and are judged on: other languages if possible, else other speakers."""

    def is_enough(samples: Sequence[Sample]) -> bool:
        return not Counts.of(samples).shortage("", minimum)

    able = [index for index in rng.permutation(len(pools)) if is_enough([pools[index]])]
    chosen = able[: max(1, round(JUDGING_SHARE * len(able)))]
    by_language = (
        [pool for index, pool in enumerate(pools) if index not in chosen],
        [pools[i] for i in chosen],
    )
    if all(map(is_enough, by_language)):
        return by_language
    splits = [(pool, split_language(pool.phones, JUDGING_SHARE, rng)) for pool in pools]
    by_speaker = [pool[rows[0]] for pool, rows in splits], [pool[rows[1]] for pool, rows in splits]
    return by_speaker if all(map(is_enough, by_speaker)) else None
