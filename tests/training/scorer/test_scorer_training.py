import shutil
from pathlib import Path

import msgspec
import numpy as np
import pytest

import phonoscope
from phonoscope.assessment.sounds import Sounds
from phonoscope.bundle import MANIFEST, SCORER, load_bundle
from phonoscope.errors import CorpusError
from phonoscope.manifest import write_manifest
from phonoscope.phonology import parse_phone
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.data.learners import LearnerRecording, split_learners
from phonoscope.training.scorer.mistakes import Mistakes
from phonoscope.training.scorer.recipe import train_scorer
from phonoscope.training.scorer.takes import Take, scored_words


@pytest.mark.parametrize(
    ("phones", "scores"), [("W IY0", "2"), ("W", "3"), ("W", "nan"), ("W", "good"), ("&", "2"), ("", "")]
)
def test_a_wrong_row_of_scores_is_named(phones, scores):
    with pytest.raises(CorpusError, match=r"a\.wav"):
        scored_words(LearnerRecording(Path(), "1", {"file": "a.wav", "phones": phones, "scores": scores}))


def test_an_ordinary_variant_is_never_made_a_mistake():
    classes = ("", "k", "kʰ", "s", "i")
    sounds = Sounds(classes, (1.0,) * len(classes), ())
    every, said = (
        Take(None, [[(parse_phone(each), 1.0) for each in labels]], "en", "")
        for labels in (classes[1:], ["kʰ"])
    )
    mistakes = Mistakes([every], sounds, np.random.default_rng(0))
    made = [mistakes.made_in(said).words[0] for _ in range(50)]
    assert {(phone.ipa, goodness) for word in made if len(word) == 1 for phone, goodness in word} == {
        ("s", 0)
    }


def test_a_trained_scorer_follows_experts_on_other_speakers(data, tmp_path):
    live = load_bundle("live")
    learning, tested = split_learners(data("learners"), 0.25)
    model, settings = train_scorer(live, learning[::12], read_corpus(data("speech") / "es")[:8], 0)
    folder = shutil.copytree(live.folder, tmp_path / "own")
    (folder / SCORER).write_bytes(model)
    write_manifest(folder / MANIFEST, msgspec.structs.replace(live.manifest, scorer=settings))
    results = [phonoscope.assess(each.audio, ipa=each.row["phones"], model=folder) for each in tested[::12]]
    experts = [float(score) for each in tested[::12] for score in each.row["scores"].split()]
    assert np.corrcoef([phone.score for each in results for phone in each.phones], experts)[0, 1] > 0.35
