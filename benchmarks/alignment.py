"""Alignment against VoxAngeles' audited boundaries, its speed, and how many wrong labels scoring catches.

python benchmarks/alignment.py DATA [--model BUNDLE]

DATA holds the folders voxangeles and speech. docs/alignment.md has the method.
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.formats.audio import find_audio, read_speech
from phonoscope.formats.textgrids import Interval, read_phones
from phonoscope.phonology import is_unknown_word, parse_phone
from phonoscope.timing import SAMPLE_RATE
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.data.split import unseen_recordings

Utterances = list[tuple[np.ndarray, list[Interval]]]
# Each pair differs in one respect, as a learner's mistake might.
MISTAKES = {
    "place": "p-t t-k b-d d-ɡ m-n n-ŋ s-ʃ f-s",
    "retroflex or dental": "ʈ-t ɖ-d ɳ-n ɭ-l ʂ-s",
    "manner": "t-s p-f b-m d-n l-r l-ɾ ʃ-tʃ",
    "voicing": "p-b t-d k-ɡ s-z f-v",
    "vowel": "i-e u-o i-u e-o e-a o-a",
}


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


def flagged_percent(utterances: Utterances, model: str) -> pd.DataFrame:
    """One label of an utterance is made wrong for each kind of mistake; then it is aligned and scored."""
    rng, flagged = np.random.default_rng(0), defaultdict(list)
    for samples, phones in utterances:
        frames = phonoscope.detect(samples, SAMPLE_RATE, model=model)
        rows = phonoscope.score_phones(frames, aligned(samples, phones, model))
        flagged["right labels"] += [bool(row.differences) for row in rows]
        bases = [parse_phone(each.label).base for each in phones]
        for kind, pairs in MISTAKES.items():
            swaps = [pair.split("-")[::way] for pair in pairs.split() for way in (1, -1)]
            options = [
                (index, wrong) for index, base in enumerate(bases) for right, wrong in swaps if base == right
            ]
            if options:
                index, wrong = options[rng.integers(len(options))]
                altered = [*phones[:index], replace(phones[index], label=wrong), *phones[index + 1 :]]
                (row,) = phonoscope.score_phones(frames, [aligned(samples, altered, model)[index]])
                flagged[f"wrong {kind}"].append(bool(row.differences))
    rows = {
        name: {"phones": len(flags), "flagged %": 100 * np.mean(flags)} for name, flags in flagged.items()
    }
    return pd.DataFrame(rows).T


def speed(utterances: Utterances, model: str) -> float:
    began = time.process_time()
    for samples, phones in utterances:
        aligned(samples, phones, model)
    return sum(len(samples) for samples, _ in utterances) / SAMPLE_RATE / (time.process_time() - began)


def read(paths: list[Path]) -> Utterances:
    pairs = [(read_speech(path), read_phones(path.with_suffix(".TextGrid"))) for path in paths]
    return [pair for pair in pairs if pair[1] and not any(is_unknown_word(each.label) for each in pair[1])]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="live")
    options = parser.parse_args()
    unseen = unseen_recordings(read_corpus(options.data / "speech"), load_bundle(options.model).manifest)
    words, sentences = read(find_audio(options.data / "voxangeles")), read([each.audio for each in unseen])

    errors = boundary_errors_ms(words, options.model)
    within = ", ".join(f"{np.mean(errors <= limit):.1%} within {limit} ms" for limit in (10, 20, 50))
    print(f"VoxAngeles, {len(errors)} inner boundaries: {within}; median {np.median(errors):.1f} ms")
    joined = np.concatenate([samples for samples, _ in sentences[:150]])
    long = [(joined, [phone for _, phones in sentences[:150] for phone in phones])]
    for name, utterances in (
        ("words", words),
        ("sentences", sentences),
        (f"{len(joined) / SAMPLE_RATE:.0f} s at once", long),
    ):
        print(f"{name}: {speed(utterances, options.model):.0f}× real time")
    for name, utterances in ("VoxAngeles", words), ("Held-out sentences, automatic labels", sentences):
        print(f"\n{name}\n\n{flagged_percent(utterances, options.model).round(1).to_string()}")


if __name__ == "__main__":
    main()
