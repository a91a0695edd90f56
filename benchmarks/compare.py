"""Accuracy and speed beside Phonet, Parselmouth and python-speech-features, in one run on one core.

python benchmarks/compare.py DATA [--phonet PYTHON] [--model BUNDLE] [--plot FILE.png]

DATA holds the folders of accuracy.py, and speech and hillenbrand. docs/figures.md has the method, and how to
install Phonet.
"""

import time
from collections.abc import Callable
from pathlib import Path

import accuracy
import numpy as np
import pandas as pd
import parselmouth
import python_speech_features as reference
from formants import hillenbrand_errors, speech_clips
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.front_end.mfcc import mfcc_with_deltas
from phonoscope.timing import SAMPLE_RATE
from phonoscope.training.scoring.report import figure_style

CHUNK_SAMPLES = SAMPLE_RATE // 50
PHONET, CHUNKED = "Phonet, best path", "chunked MFCC and Praat formants"


def speeds(clips: list[np.ndarray], model: str, phonet: str | None) -> pd.Series:
    """Multiples of real time, by processor time; the best of five runs, taken in turns."""
    features = load_bundle(model).manifest.features

    def in_chunks(clip: np.ndarray) -> None:
        stream = phonoscope.Stream(SAMPLE_RATE, model)
        for start in range(0, len(clip), CHUNK_SAMPLES):
            stream.push(clip[start : start + CHUNK_SAMPLES])
        stream.finish()

    def peers_in_chunks(clip: np.ndarray) -> None:
        padded = np.pad(np.float64(clip), (1120, 0), "reflect")
        for end in range(1120 + CHUNK_SAMPLES, len(padded) + 1, CHUNK_SAMPLES):
            reference.mfcc(padded[end - 560 : end], SAMPLE_RATE)  # The last 35 ms, and the last 70.
            parselmouth.Sound(padded[end - 1120 : end], SAMPLE_RATE).to_formant_burg(time_step=0.01)

    runs: dict[str, tuple[Callable, int]] = {
        "live, features": (
            lambda clip: phonoscope.detect(clip, SAMPLE_RATE, model=model, columns=features),
            1,
        ),
        "live, every column": (lambda clip: phonoscope.detect(clip, SAMPLE_RATE, model=model), 1),
        "paper, every column": (lambda clip: phonoscope.detect(clip, SAMPLE_RATE, model="paper"), 5),
        "live, every column, 20 ms chunks": (in_chunks, 3),
        CHUNKED: (peers_in_chunks, 10),
        "MFCC, Δ and ΔΔ": (mfcc_with_deltas, 1),
        "python-speech-features": (
            lambda clip: reference.delta(reference.delta(reference.mfcc(clip), 2), 2),
            5,
        ),
        "f0 and formants": (lambda clip: phonoscope.detect(clip, SAMPLE_RATE, columns="f0,f1,f2,f3"), 1),
        "Parselmouth formants": (lambda clip: parselmouth.Sound(clip, SAMPLE_RATE).to_formant_burg(0.01), 10),
    }
    best = dict.fromkeys(runs, 0.0)
    for _ in range(5):
        for name, (run, every) in runs.items():
            began = time.process_time()
            for clip in clips[::every]:
                run(clip)
            seconds = time.process_time() - began
            best[name] = max(best[name], sum(map(len, clips[::every])) / SAMPLE_RATE / seconds)
    if phonet:
        best[PHONET] = sum(map(len, clips)) / SAMPLE_RATE / accuracy.run_phonet(phonet, clips)[1]
    return pd.Series(best)


def with_ratios(speed: pd.Series) -> pd.DataFrame:
    peers = {
        "live, features": PHONET,
        "live, every column": PHONET,
        "paper, every column": PHONET,
        "live, every column, 20 ms chunks": CHUNKED,
        "MFCC, Δ and ΔΔ": "python-speech-features",
        "f0 and formants": "Parselmouth formants",
    }
    ratios = {name: speed[name] / speed[peer] for name, peer in peers.items() if peer in speed}
    return pd.DataFrame({"× real time": speed, "× peer": ratios, "peer": peers}, index=speed.index)


def plot(errors: pd.Series, speed: pd.Series, path: Path) -> None:
    points = {"Phonet": PHONET, "paper": "paper, every column", "live": "live, features"}
    with figure_style():
        figure = Figure((6, 3.6), layout="constrained")
        axes = figure.subplots()
        for (name, timed), marker in zip(points.items(), "s^o", strict=True):
            if timed in speed:
                axes.plot(speed[timed], errors[name], marker, markersize=9)
                axes.annotate(name, (speed[timed], errors[name]), (9, 4), textcoords="offset points")
        axes.set(
            xscale="log", xlim=(100, 10_000), ylim=(0, 1.2 * errors[[*points.keys() & errors.index]].max())
        )
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.set(xlabel="Speed on one core (× real time)", ylabel="Mean AOC (%)")
        axes.set_title("VoxAngeles, the six contrasts that all three have")
        figure.savefig(path, dpi=130)


def main() -> None:
    parser = accuracy.arguments(__doc__)
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    with threadpool_limits(1):
        tables = accuracy.tables(options.data, options.model, options.phonet)
        speed = speeds(speech_clips(options.data / "speech", 100), options.model, options.phonet)
    formants = hillenbrand_errors(options.data / "hillenbrand").groupby("half")[["Phonoscope", "Praat"]]
    tables["% of Hillenbrand's formants off by over 10%"] = 100 * formants.mean()
    accuracy.show(tables | {"Speed": with_ratios(speed)})
    if options.plot:
        plot(tables["VoxAngeles"].loc["mean of the paper's"].rename({"AOC": "live"}), speed, options.plot)


if __name__ == "__main__":
    main()
