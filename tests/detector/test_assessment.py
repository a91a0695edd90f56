import pickle
import shutil
from dataclasses import replace

import msgspec
import numpy as np
import pytest

import phonoscope
from phonoscope.assessment.advice import advice
from phonoscope.assessment.columns import by_contrast
from phonoscope.assessment.measurements import Hearing
from phonoscope.assessment.sounds import Sounds
from phonoscope.assessment.verdicts import Judge
from phonoscope.bundle import MANIFEST, load_bundle
from phonoscope.contrasts import Contrast, ContrastDefinition
from phonoscope.formats.audio import read_speech
from phonoscope.formats.tiers import Interval
from phonoscope.manifest import write_manifest
from phonoscope.models import SAMPLE
from phonoscope.phonology import parse_phone

SAID = "ʃ i | f aʊ n d | ə | s m ɔ l | b l u | b oʊ t | n ɪ ɹ | ð ə | ɹ ɪ v ɚ"
SAID += " | w ɪ tʃ | w eɪ | ʃ ʊ d | w i | ɡ oʊ"
CLASSES = ("", *"p b t d k kʰ ʈ s ʃ m n nː l r ɾ ɹ i iː ɪ e ɛ ə a aː u".split())  # noqa: SIM905


def verdicts(meant, said, language=None, classes=CLASSES, confused=(), frames=None):
    """As if a network were sure of each sound of `said`."""
    frames = frames or [8] * len(said.split())
    heard = np.repeat([classes.index(each.strip("-")) for each in said.split()], frames)
    probabilities = np.eye(len(classes), dtype=np.float32)[heard]
    edges = 0.0075 + np.cumsum([0, *frames]) / 100
    phones = [*map(Interval, edges, edges[1:], meant.split())]
    judge = Judge(Sounds(classes, (1.0,) * len(classes), confused))
    return judge.verdicts(
        Hearing(lambda first, last: probabilities[first:last], len(heard)), phones, language
    )


def mistakes(*arguments, **options):
    return [each.heard for each in verdicts(*arguments, **options) if each.note]


def test_a_note_says_what_it_sounded_like_and_what_to_change():
    before, vowel, _ = verdicts("ʃ ɪ p", "ʃ iː p")
    assert vowel.note == "sounded like iː: make it shorter and looser"
    assert vowel.differences and vowel.score < 0.2
    assert (before.heard, before.note, before.differences) == ("ʃ", "", ()) and before.score > 0.9


@pytest.mark.parametrize(
    ("meant", "said", "language", "wrong"),
    [
        ("k i", "kʰ i", "en", []),
        ("k i", "kʰ i", None, []),
        ("k a", "kʰ a", "de", []),
        ("k a", "kʰ a", "hi", ["kʰ"]),
        ("k a ʈ a", "kʰ a ʈ a", None, ["kʰ"]),
        ("kʰ a", "k a", None, ["k"]),
        ("b ɛ t ə", "b ɛ ɾ ə", None, []),
        ("t ɛ n", "ɾ ɛ n", "en", ["ɾ"]),
        ("p a t a", "p a ɾ a", "es", ["ɾ"]),
        ("p e r a", "p e ɾ a", "es", ["ɾ"]),
        ("p e r a", "p e ɾ a", "fi", []),
        ("qʼ a ʔ a", "k a - a", None, []),
        ("s i p", "s i -", "es", [""]),
    ],
)
def test_what_is_a_mistake_depends_on_the_language_or_the_labels(meant, said, language, wrong):
    assert mistakes(meant, said, language) == wrong


def test_a_contrast_that_the_model_cant_hear_accuses_nobody():
    assert mistakes("p e p", "p ɛ p") == ["ɛ"]
    assert mistakes("p e p", "p ɛ p", confused=(("ɛ", "e"),)) == []
    assert mistakes("kʰ a", "k a", "hi", classes=("", "k", "a", "p")) == []


@pytest.mark.parametrize("tempo", [1, 2])
def test_length_goes_by_the_speakers_tempo(tempo):
    long, short = ([tempo * each for each in (6, frames, 6, 6, 6, 6, 6, 6)] for frames in (20, 4))
    said, with_long = "k a l u m a n e", "k aː l u m a n e"
    assert mistakes(said, said, "kn", frames=long) == ["aː"]
    assert mistakes(with_long, said, "kn", frames=short) == ["a"]
    assert mistakes(with_long, said, "kn", frames=long) == mistakes(said, said, "kn", frames=short) == []
    assert mistakes(said, said, "es", frames=long) == []


