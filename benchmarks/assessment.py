"""Pronunciation feedback: agreement with experts, false notes, mistakes that are caught, and speed.

python benchmarks/assessment.py DATA [--model BUNDLE] [--only PART...] [--every N]

DATA holds the folders learners, voxangeles, emodb, hillenbrand and speech. docs/assessment.md has the method.
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from served import served
from websockets.sync.client import connect

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.errors import LabelError
from phonoscope.formats.audio import find_audio, read_speech
from phonoscope.formats.textgrids import read_phones
from phonoscope.models import SAMPLE
from phonoscope.phonology import parse_phone
from phonoscope.timing import SAMPLE_RATE
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.data.learners import split_learners
from phonoscope.training.data.split import HoldOut, unseen_recordings

PARTS = ("experts", "natives", "pairs", "speed")
# Each pair differs in one respect, as a learner's mistake might.
MISTAKES = {
    "place": "p-t t-k b-d d-ɡ m-n n-ŋ s-ʃ f-s",
    "retroflex or dental": "ʈ-t ɖ-d ɳ-n ɭ-l ʂ-s",
    "manner": "t-s p-f b-m d-n l-r l-ɾ ʃ-tʃ",
    "voicing": "p-b t-d k-ɡ s-z f-v",
    "vowel": "i-e u-o i-u e-o e-a o-a",
}
WORD_PAIRS = [{"iy": "heed", "ih": "hid"}, {"eh": "head", "ae": "had"}, {"uh": "hud", "ah": "hod"}]
PHONE_PAIRS = [("kn", "a", "aː"), ("kn", "n", "nː"), ("hi", "k", "kʰ"), ("es", "ɾ", "r")]
PAIR_RECORDINGS = 60
Flags = dict[tuple[str, str], list[bool]]


def experts(folder: Path, model: str, every: int) -> pd.DataFrame:
    """On the speakers whom training leaves out. The baseline is each label's mean score among the others."""
    trained, tested = (side[::every] for side in split_learners(folder, HoldOut().learners))

    def table(learners: Sequence) -> pd.DataFrame:
        labels = [label for each in learners for label in each.row["phones"].replace("|", " ").split()]
        scores = [float(score) for each in learners for score in each.row["scores"].split()]
        return pd.DataFrame({"label": labels, "expert": scores})

    truth, usual = table(tested), table(trained).groupby("label")["expert"].mean()
    results = [phonoscope.assess(each.audio, ipa=each.row["phones"], model=model) for each in tested]
    phones = [phone for result in results for phone in result.phones]
    by_label = truth["label"].map(usual).fillna(usual.mean())
    right, wrong = truth["expert"] >= 1.8, truth["expert"] < 1
    methods = {
        "assess": ([each.score for each in phones], np.array([bool(each.note) for each in phones])),
        "the label's usual score": (by_label, by_label < by_label[right].quantile(0.03)),
    }
    rows = {
        name: {
            "phones": len(truth),
            "correlation": np.corrcoef(scores, truth["expert"])[0, 1],
            "notes at 1.8 or more, %": 100 * noted[right].mean(),
            "notes under 1, %": 100 * noted[wrong].mean(),
        }
        for name, (scores, noted) in methods.items()
    }
    return pd.DataFrame(rows).T


def labelled(paths: Iterable[Path]) -> Iterator[tuple[np.ndarray, list[str]]]:
    for path in paths:
        labels = [each.label for each in read_phones(path.with_suffix(".TextGrid"))]
        try:
            if [*map(parse_phone, labels)]:
                yield read_speech(path), labels
        except LabelError:
            continue


def noted(samples: np.ndarray, labels: Sequence[str], model: str, language: str | None = None) -> list[bool]:
    result = phonoscope.assess(samples, SAMPLE_RATE, ipa=" ".join(labels), language=language, model=model)
    return [bool(each.note) for each in result.phones]


