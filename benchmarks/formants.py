"""Accuracy and speed of f0 and F1-F3, beside Praat through Parselmouth.

python benchmarks/formants.py DATA

DATA holds the folders hillenbrand, speech and noise. docs/formants.md has the method.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth

from phonoscope.formats.audio import find_audio, read_speech
from phonoscope.formats.tables import read_table
from phonoscope.timing import (
    HOP_S,
    HOP_SAMPLES,
    MARGIN_SAMPLES,
    SAMPLE_RATE,
    frame_count,
    frame_times,
    nearest_frame,
)
from phonoscope.voice.tracker import VoiceTracker, measure_voice

GROUPS = {"m": "men", "w": "women", "b": "boys", "g": "girls"}
CLIP_SAMPLES = 5 * SAMPLE_RATE
CLIPS = 40


def praat_formants(samples: np.ndarray, times: np.ndarray) -> np.ndarray:
    """[times, 3], by Burg's method with every setting at its default."""
    formant = parselmouth.Sound(samples, SAMPLE_RATE).to_formant_burg()
    return np.array([[formant.get_value_at_time(number, at) for number in (1, 2, 3)] for at in times])


def praat_f0(samples: np.ndarray) -> np.ndarray:
    """[frames], NaN where unvoiced. The floor is lowered from 75 Hz to ours."""
    pitch = parselmouth.Sound(samples, SAMPLE_RATE).to_pitch(HOP_S, pitch_floor=60)
    return np.array([pitch.get_value_at_time(at) for at in frame_times(frame_count(len(samples)))])


def is_off(measured: np.ndarray, reference: np.ndarray, tolerance: float = 0.1) -> np.ndarray:
    """An empty value is off."""
    return ~(np.abs(measured / reference - 1) <= tolerance)


def hillenbrand_errors(folder: Path) -> pd.DataFrame:
    """A row for each formant with a reference at mid-vowel: whether each tracker is off by over 10%."""
    rows = []
    for vowel in read_table(folder / "formants.tsv"):
        name, middle_s = vowel["file"], (float(vowel["start_ms"]) + float(vowel["end_ms"])) / 2000
        samples = read_speech(folder / name)
        measured = {
            "Phonoscope": measure_voice(samples)[nearest_frame(middle_s), 1:],
            "Praat": praat_formants(samples, np.array([middle_s]))[0],
        }
        half = "development" if int(name[1:3]) % 2 else "test"
        for index in range(3):
            if reference := float(vowel[f"f{index + 1}_50"]):
                verdicts = {tracker: is_off(hertz[index], reference) for tracker, hertz in measured.items()}
                rows.append({"half": half, "group": GROUPS[name[0]], "formant": f"F{index + 1}", **verdicts})
    return pd.DataFrame(rows)


def speech_clips(folder: Path, count: int = CLIPS) -> list[np.ndarray]:
    """The first five seconds of random recordings that are so long."""
    paths, clips = sorted(find_audio(folder)), []
    for index in np.random.default_rng(0).permutation(len(paths)):
        if len(samples := read_speech(paths[index])) >= CLIP_SAMPLES:
            clips.append(samples[:CLIP_SAMPLES])
        if len(clips) == count:
            break
    return clips


def telephone(samples: np.ndarray) -> np.ndarray:
    """Only 300 to 3,400 Hz."""
    return parselmouth.praat.call(
        parselmouth.Sound(samples, SAMPLE_RATE), "Filter (pass Hann band)", 300, 3400, 100
    ).values[0]


def with_noise(samples: np.ndarray, noise: np.ndarray, snr_db: float) -> np.ndarray:
    return samples + np.resize(noise, len(samples)) * samples.std() / noise.std() / 10 ** (snr_db / 20)


def pitch_agreement(f0: np.ndarray, reference: np.ndarray) -> dict[str, float]:
    """Percentages of frames: of those voiced in the reference, of those not, and of those voiced in both."""
    voiced, both = np.isfinite(reference), np.isfinite(f0 * reference)
    return {
        "voiced found": 100 * np.mean(both[voiced]),
        "unvoiced filled": 100 * np.mean(np.isfinite(f0[~voiced])),
        "f0 off by 20%": 100 * np.mean(is_off(f0[both], reference[both], 0.2)),
        "median f0 difference": 100 * np.median(np.abs(f0[both] / reference[both] - 1)),
    }


