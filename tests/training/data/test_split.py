from dataclasses import replace
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonoscope.errors import CorpusError
from phonoscope.training.corpora.corpus import Recording
from phonoscope.training.data.split import HoldOut, split_corpus, training_recordings, unseen_recordings


def readings(language, speakers, sentences, count):
    return [
        Recording(
            Path(f"{language}{index}"),
            Path(),
            language,
            f"{language}/{index % speakers}",
            "",
            f"{language}{index % sentences}",
            "",
        )
        for index in range(count)
    ]


CORPUS = readings("ml", 40, 131, 400) + readings("kn", 1, 100, 100) + readings("es", 5, 20, 20)


@given(st.integers(0, 1000))
def test_parts_share_no_sentence_and_where_possible_no_speaker(seed):
    split = split_corpus(CORPUS, HoldOut(languages=("es",)), seed)
    for first, second in combinations([split.train, split.calibration, split.test], 2):
        assert not {each.sentence for each in first} & {each.sentence for each in second}
        assert {each.speaker for each in first} & {each.speaker for each in second} == {"kn/0"}
    assert {each.language for each in split.train + split.calibration} == {"kn", "ml"}

    manifest = SimpleNamespace(training=SimpleNamespace(languages=("kn", "ml"), held_out=split.held_out))
    assert set(unseen_recordings(CORPUS, manifest)) == set(split.test)
    assert set(split.train) <= set(training_recordings(CORPUS, manifest)) <= set(CORPUS) - set(split.test)


def test_too_little_or_a_missing_language_is_named():
    with pytest.raises(CorpusError, match="2 recordings leave 0 to train on"):
        split_corpus(readings("kn", 1, 2, 2), HoldOut(), 0)
    with pytest.raises(CorpusError, match="can't hold out 'te'"):
        split_corpus(CORPUS, HoldOut(languages=("te",)), 0)


def test_a_person_heard_in_another_language_is_not_tested_on():
    spanish = [
        replace(each, speaker=f"es/name{index}") for index, each in enumerate(readings("es", 1, 20, 20))
    ]
    both = replace(spanish[0], speaker="es/7")
    split = split_corpus([*readings("ml", 40, 131, 400), both, *spanish[1:]], HoldOut(languages=("es",)), 0)
    assert both not in split.test
    assert set(spanish[1:]) <= set(split.test)
