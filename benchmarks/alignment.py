"""Alignment: its boundaries, what it makes of faulty transcripts, and its speed.

python benchmarks/alignment.py DATA [--model BUNDLE] [--only PART...]

DATA holds the folders voxangeles, emodb, speech, rooms and noise. docs/alignment.md has the method.
"""

import argparse
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from conditions import in_room, with_noise

import phonoscope
from phonoscope.alignment.aligner import align_audio, align_evidence
from phonoscope.alignment.alignment import Alignment
from phonoscope.alignment.phone_evidence import PhoneEvidence, phone_evidence
from phonoscope.bundle import Bundle, load_bundle
from phonoscope.errors import LabelError
from phonoscope.formats.audio import find_audio, read_speech
from phonoscope.formats.textgrids import Interval, read_phones
from phonoscope.phonology import is_unknown_word
from phonoscope.speakers import read_speakers
from phonoscope.text.words import Word
from phonoscope.timing import SAMPLE_RATE
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.data.split import unseen_recordings

PARTS = ("boundaries", "faults", "speed")
MAX_RECORDINGS = 500
Utterances = list[tuple[np.ndarray, list[Interval]]]


def aligned(samples: np.ndarray, phones: list[Interval], model: str) -> list[phonoscope.AlignedPhone]:
    return phonoscope.align(samples, SAMPLE_RATE, ipa=" ".join(each.label for each in phones), model=model)


def boundary_errors_ms(utterances: Utterances, model: str) -> np.ndarray:
    """Of every boundary between two phones that touch."""
    errors = []
    for samples, phones in utterances:
        found = aligned(samples, phones, model)
        errors += [
            1000 * abs(ours.start - after.start)
            for before, after, ours in zip(phones, phones[1:], found[1:], strict=False)
            if after.start - before.end < 1e-4
        ]
    return np.array(errors)


class Sentence(NamedTuple):
    samples: np.ndarray
    words: list[Word]
    phones: list[list[Interval]]  # Of each word.


def read_sentences(paths: Iterable[Path]) -> list[Sentence]:
    sentences = []
    for path in paths:
        (speaker,) = read_speakers(path, path.with_suffix(".TextGrid"))
        phones = [
            [each for each in speaker.phones if word.start < (each.start + each.end) / 2 < word.end]
            for word in speaker.words
        ]
        phones = [own for own in phones if own] or [speaker.phones]
        words = [Word("word", tuple(each.label for each in own)) for own in phones]
        if speaker.phones and not any(is_unknown_word(each.label) for each in speaker.phones):
            sentences.append(Sentence(read_speech(path), words, phones))
    return sentences


def joined(sentences: list[Sentence]) -> Sentence:
    offsets_s = np.cumsum([0, *(len(each.samples) for each in sentences)]) / SAMPLE_RATE
    phones = [
        [replace(phone, start=phone.start + offset_s, end=phone.end + offset_s) for phone in own]
        for each, offset_s in zip(sentences, offsets_s, strict=False)
        for own in each.phones
    ]
    words = [word for each in sentences for word in each.words]
    return Sentence(np.concatenate([each.samples for each in sentences]), words, phones)


def aligned_or_refused(evidence: PhoneEvidence, words: list[Word], bundle: Bundle) -> Alignment | None:
    try:
        return align_evidence(evidence, words, bundle, must_fit=True)
    except LabelError:
        return None


def recovery_percent(sentences: list[Sentence], bundle: Bundle) -> pd.DataFrame:
    """Half a minute is cut from the text, or from the audio, of recordings of two and a half minutes."""
    parts = np.cumsum([len(each.samples) for each in sentences]) // (150 * SAMPLE_RATE)
    near, marked = defaultdict(list), defaultdict(list)
    for part in range(parts[-1]):
        samples, words, phones = joined([sentences[index] for index in np.flatnonzero(parts == part)])
        starts_s = np.array([own[0].start for own in phones])
        edges_s = np.array([0, *starts_s[1:], len(samples) / SAMPLE_RATE])
        whole = phone_evidence(bundle, [samples])
        for place, from_s in ("start", 0), ("middle", 60), ("end", edges_s[-1] - 30):
            first, last = edges_s.searchsorted([from_s, min(from_s + 30, edges_s[-1])])
            start_s, end_s = edges_s[first], edges_s[last]
            kept = [*range(first), *range(last, len(words))]
            cut = np.delete(samples, slice(round(start_s * SAMPLE_RATE), round(end_s * SAMPLE_RATE)))
            for fault, evidence, given, lost_s in (
                ("missing", whole, kept, 0),
                ("unsaid", phone_evidence(bundle, [cut]), range(len(words)), end_s - start_s),
            ):
                alignment = aligned_or_refused(evidence, [words[index] for index in given], bundle)
                found = defaultdict(list)
                for index, phone in (
                    zip(alignment.phone_words, alignment.phones, strict=True) if alignment else ()
                ):
                    found[given[index]].append(phone.start + lost_s * (given[index] >= last))
                near[fault, place] += [
                    len(found[index]) == len(phones[index]) and abs(found[index][number] - phone.start) <= 0.1
                    for index in kept
                    for number, phone in enumerate(phones[index])
                ]
                marked[fault, place].append(is_flagged(alignment, start_s - 0.2, end_s - lost_s + 0.2))
    rows = {key: {"within 0.1 s": np.mean(near[key]), "marked": np.mean(marked[key])} for key in sorted(near)}
    return 100 * pd.DataFrame(rows).T