def robustness(clips: list[np.ndarray], noise: np.ndarray) -> pd.DataFrame:
    """On spoilt speech: f0 against Praat's on the clean, and formants that move by over 10%."""
    hum = np.sin(2 * np.pi * 50 * np.arange(CLIP_SAMPLES) / SAMPLE_RATE)
    conditions: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "clean": lambda clip: clip,
        "hum at 10 dB": lambda clip: with_noise(clip, hum, 10),
        "noise at 10 dB": lambda clip: with_noise(clip, noise, 10),
        "telephone": telephone,
        "clipped at half": lambda clip: np.clip(clip, -np.abs(clip).max() / 2, np.abs(clip).max() / 2),
    }
    times = frame_times(frame_count(CLIP_SAMPLES))
    reference = np.concatenate([praat_f0(clip) for clip in clips])
    rows = {}
    for condition, spoil in conditions.items():
        spoilt = [spoil(clip) for clip in clips]
        ours = np.concatenate([measure_voice(clip) for clip in spoilt])
        praat = np.concatenate([praat_formants(clip, times) for clip in spoilt])
        if condition == "clean":
            clean_ours, clean_praat = ours, praat
        voiced = np.isfinite(ours[:, 0] * clean_ours[:, 0])
        rows[condition] = pitch_agreement(ours[:, 0], reference) | {
            "formants moved": 100 * is_off(ours[voiced, 1:], clean_ours[voiced, 1:]).mean(),
            "Praat's moved": 100 * is_off(praat[voiced], clean_praat[voiced]).mean(),
        }
    return pd.DataFrame(rows).T


def speeds(clips: list[np.ndarray]) -> dict[str, float]:
    """Multiples of real time on one core, for f0 and formants together."""

    def in_chunks(clip: np.ndarray) -> None:
        tracker, out = VoiceTracker(), np.empty((2, 4), np.float32)
        padded = np.pad(clip, MARGIN_SAMPLES)
        for frame in range(0, frame_count(len(clip)), 2):
            tracker.track(padded, MARGIN_SAMPLES + frame * HOP_SAMPLES, out)

    def praat(clip: np.ndarray) -> None:
        sound = parselmouth.Sound(clip, SAMPLE_RATE)
        sound.to_pitch(HOP_S)
        sound.to_formant_burg(HOP_S)

    def speed(run: Callable[[np.ndarray], object]) -> float:
        start = time.process_time()
        for clip in clips:
            run(clip)
        return len(clips) * CLIP_SAMPLES / SAMPLE_RATE / (time.process_time() - start)

    runs = {"Phonoscope": measure_voice, "Phonoscope, 20 ms chunks": in_chunks, "Praat": praat}
    return {name: max(speed(run) for _ in range(3)) for name, run in runs.items()}


def measure_formants(data: Path) -> dict[str, pd.DataFrame]:
    """Every table of docs/formants.md, by title."""
    errors = hillenbrand_errors(data / "hillenbrand")
    parts = pd.concat([errors.assign(part=part) for part in ("all", errors.group, errors.formant)])
    by_part = 100 * parts.groupby(["half", "part"], sort=False)[["Phonoscope", "Praat"]].mean()
    clips = speech_clips(data / "speech")
    noises = {path.stem: read_speech(path) for path in sorted(find_audio(data / "noise"))}
    voiced = {
        name: {
            "Phonoscope": np.isfinite(measure_voice(noise)[:, 0]).mean(),
            "Praat": np.isfinite(praat_f0(noise)).mean(),
        }
        for name, noise in noises.items()
    }
    speed = pd.Series(speeds(clips))
    return {
        "Hillenbrand, % off by over 10%": by_part.sort_index(level="half", sort_remaining=False),
        "Running speech, % of frames": robustness(clips, noises["city"]),
        "Noise alone, % of frames with f0": 100 * pd.DataFrame(voiced).T,
        "Speed": pd.DataFrame({"× real time": speed, "× Praat": speed / speed["Praat"]}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    for title, table in measure_formants(parser.parse_args().data).items():
        print(f"\n{title}\n\n{table.round(1).to_string()}")


if __name__ == "__main__":
    main()
