"""A small corpus of tones for vowels and hiss for consonants. `i` is lower than `a`, but they overlap."""

import csv

import numpy as np
import soundfile

from phonoscope.formats.textgrids import Interval, read_phones, write_textgrid
from phonoscope.training.contrasts.cluster import Cluster
from phonoscope.training.contrasts.config import load_config
from phonoscope.training.contrasts.evaluation import evaluate_contrasts
from phonoscope.training.contrasts.summary import results_table

RATE = 16_000
PHONE_S = 0.06
PITCHES_HZ = {"i": 500, "u": 500, "a": 800}
SPEAKERS = {"kn": 1, "ta": 6, "hi": 6}
QUICK = {
    "window": {"frames": 8, "cepstra": 6},
    "network": {"hidden_units": [8], "max_steps": 40, "optimizer": "adam", "learning_rate": 0.02},
    "sampling": {"diagonal_test_share": 0.5},
    "repeats": 2,
    "contrasts": ("close",),
}


def write_corpus(folder, speakers=SPEAKERS, labels=("i", "a", "s") * 10, recordings=12):
    """Speakers 0 and 1 of each language read the same sentences, as do 2 and 3, and so on."""
    index = []
    for seed, (language, speaker_count) in enumerate(speakers.items()):
        rng = np.random.default_rng(seed)
        for number in range(recordings):
            speaker = number % speaker_count
            audio = folder / language / f"{language}{speaker}" / f"{number}.wav"
            audio.parent.mkdir(parents=True, exist_ok=True)
            spoken = rng.permutation(labels).tolist()
            pause = np.zeros(RATE // 10)
            samples = np.concatenate([pause, *(_sound(label, rng) for label in spoken), pause])
            soundfile.write(audio, samples + rng.normal(0, 0.003, len(samples)), RATE)
            starts = 0.1 + PHONE_S * np.arange(len(spoken) + 1)
            phones = [*map(Interval, starts.tolist(), starts[1:].tolist(), spoken)]
            write_textgrid(audio.with_suffix(".TextGrid"), {"phones": phones}, len(samples) / RATE)
            name = audio.relative_to(folder).as_posix()
            index.append([name, language, audio.parent.name, "fm"[speaker % 2], f"sentence {number // 2}"])
    with (folder / "index.tsv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter="\t").writerows([["file", "language", "speaker", "sex", "text"], *index])
    return folder


def _sound(label, rng):
    time = np.arange(round(PHONE_S * RATE)) / RATE
    if label not in PITCHES_HZ:
        return rng.normal(0, 0.03, len(time))
    return 0.2 * np.sin(2 * np.pi * rng.normal(PITCHES_HZ[label], 150) * time)


def relabel(folder, changes):
    for grid in folder.rglob("*.TextGrid"):
        phones = [
            Interval(each.start, each.end, changes.get(each.label, each.label)) for each in read_phones(grid)
        ]
        write_textgrid(grid, {"phones": phones}, phones[-1].end)


def evaluate(corpus, cache, cluster=None, **settings):
    return evaluate_contrasts(corpus, load_config(None, **QUICK | settings), cache, cluster or Cluster(1))


def cells_of(evaluation):
    """The results table by (train, test)."""
    return results_table(evaluation).set_index(["train", "test"])
