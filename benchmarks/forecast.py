"""The forecast against boundaries that people marked, and on the corpus's held-out retroflexes.

python benchmarks/forecast.py DATA [--model BUNDLE] [--plot FILE.png] [--cache FOLDER]

DATA holds the folders voxangeles, emodb and speech. docs/forecast.md has the method.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from platformdirs import user_cache_path

from phonoscope.bundle import Bundle, load_bundle
from phonoscope.training.corpora.corpus import Recording, read_corpus
from phonoscope.training.data.split import training_recordings, unseen_recordings
from phonoscope.training.forecast.readings import AHEAD_MS, AT_END_MS, LEADS_MS, Readings, read_forecasts
from phonoscope.training.forecast.scores import (
    MIN_VOWELS_A_CLASS,
    Baseline,
    score_classes,
    score_events,
    score_pairs,
)
from phonoscope.training.formants.measure import measure_vowels, praat_track
from phonoscope.training.scoring.report import figure_style
from phonoscope.workers import core_count

SETS = {"VoxAngeles": "voxangeles", "EmoDB": "emodb"}
TASKS = "place", "manner"
PRIOR_RECORDINGS = 150


def forecast_chances(vowels: pd.DataFrame) -> pd.DataFrame:
    return vowels.filter(regex="^next_(?!kind)").rename(columns=lambda name: name.removeprefix("next_"))


def class_scores(recordings: list[Recording], readings: Readings, baseline: Baseline) -> pd.DataFrame:
    measured = measure_vowels(recordings, readings.vowels(AHEAD_MS), baseline.tracker, core_count())
    rows = {}
    for task in TASKS:
        for when, lead_ms in ("30 ms ahead", AHEAD_MS), ("at the vowel's end", AT_END_MS):
            vowels = readings.vowels(lead_ms)
            rows[task, when] = score_classes(vowels[task], forecast_chances(vowels))._asdict()
        rows[task, "regression"] = score_classes(measured[task], baseline.chances(measured, task))._asdict()
    return pd.DataFrame(rows).T


def retroflex_scores(corpus: list[Recording], bundle: Bundle, baseline: Baseline) -> pd.DataFrame:
    """A prior is a score's own mean on the training side, in the same language if that was trained on."""

    def pairs(recordings: list[Recording]) -> pd.DataFrame:
        vowels = read_forecasts(recordings, bundle.folder).vowels(AHEAD_MS).dropna(subset="retroflex")
        return vowels.assign(
            chance=vowels["next_retroflex"] / (vowels["next_retroflex"] + vowels["next_dental"])
        )

    unseen, seen = unseen_recordings(corpus, bundle.manifest), training_recordings(corpus, bundle.manifest)
    vowels, rows = pairs(unseen), {}
    for language, own in vowels.groupby("language"):
        counts = own["retroflex"].value_counts()
        if len(counts) < 2 or counts.min() < MIN_VOWELS_A_CLASS:
            continue
        alike = [each for each in seen if each.language == language]
        trained_on = alike or [each for each in seen if each.language in {*baseline.retroflex_languages}]
        prior = pairs(trained_on[:: len(trained_on) // PRIOR_RECORDINGS + 1])["chance"].mean()
        ours = score_pairs(own, own["chance"].to_numpy(), prior)
        measured = measure_vowels(unseen, own, baseline.tracker, core_count())
        chances = baseline.chances(measured, "retroflex")[1.0]
        theirs = score_pairs(own, chances.to_numpy(), chances.median())
        rows[language + ("" if alike else ", held out")] = {
            "retroflex, dental": f"{counts[1]}, {counts[0]}",
            "AOC %": "{:.1f} ({:.1f}-{:.1f})".format(*ours.aoc),
            "balanced accuracy": "{:.2f} ({:.2f}-{:.2f})".format(*ours.balanced_accuracy),
            "regression, AOC %": theirs.aoc.value,
            "ratio": ours.aoc.value / theirs.aoc.value,
        }
    return pd.DataFrame(rows).T


@figure_style()
def plot(readings: dict[str, Readings], scores: dict[str, pd.DataFrame], path: Path) -> None:
    figure = Figure(figsize=(8, 3.4))
    for task, axes in zip(TASKS, figure.subplots(1, 2, sharey=True), strict=True):
        for index, (name, each) in enumerate(readings.items()):
            by_lead = [each.vowels(lead_ms) for lead_ms in LEADS_MS]
            errors = [score_classes(vowels[task], forecast_chances(vowels)).aoc_percent for vowels in by_lead]
            axes.plot(LEADS_MS, errors, ".-", color=f"C{index}", label=name)
            axes.axhline(
                scores[name].loc[(task, "regression"), "aoc_percent"], color=f"C{index}", linestyle=":"
            )
        axes.set(xlim=(np.max(LEADS_MS) + 4, 0), ylim=(0, 55), title=task.title())
        axes.set_xlabel("from the frame's centre to the consonant (ms)")
    figure.axes[0].set_ylabel("AOC (%); 50 is chance")
    figure.axes[0].plot([], [], "k:", label="regression on the whole vowel's formants")
    figure.axes[0].legend(loc="lower left")
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="live")
    parser.add_argument("--plot", type=Path, help="error against lead time")
    parser.add_argument("--cache", type=Path, default=user_cache_path("phonoscope") / "praat")
    options = parser.parse_args()
    bundle, corpus = load_bundle(options.model), read_corpus(options.data / "speech")
    baseline = Baseline.on_training_side(corpus, bundle, partial(praat_track, cache=options.cache))
    readings, scores = {}, {}
    for name, folder in SETS.items():
        recordings = read_corpus(options.data / folder)
        readings[name] = read_forecasts(recordings, options.model)
        scores[name] = class_scores(recordings, readings[name], baseline)
    tables = {
        **scores,
        "Events": pd.DataFrame({name: score_events(each)._asdict() for name, each in readings.items()}),
        "Consonants whose middle has a forecast": pd.Series(
            {name: each.spill for name, each in readings.items()}
        ),
        "Retroflex or dental, 30 ms ahead, on automatic labels": retroflex_scores(corpus, bundle, baseline),
    }
    for title, table in tables.items():
        print(f"\n{title}\n\n{table.to_string(float_format='{:.3f}'.format)}")
    if options.plot:
        plot(readings, scores, options.plot)


if __name__ == "__main__":
    main()