def natives(data: Path, model: str, every: int) -> Flags:
    """Audited labels as they are, and with one made wrong for each kind of mistake. No language is given."""
    rng, flags = np.random.default_rng(0), defaultdict(list)
    for name in "voxangeles", "emodb":
        for samples, labels in labelled(find_audio(data / name)[::every]):
            flags["right labels", name] += noted(samples, labels, model)
            for kind, pairs in MISTAKES.items():
                swaps = [pair.split("-")[::way] for pair in pairs.split() for way in (1, -1)]
                options = [
                    (index, wrong)
                    for index, label in enumerate(labels)
                    for right, wrong in swaps
                    if parse_phone(label).base == right
                ]
                if options:
                    index, wrong = options[rng.integers(len(options))]
                    altered = [*labels[:index], wrong, *labels[index + 1 :]]
                    flags[f"wrong {kind}", name].append(noted(samples, altered, model)[index])
    return flags


def pairs(data: Path, model: str, every: int) -> Flags:
    flags: Flags = defaultdict(list)
    for words in WORD_PAIRS:
        for code, said in words.items():
            for path in sorted((data / "hillenbrand").glob(f"*{code}.flac"))[::every]:
                for meant in words.values():
                    result = phonoscope.assess(path, text=meant, language="en", model=model)
                    target = "right target" if meant == said else "wrong target"
                    flags[f"{said} ({'/'.join(words.values())})", target].append(bool(result.phones[1].note))
    corpus = read_corpus(data / "speech")
    unseen = unseen_recordings(corpus, load_bundle(model).manifest)
    for language, *pair in PHONE_PAIRS:
        # Too few of the rarer phones are in the unseen recordings, so the others are reported beside them.
        for name, recordings in ("unseen", unseen), ("trained on", [*{*corpus} - {*unseen}]):
            paths = sorted(each.audio for each in recordings if each.language == language)
            for said, other in pair, pair[::-1]:
                grids = ((path, read_phones(path.with_suffix(".TextGrid"))) for path in paths)
                having = [path for path, phones in grids if any(each.label == said for each in phones[:-1])]
                for samples, labels in labelled(having[:PAIR_RECORDINGS:every]):
                    index, row = labels.index(said), f"{language} {said} ({'/'.join(pair)}), {name}"
                    altered = [*labels[:index], other, *labels[index + 1 :]]
                    flags[row, "right target"].append(noted(samples, labels, model, language)[index])
                    flags[row, "wrong target"].append(noted(samples, altered, model, language)[index])
    return flags


def percentages(flags: Flags) -> pd.DataFrame:
    cells = pd.Series({key: f"{100 * np.mean(each):.1f}% of {len(each)}" for key, each in flags.items()})
    return cells.unstack(sort=False)


def speed(model: str) -> str:
    """From `end` to `phones` for a sentence of 3 s, on a server that has just started."""
    audio = (read_speech(SAMPLE)[: 3 * SAMPLE_RATE]).astype("<f4").tobytes()
    end = {"type": "end", "text": "She found a small blue boat near the river", "language": "en"}
    waits_ms = []
    with served("--model", model) as (address, _):
        for _ in range(10):
            with connect(
                f"ws://{address}/stream?sample_rate={SAMPLE_RATE}&encoding=f32le", max_queue=None
            ) as socket:
                socket.send(audio)
                time.sleep(0.5)  # A live speaker's rows are out before they stop.
                start = time.perf_counter()
                socket.send(json.dumps(end))
                next(reply for reply in socket if str(reply).startswith('{"type":"phones"'))
                waits_ms.append(1000 * (time.perf_counter() - start))
    return f"From `end` to the scores: {waits_ms[0]:.0f} ms at first, then {np.median(waits_ms[1:]):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="live")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--every", type=int, default=1, help="Take only every Nth recording.")
    options = parser.parse_args()
    if "experts" in options.only:
        print(
            experts(options.data / "learners", options.model, options.every).round(3).to_string(), flush=True
        )
    for name, part in ("natives", natives), ("pairs", pairs):
        if name in options.only:
            print(percentages(part(options.data, options.model, options.every)).to_string(), flush=True)
    if "speed" in options.only:
        print(speed(options.model))


if __name__ == "__main__":
    main()
