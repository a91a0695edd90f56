"""Transcription beside PocketSphinx's phone decoder; its confidence, delay, false phones, search and speed.

python benchmarks/transcription.py DATA [--model BUNDLE] [--no-peer] [--grids FOLDER]

DATA holds the folders voxangeles, emodb, noise and sounds. docs/transcription.md has the method.
"""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pocketsphinx

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.errors import LabelError
from phonoscope.formats.audio import find_audio, read_speech
from phonoscope.formats.textgrids import read_tiers, write_textgrid
from phonoscope.formats.tiers import Interval
from phonoscope.phone_scores import Labelled
from phonoscope.phonology import parse_phone
from phonoscope.progress import track
from phonoscope.text.segments import split_symbol
from phonoscope.timing import HOP_S, SAMPLE_RATE
from phonoscope.training.transcription.scores import Tally, average_precision
from phonoscope.transcription.phrases import transcription_tiers
from phonoscope.transcription.search import Search, best_first

SEARCHES = ("nasal", "lateral", "sibilant", "velar")
CHUNK_SAMPLES = SAMPLE_RATE // 50


@dataclass(frozen=True)
class Recording:
    name: str
    samples: np.ndarray
    phones: list[Interval]
    inventory: list[str]


def read(folder: Path, has_languages: bool) -> list[Recording]:
    """A language's inventory is every label in its recordings."""
    recordings, inventories = [], defaultdict(list)
    for path in find_audio(folder):
        phones = [each for each in read_tiers(path.with_suffix(".TextGrid"))[1].intervals if each.label]
        inventory = inventories[path.parent.name if has_languages else ""]
        inventory += [each.label for each in phones if is_phone(each.label)]
        recordings.append(Recording(path.stem, read_speech(path), phones, inventory))
    for inventory in inventories.values():
        inventory[:] = sorted(set(inventory))
    return recordings


def is_phone(label: str) -> bool:
    try:
        return bool(parse_phone(label))
    except LabelError:
        return False


def sphinx() -> Callable[[Recording], list[Interval]]:
    """With the settings of CMUSphinx's guide to phone recognition. A diphthong becomes two halves."""
    language_model = pocketsphinx.get_model_path("en-us/en-us-phone.lm.bin")
    decoder = pocketsphinx.Decoder(allphone=language_model, lw=2.0, beam=1e-20, pbeam=1e-20, loglevel="FATAL")

    def transcribe(recording: Recording) -> list[Interval]:
        decoder.start_utt()
        decoder.process_raw((recording.samples.clip(-1, 1) * 32767).astype("<i2").tobytes(), full_utt=True)
        decoder.end_utt()
        phones = []
        for each in decoder.seg() or ():
            labels = split_symbol(each.word) if is_phone(each.word) else ()
            edges = np.linspace(each.start_frame, each.end_frame + 1, len(labels) + 1) * HOP_S
            phones += [Interval(*span, label) for span, label in zip(pairwise(edges), labels, strict=True)]
        return phones

    return transcribe


def commonest_phones(recordings: list[Recording]) -> Callable[[Recording], list[Interval]]:
    """The set's commonest consonant and vowel in turn, at its mean rate, over where there is speech."""
    phones = [phone for each in recordings for phone in each.phones if is_phone(phone.label)]
    ranked = [label for label, _ in Counter(phone.label for phone in phones).most_common()]
    labels = [next(each for each in ranked if parse_phone(each).is_vowel == kind) for kind in (False, True)]
    length_s = np.mean([phone.end - phone.start for phone in phones])

    def transcribe(recording: Recording) -> list[Interval]:
        start_s, end_s = recording.phones[0].start, recording.phones[-1].end
        edges = np.linspace(start_s, end_s, 1 + max(1, round((end_s - start_s) / length_s)))
        return [Interval(*span, labels[place % 2]) for place, span in enumerate(pairwise(edges))]

    return transcribe


def scored(recordings: list[Recording], transcribe: Callable[[Recording], Sequence[Labelled]]) -> dict:
    transcribe(recordings[0])  # Loads and compiles.
    began = time.process_time()
    written = [transcribe(each) for each in track(recordings, "Transcribing")]
    spent_s, tally = time.process_time() - began, Tally()
    for recording, phones in zip(recordings, written, strict=True):
        tally.add(recording.phones, phones)
    return {
        "error rate": tally.error_percent,
        "boundary F1": tally.boundary_f1_percent,
        "× real time": round(sum(len(each.samples) for each in recordings) / SAMPLE_RATE / spent_s),
    }


