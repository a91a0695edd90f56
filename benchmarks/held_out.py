"""A bundle's feature columns on the recordings that it never trained on: calibration, recall, and by sex.

python benchmarks/held_out.py CORPUS [--model BUNDLE]
"""

import argparse
import tempfile
from pathlib import Path

import msgspec
import pandas as pd

from phonoscope.bundle import load_bundle
from phonoscope.training.bundle.config import TrainingConfig
from phonoscope.training.corpora.corpus import Recording, read_corpus
from phonoscope.training.data.split import unseen_recordings
from phonoscope.training.data.utterances import store_corpus
from phonoscope.training.scoring.features import score_bundle

MIN_RECORDINGS_OF_EACH_SEX = 3


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="live")
    options = parser.parse_args()
    manifest = load_bundle(options.model).manifest
    config = msgspec.convert(manifest.training.config, TrainingConfig)
    unseen = [
        each
        for each in unseen_recordings(read_corpus(options.corpus), manifest)
        if each.language not in manifest.training.languages
        or each.speaker in manifest.training.held_out.speakers
    ]

    def scores(recordings: list[Recording]) -> pd.DataFrame:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            store = store_corpus(recordings, Path(folder, "speech.pcm"), config.spoken_as)
            return pd.DataFrame(msgspec.to_builtins(score_bundle(options.model, store, config))).T

    print(f"{len(unseen)} recordings of unseen speakers and sentences\n\n{scores(unseen).to_string()}")

    # As many men as women from each language, so that languages don't stand in for sexes.
    by_sex: dict[str, list[Recording]] = {"m": [], "f": []}
    for language in sorted({each.language for each in unseen}):
        groups = [[each for each in unseen if (each.language, each.sex) == (language, sex)] for sex in by_sex]
        if (count := min(map(len, groups))) >= MIN_RECORDINGS_OF_EACH_SEX:
            for chosen, group in zip(by_sex.values(), groups, strict=True):
                chosen += group[:: len(group) // count][:count]
    if by_sex["f"]:
        errors = pd.DataFrame({sex: scores(group).aoc_percent for sex, group in by_sex.items()}).dropna()
        print(f"\nMean AOC % of {len(errors)} features, on {len(by_sex['f'])} recordings of each sex\n")
        print(errors.mean().round(2).to_string())


if __name__ == "__main__":
    main()
