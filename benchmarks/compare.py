"""Accuracy and speed beside Phonet, Parselmouth and python-speech-features, in one run on one core.

python benchmarks/compare.py DATA [--phonet PYTHON] [--model BUNDLE] [--plot FILE.png]

DATA holds the folders voxangeles, speech, hillenbrand and noise. docs/figures.md has the method, and how to
install Phonet.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth
import python_speech_features as reference
from conditions import at_8_khz, in_room, quiet, room_response, with_noise
from formants import hillenbrand_errors, speech_clips
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.contrasts import Contrast, read_definitions
from phonoscope.formats.audio import find_audio, read_speech
from phonoscope.formats.textgrids import Interval, read_phones
from phonoscope.front_end.mfcc import mfcc_with_deltas
from phonoscope.phonology import parse_phone
from phonoscope.timing import SAMPLE_RATE, frame_times
from phonoscope.training.scoring.metrics import aoc_percent
from phonoscope.training.scoring.middles import middle_means
from phonoscope.training.scoring.report import figure_style

HERE = Path(__file__).parent
CONTRASTS = {
    name: Contrast.define(name, each) for name, each in read_definitions(HERE / "voxangeles.yaml").items()
}
CHUNK_SAMPLES = SAMPLE_RATE // 50
PHONET, CHUNKED = "Phonet, best path", "chunked MFCC and Praat formants"


def run_phonet(python: str, recordings: list[np.ndarray]) -> tuple[list[pd.DataFrame], float]:
    """Its nearest class for each of our columns, and its processor seconds."""
    with tempfile.TemporaryDirectory() as folder:
        source, results = Path(folder, "in.npz"), Path(folder, "out.npz")
        np.savez(source, *recordings)
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        command = [python, HERE / "phonet_peer.py", source, results]
        subprocess.run(command, check=True, env=one_thread | {"TF_CPP_MIN_LOG_LEVEL": "3"})
        with np.load(results) as file:
            tables = [
                pd.DataFrame(file[f"arr_{index}"], columns=file["classes"])
                for index in range(len(recordings))
            ]
            return [_as_our_columns(table) for table in tables], float(file["seconds"])


def _as_our_columns(peer: pd.DataFrame) -> pd.DataFrame:
    """`delayed_release` and `anterior` are proxies: Phonet has no such classes."""
    return peer.assign(
        time=frame_times(len(peer)),
        vowel=peer.vocalic,
        front=peer.anterior - peer.back,
        voiced=peer.voice,
        delayed_release=peer.strident,
        sibilant=peer.strident,
        rhotic=peer[["flap", "trill"]].max(axis=1),
        anterior=peer[["labial", "dental", "lateral", "flap", "trill", "nasal"]].max(axis=1) - peer.velar,
    )


def contrast_errors(tables: list, transcripts: list[list[Interval]]) -> pd.Series:
    """AOC in percent of each contrast that the tables have, from the middle half of each phone."""
    names = [name for name in CONTRASTS if name in tables[0]]
    phones, scores = [], []
    for table, transcript in zip(tables, transcripts, strict=True):
        times, values = np.asarray(table["time"]), np.stack([table[name] for name in names], 1)
        phones += [parse_phone(phone.label) for phone in transcript]
        # Phonet gives nothing for a recording's last frames, so the nearest frame stands in.
        spans_s = [
            np.minimum([phone.start, phone.end], times[-1] + (phone.end - phone.start) / 2)
            for phone in transcript
        ]
        means = middle_means(times, values, spans_s)
        scores.append(np.where(np.isnan(means), values[-1], means))
    errors = {}
    for name, column in zip(names, np.concatenate(scores).T, strict=True):
        sides = np.array([CONTRASTS[name].classify(phone) for phone in phones], float)
        errors[name] = aoc_percent(sides[~np.isnan(sides)], column[~np.isnan(sides)])
    return pd.Series(errors)


def accuracy(data: Path, model: str, phonet: str | None) -> pd.DataFrame:
    paths = find_audio(data / "voxangeles")
    words = [read_speech(path) for path in paths]
    transcripts = [read_phones(path.with_suffix(".TextGrid")) for path in paths]
    noise, response = np.concatenate(list(unseen_noises(data, model).values())), room_response()
    rng = np.random.default_rng(0)

    def errors(spoil: Callable = np.asarray, rate: int = SAMPLE_RATE, model: str = model) -> pd.Series:
        columns = load_bundle(model).manifest.features
        tables = [phonoscope.detect(spoil(word), rate, model=model, columns=columns) for word in words]
        return contrast_errors(tables, transcripts)

    table = {
        **({"Phonet": contrast_errors(run_phonet(phonet, words)[0], transcripts)} if phonet else {}),
        "paper": errors(model="paper"),
        "live": errors(),
        "noise at 10 dB": errors(lambda word: with_noise(word, np.roll(noise, rng.integers(len(noise))), 10)),
        "room": errors(lambda word: in_room(word, response)),
        "8 kHz": errors(at_8_khz, 8_000),
        "−40 dBFS": errors(quiet),
    }
    frame = pd.DataFrame(table, index=list(CONTRASTS))
    means = {"mean": frame.mean(skipna=False), "mean of the paper's": frame.dropna().mean()}
    return pd.concat([frame, pd.DataFrame(means).T])


def unseen_noises(data: Path, model: str) -> dict[str, np.ndarray]:
    held_out = load_bundle(model).manifest.training.config["hold_out"]["noises"]
    noises = {path.stem: read_speech(path) for path in find_audio(data / "noise") if path.stem in held_out}
    return noises or {"white": np.random.default_rng(0).normal(0, 0.05, 30 * SAMPLE_RATE)}


def false_alarms(data: Path, model: str) -> pd.DataFrame:
    """Percent of frames with any feature above 0.5."""
    sounds = unseen_noises(data, model) | {"digital silence": np.zeros(10 * SAMPLE_RATE)}

    def firing(samples: np.ndarray, model: str) -> float:
        frames = phonoscope.detect(
            samples, SAMPLE_RATE, model=model, columns=load_bundle(model).manifest.features
        )
        return 100 * (frames.table[:, 1:] > 0.5).any(1).mean()

    return pd.DataFrame(
        [{"live": firing(sound, model), "paper": firing(sound, "paper")} for sound in sounds.values()],
        list(sounds),
    )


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
        best[PHONET] = sum(map(len, clips)) / SAMPLE_RATE / run_phonet(phonet, clips)[1]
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
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--phonet", metavar="PYTHON", help="the interpreter of an environment with Phonet")
    parser.add_argument("--model", default="live")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    with threadpool_limits(1):
        errors = accuracy(options.data, options.model, options.phonet)
        speed = speeds(speech_clips(options.data / "speech", 100), options.model, options.phonet)
    formants = hillenbrand_errors(options.data / "hillenbrand").groupby("half")[["Phonoscope", "Praat"]]
    tables = {
        "AOC % on VoxAngeles": errors,
        "% of frames that fire without speech": false_alarms(options.data, options.model),
        "% of Hillenbrand's formants off by over 10%": 100 * formants.mean(),
        "Speed": with_ratios(speed),
    }
    for title, table in tables.items():
        print(f"\n{title}\n\n{table.to_string(na_rep='', float_format='%.2f')}")
    if options.plot:
        plot(errors.loc["mean of the paper's"], speed, options.plot)


if __name__ == "__main__":
    main()