def is_flagged(alignment: Alignment | None, start_s: float, end_s: float) -> bool:
    return alignment is not None and any(
        each.start < end_s and start_s < each.end for each in alignment.doubtful
    )


def verdict_percent(sentences: list[Sentence], bundle: Bundle, data: Path) -> pd.DataFrame:
    """Each sentence with its own text, with one long word left out, and with the next text that differs."""
    rooms, noises = ([*map(read_speech, find_audio(data / name))] for name in ("rooms", "noise"))
    rng, counts = np.random.default_rng(0), defaultdict(lambda: defaultdict(list))
    for number, (samples, words, phones) in enumerate(sentences):
        rest = sentences[number + 1 :] + sentences[:number]
        other = next(each.words for each in rest if len({*each.words} & {*words}) < len(words) / 3)
        long = [index for index, own in enumerate(phones) if own[-1].end - own[0].start >= 0.4]
        left_out = rng.choice(long) if long else None
        for condition, spoiled in (
            ("as recorded", samples),
            ("noise at 5 dB", with_noise(samples, noises[number % len(noises)], 5)),
            ("rooms", in_room(samples, rooms[number % len(rooms)])),
        ):
            evidence, row = phone_evidence(bundle, [np.float32(spoiled)]), counts[condition]
            right = aligned_or_refused(evidence, words, bundle)
            row["right refused"].append(right is None)
            row["wrong refused"].append(aligned_or_refused(evidence, other, bundle) is None)
            row["false flags a word"] += [len(right.doubtful) / len(words)] * len(words) if right else []
            if left_out is not None:
                lacking = aligned_or_refused(evidence, [*words[:left_out], *words[left_out + 1 :]], bundle)
                own = phones[left_out]
                row["missing word flagged"].append(
                    is_flagged(lacking, own[0].start + 0.05, own[-1].end - 0.05)
                )
    return (
        100
        * pd.DataFrame(
            {name: {key: np.mean(each) for key, each in row.items()} for name, row in counts.items()}
        ).T
    )


def speed(utterances: Utterances, model: str) -> float:
    began = time.process_time()
    for samples, phones in utterances:
        aligned(samples, phones, model)
    return sum(len(samples) for samples, _ in utterances) / SAMPLE_RATE / (time.process_time() - began)


def show_long(sentences: list[Sentence], model: str) -> None:
    for minutes in 10, 60:
        lengths = np.cumsum([len(each.samples) for each in sentences * 60])
        samples, words, _ = joined((sentences * 60)[: lengths.searchsorted(minutes * 60 * SAMPLE_RATE)])
        began = time.process_time()
        align_audio(samples, SAMPLE_RATE, words, model, None, must_fit=True)
        times = len(samples) / SAMPLE_RATE / (time.process_time() - began)
        tracemalloc.start()
        align_audio(samples, SAMPLE_RATE, words, model, None, must_fit=True)
        peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{minutes} minutes at once: {times:.0f}× real time, in {peak_mb:.0f} MB of arrays and objects")


def read(paths: list[Path]) -> Utterances:
    pairs = [(read_speech(path), read_phones(path.with_suffix(".TextGrid"))) for path in paths]
    return [pair for pair in pairs if pair[1] and not any(is_unknown_word(each.label) for each in pair[1])]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="live")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    data, model, bundle = options.data, options.model, load_bundle(options.model)
    unseen = [each.audio for each in unseen_recordings(read_corpus(data / "speech"), bundle.manifest)]
    unseen = unseen[:: 1 + len(unseen) // MAX_RECORDINGS]
    words, held_out = read(find_audio(data / "voxangeles")), read_sentences(unseen)
    sentences = [(each.samples, [phone for own in each.phones for phone in own]) for each in held_out]
    held_out_name = f"{len(held_out)} held-out sentences, automatic labels"

    if "boundaries" in options.only:
        for name, utterances in ("VoxAngeles", words), ("EmoDB", read(find_audio(data / "emodb"))):
            errors = boundary_errors_ms(utterances, model)
            within = ", ".join(f"{np.mean(errors <= limit):.1%} within {limit} ms" for limit in (10, 20, 50))
            print(f"{name}, {len(errors)} inner boundaries: {within}; median {np.median(errors):.1f} ms")
    if "faults" in options.only:
        for name, table in (
            ("EmoDB", recovery_percent(read_sentences(find_audio(data / "emodb")), bundle)),
            (held_out_name, recovery_percent(held_out, bundle)),
            (
                held_out_name,
                verdict_percent([each for each in held_out if len(each.words) > 3], bundle, data),
            ),
        ):
            print(f"\n{name}, %\n\n{table.round(1).to_string()}\n")
    if "speed" in options.only:
        for name, utterances in ("words", words), ("sentences", sentences):
            print(f"{name}: {speed(utterances, model):.0f}× real time")
        show_long(held_out, model)


if __name__ == "__main__":
    main()