def test_the_order_of_the_classes_changes_nothing():
    assert verdicts("s a m", "ʃ a m") == verdicts("s a m", "ʃ a m", classes=("", *CLASSES[:0:-1]))


@pytest.mark.parametrize(
    ("meant", "heard", "words"),
    [
        ("iː", "ɪ", "make it longer and tenser"),
        ("æ", "ɛ", "open your mouth more"),
        ("y", "i", "round your lips"),
        ("θ", "s", "put your tongue's tip between your teeth"),
        ("z", "s", "let your voice buzz"),
        ("kʰ", "k", "add a puff of air"),
        ("r", "ɾ", "let it roll"),
        ("ʃ", "tʃ", "narrow the gap until the air hisses"),
    ],
)
def test_advice(meant, heard, words):
    assert advice(parse_phone(meant), parse_phone(heard)) == words


def test_a_word_with_a_wrong_phone_scores_lower():
    right, wrong = (phonoscope.assess(SAMPLE, ipa=ipa) for ipa in (SAID, SAID.replace("s m ɔ", "s k ɔ")))
    assert [each.label for each in right.phones] == SAID.replace("|", "").split()
    assert (wrong.words[3].phones[1].label, right.words[3].phones[1].note) == ("k", "")
    assert wrong.words[3].phones[1].note
    assert 0 <= wrong.words[3].score < right.words[3].score - 0.2
    assert 0.7 < wrong.score < right.score <= 1


def test_silence_scores_next_to_nothing():
    result = phonoscope.assess(np.zeros(16000, np.float32), 16000, ipa="m a t")
    assert [each.note for each in result.phones] == ["left out"] * 3
    assert result.score < 0.3


def test_score_phones_agrees_however_the_frames_were_made():
    ipa, samples = SAID.replace("b l u", "s l u"), read_speech(SAMPLE)
    expected = phonoscope.assess(SAMPLE, ipa=ipa).phones
    stream = phonoscope.Stream(16000)
    streamed = phonoscope.Frames.concatenate(
        [*map(stream.push, np.array_split(samples, 37)), stream.finish()]
    )
    for frames in phonoscope.detect(SAMPLE), pickle.loads(pickle.dumps(streamed)):
        rows = phonoscope.score_phones(frames, phonoscope.align(SAMPLE, ipa=ipa))
        assert [each.note for each in rows] == [each.note for each in expected]
        assert [each.score for each in rows] == pytest.approx([each.score for each in expected], abs=0.01)


def test_the_later_part_of_a_stream_is_scored_at_its_own_times():
    samples, stream = read_speech(SAMPLE), phonoscope.Stream(16000)
    stream.push(np.zeros(32000, np.float32))
    frames = phonoscope.Frames.concatenate([stream.push(samples), stream.finish()])
    phones = [
        replace(each, start=each.start + 2, end=each.end + 2) for each in phonoscope.align(SAMPLE, ipa=SAID)
    ]
    assert np.mean([each.score for each in phonoscope.score_phones(frames, phones)]) > 0.75


@pytest.mark.parametrize("model", ["paper", "no scorer"])
def test_every_bundle_can_assess(model, tmp_path):
    if model == "no scorer":
        live = load_bundle("live")
        model = shutil.copytree(live.folder, tmp_path / "own", ignore=shutil.ignore_patterns("scorer.*"))
        write_manifest(model / MANIFEST, msgspec.structs.replace(live.manifest, scorer=None))
    result = phonoscope.assess(SAMPLE, ipa="m" + SAID[1:], model=model)
    assert result.phones[0].note
    assert np.mean([bool(each.note) for each in result.phones]) < 0.2


def test_a_trained_contrast_names_its_other_side():
    contrast = Contrast.define("ejective", ContrastDefinition("pʼ tʼ kʼ", "p t k"))
    sounds = Sounds(CLASSES, (1.0,) * len(CLASSES), ())

    def verdict(label, probability):
        row = phonoscope.PhoneScore(label, *[0.0] * 7, {"ejective": probability}, (), "")
        return by_contrast(row, contrast, sounds)

    assert (verdict("kʼ", 0.01).heard, verdict("t", 0.95).heard) == ("k", "tʼ")
    assert verdict("kʼ", 0.9) is verdict("k", 0.01) is verdict("a", 0.95) is None
