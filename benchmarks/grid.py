"""How fast `phonoscope evaluate contrasts` fills its grid, and how its time grows with the corpus.

    python benchmarks/grid.py CORPUS [--languages kn ml ...] [--cells 12] [--cache DIR] [--only keras|growth]

The peer is a plain Keras `fit` for each of a random sample of cells. It is given the same examples, the
same cached MFCCs, as many steps as our fit took and as many checks of the validation loss. Our time for a
cell is its row's, shared among the row's cells; the time of that cell run alone is shown too. Times are CPU
times on one thread, without imports.
"""

import argparse
import json
import math
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from phonoscope.contrasts import load_contrasts
from phonoscope.training.contrasts.cells import Cell
from phonoscope.training.contrasts.choice import PAPER_CONTRASTS
from phonoscope.training.contrasts.config import Protocol
from phonoscope.training.contrasts.rows import DnnRow
from phonoscope.training.corpora.corpus import Recording, read_corpus
from phonoscope.training.paper.features import plan_shards
from phonoscope.training.paper.fitting import LabelledWindows, split_for_validation
from phonoscope.training.paper.phones import Language, tabulate_languages
from phonoscope.training.paper.sampling import Sample, as_examples, classes_of, draw_training, seeded
from phonoscope.training.paper.windows import read_frames
from phonoscope.training.scoring.metrics import aoc_percent

LANGUAGES = ("kn", "ml", "ta", "te", "bn", "hi", "pa", "dv", "id", "es")
GROWTH_CONTRASTS = ("close", "high_specified")
PROTOCOL = Protocol(repeats=1)


def measure_against_keras(recordings: Sequence[Recording], cache: Path, count: int) -> dict:
    cells = []
    for row in language_rows(prepare(recordings, cache), PAPER_CONTRASTS):
        pools, tests = row.sides()
        filled = [index for index, test in enumerate(tests) if not isinstance(test, Cell)]
        cells += [(row, index, pools, tests[index], len(filled)) for index in filled]
    sample = [cells[index] for index in np.random.default_rng(0).permutation(len(cells))[:count]]
    keras_cell(sample[0][0], sample[0][2], sample[0][3], steps=1)  # the first fit loads much of Keras

    measured = []
    for row, index, pools, test, filled_count in sample:
        row_s, row_cells = timed(row.run)
        alone_s, _ = timed(replace(row, tests=(row.tests[index],)).run)
        keras_s, keras_aoc = timed(keras_cell, row, pools, test, row_cells[index].steps[0])
        measured.append((row_s / filled_count, alone_s, keras_s, row_cells[index].aoc, keras_aoc))
    ours_s, alone_s, keras_s, our_aoc, keras_aoc = np.mean(measured, axis=0).tolist()
    return {
        "cells": len(sample),
        "seconds_per_cell": {"grid": ours_s, "cell_alone": alone_s, "keras": keras_s},
        "times_faster": {"grid": keras_s / ours_s, "cell_alone": keras_s / alone_s},
        "mean_aoc": {"grid": our_aoc, "keras": keras_aoc},
    }


def measure_growth(recordings: Sequence[Recording]) -> dict:
    """From an empty cache to finished cells, on every tenth recording and on all."""

    def run(chosen: Sequence[Recording]) -> int:
        with tempfile.TemporaryDirectory() as cache:
            rows = language_rows(prepare(chosen, Path(cache)), GROWTH_CONTRASTS)
            return sum(cell.aoc is not None for row in rows for cell in row.run())

    tenth_s, tenth_cells = timed(run, recordings[::10])
    whole_s, whole_cells = timed(run, recordings)
    return {
        "seconds": {"tenth": tenth_s, "whole": whole_s},
        "filled_cells": {"tenth": tenth_cells, "whole": whole_cells},
        "times_longer": whole_s / tenth_s,
    }


def prepare(recordings: Sequence[Recording], cache: Path) -> list[Language]:
    shards = plan_shards(recordings, cache / "features")
    for shard in shards:
        if not shard.is_computed:
            shard.run()
    return list(tabulate_languages(shards, PROTOCOL.window.frames, cache / "phones")[0].values())


def language_rows(languages: Sequence[Language], contrasts: Sequence[str]) -> list[DnnRow]:
    labels = {label for language in languages for label in language.labels}
    tests = tuple((language,) for language in languages)
    classes = [classes_of(load_contrasts()[name], labels) for name in contrasts]
    return [DnnRow(sides, tests, PROTOCOL, train, has_diagonal=True) for sides in classes for train in tests]


def keras_cell(row: DnnRow, pools: list[Sample], test: list[Sample], steps: int) -> float:
    settings = PROTOCOL.network
    rng = seeded(PROTOCOL.seed, "fit", [language.code for language in row.train], 0)
    drawn = as_examples(draw_training(pools, PROTOCOL.sampling, rng))
    training, validation = split_for_validation(drawn, settings.validation_share, rng)
    inputs = flat_windows(training)
    mean, deviation = inputs.mean(axis=0), inputs.std(axis=0)

    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.Input(inputs.shape[1:])])
    for units in settings.hidden_units:
        model.add(keras.layers.Dense(units, settings.activation))
        model.add(keras.layers.Dropout(settings.dropout))
    model.add(keras.layers.Dense(1))
    optimizer = keras.optimizers.Adadelta(settings.learning_rate)
    model.compile(optimizer, keras.losses.BinaryCrossentropy(from_logits=True))
    epoch_steps = math.ceil(len(training) / settings.batch_size)
    epochs = math.ceil(steps / epoch_steps)
    model.fit(
        (inputs - mean) / deviation,
        training.truth,
        batch_size=settings.batch_size,
        epochs=epochs,
        validation_data=((flat_windows(validation) - mean) / deviation, validation.truth),
        validation_freq=max(1, min(epochs, settings.check_steps // epoch_steps)),
        callbacks=[keras.callbacks.EarlyStopping(patience=epochs, restore_best_weights=True)],
        verbose=0,
    )
    tested = as_examples(test)
    return aoc_percent(tested.truth, model((flat_windows(tested) - mean) / deviation).numpy()[:, 0])


def flat_windows(examples: LabelledWindows) -> np.ndarray:
    offsets = np.arange(PROTOCOL.window.frames) - PROTOCOL.window.frames // 2
    return read_frames(examples.shards, examples.positions, offsets).reshape(len(examples), -1)


def timed(function: Callable[..., Any], *arguments: object) -> tuple[float, Any]:
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--languages", nargs="+", default=LANGUAGES)
    parser.add_argument("--cells", type=int, default=12)
    parser.add_argument("--cache", type=Path, help="an evaluation's cache, to take the MFCCs from")
    parser.add_argument("--only", choices=["keras", "growth"])
    options = parser.parse_args()
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    # Keras warns after each epoch without a validation loss.
    warnings.filterwarnings("ignore", "Early stopping conditioned")

    recordings = [each for each in read_corpus(options.corpus) if each.language in options.languages]
    figures = {}
    if options.only != "growth":
        with tempfile.TemporaryDirectory() as scratch:
            figures["keras"] = measure_against_keras(
                recordings, options.cache or Path(scratch), options.cells
            )
    if options.only != "keras":
        figures["growth"] = measure_growth(recordings)
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