def calibration(recordings: list[Recording], model: str) -> pd.DataFrame:
    rows = []
    for each in recordings:
        phones = phonoscope.transcribe(each.samples, SAMPLE_RATE, model=model)
        rows += zip(
            (phone.confidence for phone in phones), Tally().add(each.phones, phones) >= 0, strict=True
        )
    table = pd.DataFrame(rows, columns=["confidence", "right"])
    bins = table.groupby(pd.cut(table.confidence, np.linspace(0, 1, 6), include_lowest=True), observed=True)
    return bins.mean().assign(phones=bins.size()).round(2)


def mean_average_precision(recordings: list[Recording], model: str) -> str:
    """A hit is right if it and a true phone that no better hit took share half of the shorter one."""
    precisions = {}
    for description in SEARCHES:
        search, bundle = Search(description), load_bundle(model)
        left = {each.name: list(search.in_phones(each.phones)) for each in recordings}
        wanted, is_right = sum(map(len, left.values())), []
        hits = (hit for each in recordings for hit in search.in_audio([each.samples], bundle, each.name))
        for hit in best_first(hits):
            matches = [
                true
                for true in left[hit.source]
                if min(hit.end, true.end) - max(hit.start, true.start)
                >= min(hit.end - hit.start, true.end - true.start) / 2
            ]
            is_right.append(bool(matches))
            if matches:
                left[hit.source].remove(matches[0])
        precisions[description] = average_precision(is_right, wanted)
    each_one = ", ".join(f"{name} {value:.2f}" for name, value in precisions.items())
    return f"{np.mean(list(precisions.values())):.3f} ({each_one})"


def delays_ms(samples: np.ndarray, model: str) -> np.ndarray:
    """From each phone's end to the end of the chunk that brought it, and the time to compute that chunk."""
    stream, delays = phonoscope.Stream(SAMPLE_RATE, model, phones=True), []
    for end in range(CHUNK_SAMPLES, len(samples), CHUNK_SAMPLES):
        began = time.process_time()
        phones = stream.push(samples[end - CHUNK_SAMPLES : end]).phones
        delays += [end / SAMPLE_RATE + time.process_time() - began - phone.end for phone in phones]
    return 1000 * np.array(delays)


def false_phones(data: Path, model: str) -> pd.DataFrame:
    hiss = 0.01 * np.random.default_rng(0).standard_normal(60 * SAMPLE_RATE)
    sounds = {"silence": [0 * hiss], "hiss": [hiss], "noise": map(read_speech, find_audio(data / "noise"))}
    folders = sorted(each for each in (data / "sounds").iterdir() if each.is_dir())
    sounds |= {folder.name: map(read_speech, find_audio(folder)) for folder in folders}
    rows = {}
    for name, clips in sounds.items():
        counts = [(len(phonoscope.transcribe(each, SAMPLE_RATE, model=model)), len(each)) for each in clips]
        phones, sample_count = np.sum(counts, 0)
        rows[name] = {"minutes": sample_count / SAMPLE_RATE / 60}
        rows[name]["phones a minute"] = phones / rows[name]["minutes"]
    return pd.DataFrame(rows).round(1)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="live")
    parser.add_argument("--no-peer", action="store_true", help="leave out PocketSphinx, which takes minutes")
    parser.add_argument("--grids", type=Path, help="also write what was heard here, for another scorer")
    options = parser.parse_args()

    def ours(recording: Recording, inventory: list[str] | None = None) -> list[phonoscope.HeardPhone]:
        return phonoscope.transcribe(recording.samples, SAMPLE_RATE, inventory=inventory, model=options.model)

    for name in "voxangeles", "emodb":
        recordings = read(options.data / name, has_languages=name == "voxangeles")
        systems = {
            "Phonoscope": ours,
            "with the inventory": lambda each: ours(each, each.inventory),
            **({} if options.no_peer else {"PocketSphinx": sphinx()}),
            "commonest phones": commonest_phones(recordings),
        }
        table = pd.DataFrame({system: scored(recordings, run) for system, run in systems.items()})
        print(f"\n{name}\n\n{table.T.round(1).to_string()}\n\n{calibration(recordings, options.model)}")
        print(f"\nSearch, mean average precision: {mean_average_precision(recordings, options.model)}")
        for each in recordings if options.grids else ():
            path = options.grids / name / f"{each.name}.TextGrid"
            write_textgrid(path, transcription_tiers(ours(each)), len(each.samples) / SAMPLE_RATE)

    joined = np.concatenate([each.samples for each in recordings])
    median, p95, most = np.percentile(delays_ms(joined, options.model), [50, 95, 100])
    print(f"\nDelay in 20 ms chunks: median {median:.0f} ms, p95 {p95:.0f} ms, at most {most:.0f} ms")
    speed = scored([Recording("", joined, [], [])], ours)["× real time"]
    print(f"{len(joined) / SAMPLE_RATE:.0f} s at once: {speed}× real time")
    print(f"\n{false_phones(options.data, options.model).to_string()}")


if __name__ == "__main__":
    main()
