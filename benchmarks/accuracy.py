"""The feature columns against labels that people made: clean and spoilt, and where there is no speech.

python benchmarks/accuracy.py DATA [--phonet PYTHON] [--model BUNDLE]

DATA holds the folders voxangeles, emodb, noise, sounds and rooms. docs/figures.md has the method.
"""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import conditions
import numpy as np
import pandas as pd

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.contrasts import Contrast, read_definitions
from phonoscope.formats.audio import find_audio, read_speech
from phonoscope.formats.textgrids import Interval, read_phones
from phonoscope.phonology import is_unknown_word, parse_phone
from phonoscope.timing import SAMPLE_RATE, frame_times
from phonoscope.training.data.surroundings import is_named
from phonoscope.training.scoring.metrics import aoc_percent
from phonoscope.training.scoring.middles import middle_means

HERE = Path(__file__).parent
CONTRASTS = {
    name: Contrast.define(name, each) for name, each in read_definitions(HERE / "voxangeles.yaml").items()
}
RARE = ["glide", "palatal", "glottal", "aspirated"]  # Phonet has none of them, so no mean takes them in.
MIN_PHONES = 10


@dataclass(frozen=True)
class LabelledSet:
    recordings: list[np.ndarray]
    transcripts: list[list[Interval]]
    languages: list[str]

    @classmethod
    def read(cls, folder: Path) -> "LabelledSet":
        paths = find_audio(folder)
        grids = [read_phones(path.with_suffix(".TextGrid")) for path in paths]
        transcripts = [[each for each in phones if not is_unknown_word(each.label)] for phones in grids]
        return cls([*map(read_speech, paths)], transcripts, [path.parent.name for path in paths])

    def detect(self, model: str, spoil: Callable = np.asarray, rate: int = SAMPLE_RATE) -> pd.DataFrame:
        """`spoil` may put whole frames of audio in front."""
        columns, tables = load_bundle(model).manifest.features, []
        for samples in self.recordings:
            spoilt = spoil(samples)
            frames = dict(phonoscope.detect(spoilt, rate, model=model, columns=columns))
            tables.append(
                frames | {"time": frames["time"] - (len(spoilt) / rate - len(samples) / SAMPLE_RATE)}
            )
        return self.scores(tables)

    def scores(self, tables: list) -> pd.DataFrame:
        """In percent, for each contrast that the tables have, from the middle half of each phone."""
        names = [name for name in CONTRASTS if name in tables[0]]
        phones, languages, means = [], [], []
        for table, transcript, language in zip(tables, self.transcripts, self.languages, strict=True):
            times, values = np.asarray(table["time"]), np.stack([table[name] for name in names], 1)
            phones += [parse_phone(phone.label) for phone in transcript]
            languages += [language] * len(transcript)
            # Phonet gives nothing for a recording's last frames, so the nearest frame stands in.
            spans_s = [
                np.minimum([phone.start, phone.end], times[-1] + (phone.end - phone.start) / 2)
                for phone in transcript
            ]
            own = middle_means(times, values, spans_s)
            means.append(np.where(np.isnan(own), values[-1], own))
        rows = {}
        for name, column in zip(names, np.concatenate(means).T, strict=True):
            sides = np.array([CONTRASTS[name].classify(phone) for phone in phones], float)
            if name == "aspirated":  # Only some languages' labels mark it.
                sides[~np.isin(languages, np.array(languages)[sides == 1])] = np.nan
            if (sides == 1).sum() >= MIN_PHONES:
                known = ~np.isnan(sides)
                rows[name] = {
                    "AOC": aoc_percent(sides[known], column[known]),
                    "found": 100 * (column[sides == 1] > 0.5).mean(),
                    "false alarms": 100 * (column[sides == 0] > 0.5).mean(),
                    "right": 100 * ((column[known] > 0.5) == sides[known]).mean(),
                    "commonest": 100 * max(sides[known].mean(), 1 - sides[known].mean()),
                }
        return pd.DataFrame(rows).T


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


def clean_scores(labelled: LabelledSet, model: str, phonet: str | None) -> pd.DataFrame:
    table = labelled.detect(model).assign(paper=labelled.detect("paper")["AOC"])
    if phonet:
        table["Phonet"] = labelled.scores(run_phonet(phonet, labelled.recordings)[0])["AOC"]
    common = table.drop(RARE, errors="ignore")
    means = {"mean": common.mean(skipna=False), "mean of the paper's": common.dropna().mean()}
    return pd.concat([common, pd.DataFrame(means).T, table.filter(RARE, axis=0)])


def spoilt_errors(labelled: LabelledSet, data: Path, model: str) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    noise = np.concatenate([*map(read_speech, held_out(data / "noise", model, "noises"))])
    spoilers: dict[str, Callable] = {
        "clean": np.asarray,
        "noise at 10 dB": lambda word: conditions.with_noise(
            word, np.roll(noise, rng.integers(len(noise))), 10
        ),
        **{
            path.stem: lambda word, response=read_speech(path): conditions.in_room(word, response)  # noqa: B008
            for path in held_out(data / "rooms", model, "rooms")
        },
        "after a bang": lambda word: conditions.after_a_bang(word, rng, 0.1),
        "after a click": lambda word: conditions.after_a_bang(word, rng, 0.002),
        "clipped by 12 dB": conditions.clipped,
        "−40 dBFS": conditions.quiet,
    }
    scores = {name: labelled.detect(model, spoil) for name, spoil in spoilers.items()}
    scores["8 kHz"] = labelled.detect(model, conditions.at_8_khz, 8_000)
    errors = pd.Series({name: each["AOC"].drop(RARE).mean() for name, each in scores.items()})
    return pd.DataFrame({"mean AOC": errors, "× clean": errors / errors["clean"]})


def false_alarms(data: Path, model: str) -> pd.Series:
    """Percent of frames with `speech` above 0.5, by folder."""
    firing: dict[str, list[np.ndarray]] = {}
    for path in [*held_out(data / "noise", model, "noises"), *held_out(data / "sounds", model, "noises")]:
        speech = phonoscope.detect(path, model=model, columns="speech")["speech"]
        firing.setdefault(path.parent.name, []).append(speech > 0.5)
    return pd.Series({name: 100 * np.concatenate(frames).mean() for name, frames in firing.items()})


def held_out(folder: Path, model: str, kind: str) -> list[Path]:
    names = load_bundle(model).manifest.training.config["hold_out"].get(kind, ())
    return [path for path in find_audio(folder) if is_named(path, names)]


def tables(data: Path, model: str, phonet: str | None) -> dict[str, pd.DataFrame | pd.Series]:
    words = LabelledSet.read(data / "voxangeles")
    return {
        "VoxAngeles": clean_scores(words, model, phonet),
        "EmoDB": clean_scores(LabelledSet.read(data / "emodb"), model, phonet),
        "VoxAngeles, spoilt": spoilt_errors(words, data, model),
        "% of frames taken for speech": false_alarms(data, model),
    }


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--phonet", metavar="PYTHON", help="the interpreter of an environment with Phonet")
    parser.add_argument("--model", default="live")
    return parser


def show(titled: dict[str, pd.DataFrame | pd.Series]) -> None:
    for title, table in titled.items():
        print(f"\n{title}\n\n{table.to_string(na_rep='', float_format='{:.2f}'.format)}")


if __name__ == "__main__":
    options = arguments(__doc__).parse_args()
    show(tables(options.data, options.model, options.phonet))
