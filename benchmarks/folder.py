"""How fast `phonoscope detect` turns a folder into CSV, against the Python call in the same run.

    python benchmarks/folder.py SPEECH_FOLDER [--hours 4] [--formats wav flac opus]

The folder's speech is cut into 5 s clips at 16 kHz, which are repeated to fill the hours. Times are by the
clock, from process start, so run it with two cores idle.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import soundfile

import phonoscope
from phonoscope.formats.audio import find_audio, read_speech
from phonoscope.timing import SAMPLE_RATE

CLIP_S = 5
DISTINCT_CLIPS = 60
ENCODINGS = {"wav": ("WAV", "PCM_16"), "flac": ("FLAC", "PCM_16"), "opus": ("OGG", "OPUS")}
COMMAND = [sys.executable, "-m", "phonoscope.cli", "detect"]


class Cost(NamedTuple):
    clock_s: float
    processor_s: float  # with that of the workers; 0 on Windows, which doesn't count it
    peak_mb: float


def measure_folder(speech: Path, hours: float = 4, formats: Sequence[str] = tuple(ENCODINGS)) -> dict:
    """Speeds as multiples of real time, their ratios, start-up in seconds and peak memory in MB."""
    clips = cut_clips(speech)
    repeats = math.ceil(hours * 3600 / CLIP_S / len(clips))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        figures = measure_one_file(clips, scratch)
        for suffix in formats:
            figures[suffix] = measure_format(clips, repeats, suffix, scratch / suffix)
    return figures


def cut_clips(speech: Path) -> np.ndarray:
    """[clips, samples], from recordings spread over the folder."""
    paths = find_audio(speech)
    samples = np.concatenate([read_speech(path) for path in paths[:: max(1, len(paths) // 100)]])
    return np.resize(samples, (DISTINCT_CLIPS, CLIP_S * SAMPLE_RATE)).clip(-1, 1)


def measure_one_file(clips: np.ndarray, scratch: Path) -> dict:
    figures = {}
    for name, duration_s in ("3_s", 3), ("minute", 60), ("hour", 3600):
        path = scratch / f"{name}.wav"
        soundfile.write(path, np.resize(clips, duration_s * SAMPLE_RATE), SAMPLE_RATE)
        if name == "3_s":  # the first run compiles
            figures["start_to_result_s"] = sorted(run(path, scratch / "out").clock_s for _ in range(5))[2]
        else:
            figures[f"{name}_peak_mb"] = run(path, scratch / "out", watch_memory=True).peak_mb
    return figures


def measure_format(clips: np.ndarray, repeats: int, suffix: str, scratch: Path) -> dict[str, float]:
    container, subtype = ENCODINGS[suffix]
    first = scratch / "in" / "0"
    first.mkdir(parents=True)
    paths = [first / f"{index}.{suffix}" for index in range(len(clips))]
    for path, clip in zip(paths, clips, strict=True):
        soundfile.write(path, clip, SAMPLE_RATE, subtype, format=container)
    for repeat in range(1, repeats):
        shutil.copytree(first, first.with_name(str(repeat)))

    on_arrays, on_files = python_speed(list(clips), SAMPLE_RATE), python_speed(paths, None)
    audio_s = repeats * len(clips) * CLIP_S
    one, two = (run(first.parent, scratch / "out", jobs) for jobs in (1, 2))
    shutil.rmtree(scratch)
    return {
        "python_on_arrays": on_arrays,
        "python_on_files": on_files,
        "one_core": audio_s / one.clock_s,
        "two_cores": audio_s / two.clock_s,
        "against_arrays": audio_s / one.clock_s / on_arrays,
        "against_files": audio_s / one.clock_s / on_files,
        "two_against_one": one.clock_s / two.clock_s,
        "one_core_processor_s": one.processor_s,
        "two_cores_processor_s": two.processor_s,
    }


def python_speed(inputs: Sequence[np.ndarray | Path], sample_rate: int | None) -> float:
    """The best of five passes, in processor time."""
    passes_s = []
    for _ in range(5):
        start_s = time.process_time()
        for each in inputs:
            phonoscope.detect(each, sample_rate)
        passes_s.append(time.process_time() - start_s)
    return len(inputs) * CLIP_S / min(passes_s)


def run(path: Path, out: Path, jobs: int = 1, watch_memory: bool = False) -> Cost:
    peak_bytes = 0
    start_s, before = time.perf_counter(), os.times()
    process = psutil.Popen([*COMMAND, path, "--out", out, "--jobs", str(jobs)])
    while watch_memory and process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak_bytes = max(peak_bytes, process.memory_info().rss)
        time.sleep(0.005)
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, process.args)
    clock_s, after = time.perf_counter() - start_s, os.times()
    processor_s = after.children_user + after.children_system - before.children_user - before.children_system
    shutil.rmtree(out)
    return Cost(clock_s, processor_s, peak_bytes / 1e6)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("speech", type=Path)
    parser.add_argument("--hours", type=float, default=4)
    parser.add_argument("--formats", nargs="+", choices=ENCODINGS, default=list(ENCODINGS))
    arguments = parser.parse_args()
    print(json.dumps(measure_folder(arguments.speech, arguments.hours, arguments.formats), indent=2))
