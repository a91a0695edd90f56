from itertools import pairwise

import numpy as np
import parselmouth
import pytest
from sample_models import RELEASED, each_model

import phonoscope
from phonoscope.alignment.aligner import align_audio, align_evidence
from phonoscope.alignment.lattice import Arcs, best_path
from phonoscope.alignment.phone_evidence import phone_evidence
from phonoscope.bundle import load_bundle
from phonoscope.errors import LabelError
from phonoscope.formats.audio import find_audio, read_speech
from phonoscope.formats.textgrids import read_phones
from phonoscope.models import SAMPLE
from phonoscope.text.words import Word

SAID = "ʃ i | f aʊ n d | ə | s m ɔ l | b l u | b oʊ t | n ɪ ɹ | ð ə | ɹ ɪ v ɚ | "
SAID += "w ɪ tʃ | w eɪ | ʃ ʊ d | w i | ɡ oʊ"
WORDS = [Word(part.replace(" ", ""), tuple(part.split())) for part in SAID.split("|")]
UNSAID = "k a n n a ɖ a | k a l i j u ʋ u d u | t u m b a | k a ʂ ʈ a | a l l a | a n t a | h eː ɭ i d a"
OTHER = [Word(part.replace(" ", ""), tuple(part.split())) for part in UNSAID.split("|")]
SPEECH = read_speech(SAMPLE)


def align_words(samples, words, model="live"):
    return align_audio(samples, 16000, words, model, None, must_fit=True)


def times(phones):
    return np.array([(phone.start, phone.end) for phone in phones])


def test_each_label_gets_one_interval_where_its_sound_is():
    phones = phonoscope.align(SAMPLE, ipa=SAID)
    assert [phone.label for phone in phones] == SAID.replace("|", "").split()
    assert all(before.start < before.end <= after.start for before, after in pairwise(phones))
    # Praat is the judge: vowels have pitch, and s and ʃ don't.
    pitch = parselmouth.Sound(SPEECH, 16000).to_pitch()
    voiced = {each: pitch.get_value_at_time((each.start + each.end) / 2) > 0 for each in phones}
    assert all(voiced[each] for each in phones if each.label in ("aʊ", "ɔ", "u", "oʊ", "eɪ"))
    assert not any(voiced[each] for each in phones if each.label in ("s", "ʃ"))


@each_model
def test_right_labels_are_heard_with_confidence(model):
    assert np.mean([phone.confidence for phone in phonoscope.align(SAMPLE, ipa=SAID, model=model)]) > 0.5


def test_pauses_are_found_without_word_breaks():
    with_breaks, without = (phonoscope.align(SAMPLE, ipa=ipa) for ipa in (SAID, SAID.replace("|", "")))
    assert np.abs(times(with_breaks) - times(without)).max() < 0.1
    assert max(after.start - before.end for before, after in pairwise(without)) > 0.2


def test_retroflex_and_dental_share_a_score():
    dental, retroflex = (
        phonoscope.align(SAMPLE, ipa=ipa) for ipa in (SAID, SAID.translate(str.maketrans("ndlsɹ", "ɳɖɭʂɻ")))
    )
    assert [(each.start, each.end, each.confidence) for each in dental] == [
        (each.start, each.end, each.confidence) for each in retroflex
    ]


def test_phones_never_trained_on_go_by_their_features():
    strange = SAID.replace("b l u", "ɓ ʟ u˞ː").replace("s m", "s̪ʼ ɱ").replace("w eɪ", "ʍ j͡e")
    phones = phonoscope.align(SAMPLE, ipa=strange)
    assert [phone.label for phone in phones] == strange.replace("|", "").split()
    assert np.median(np.abs(times(phones) - times(phonoscope.align(SAMPLE, ipa=SAID)))) < 0.005


@each_model
def test_the_rest_is_aligned_around_missing_and_unknown_words(model):
    right = align_words(SPEECH, WORDS, model)
    assert right.doubtful == []
    for words in [*WORDS[:3], *WORDS[5:]], [*WORDS[:3], Word("smallblue", ()), *WORDS[5:]]:
        alignment = align_words(SPEECH, words, model)
        assert any(each.start < right.words[3].end < each.end for each in alignment.doubtful)
        assert np.abs(times(alignment.words[-8:]) - times(right.words[-8:])).max() < 0.02


def test_the_best_path_is_the_best_of_all():
    rng = np.random.default_rng(0)
    rows = [
        (0, 0, 0, 2, 1.0),
        (0, 1, 1, 3, 0.0),
        (0, 1, 2, 2, 0.5),
        (1, 2, 3, 1, 0.0),
        (2, 2, 0, 2, 1.0),
        (2, 3, 1, 2, 0.0),
    ]
    jump_costs = np.float32([1, np.inf, 0.5, 0.5])

    def ways(node, frame):
        if (node, frame) == (3, len(scores)):
            yield 0, []
        for later in range(node + 1, 4):
            yield from (
                (score - jump_costs[node] - jump_costs[later], rest) for score, rest in ways(later, frame)
            )
        for arc, (source, target, column, least, cost) in enumerate(rows):
            for end in range(frame + least, len(scores) + 1) if source == node else ():
                own = scores[frame:end, column].sum() + changes[frame] - cost
                yield from ((own + score, [(arc, end), *rest]) for score, rest in ways(target, end))

    for _ in range(20):
        scores, changes = rng.normal(size=(9, 4)).astype(np.float32), rng.normal(size=9).astype(np.float32)
        taken, edges = best_path(scores, changes, Arcs.of(rows), jump_costs)
        assert list(zip(taken, edges[1:], strict=True)) == max(ways(0, 0))[1]


def test_the_pronunciation_that_was_said_is_chosen():
    choices = [Word(each.text, ("k", "ɑ", "s"), (("m", "i"), each.phones)) for each in WORDS]
    alignment = align_words(SPEECH, [*WORDS[:3], *choices[3:6], *WORDS[6:]])
    assert alignment.phones == align_words(SPEECH, WORDS).phones


@each_model
def test_unsaid_words_get_no_time_and_are_marked(model):
    right = align_words(SPEECH, WORDS, model)
    alignment = align_words(SPEECH, [*WORDS[:5], *OTHER[:3], *WORDS[5:]], model)
    assert [each.label for each in alignment.words] == [each.text for each in WORDS]
    assert np.abs(times(alignment.words) - times(right.words)).max() < 0.02
    (doubt,) = alignment.doubtful
    assert doubt.label == "not heard: kannaɖa kalijuʋudu tumba"
    assert doubt.start < right.words[5].start < doubt.end


def test_a_word_that_is_badly_said_keeps_its_place():
    right = align_words(SPEECH, WORDS)
    alignment = align_words(SPEECH, [*WORDS[:3], Word("wrong", ("ɡ", "i", "ʃ", "i")), *WORDS[4:]])
    assert np.abs(times(alignment.words) - times(right.words)).max() < 0.15
    assert any("wrong" in each.label for each in alignment.doubtful)


def test_ipa_is_aligned_whole_however_wrong():
    phones = phonoscope.align(SAMPLE, ipa=" | ".join(" ".join(each.phones) for each in OTHER))
    assert [each.label for each in phones] == [label for each in OTHER for label in each.phones]
    assert np.diff(times(phones)).min() >= 0.01


def test_a_right_text_is_not_refused_in_an_echo():
    echo = np.random.default_rng(0).normal(size=12000) * np.exp(-np.arange(12000) / 2000)
    echo[0] = 15
    alignment = align_words(np.convolve(SPEECH, echo / np.linalg.norm(echo))[: len(SPEECH)], WORDS)
    assert np.median(np.abs(times(alignment.words) - times(align_words(SPEECH, WORDS).words))) < 0.05


def test_the_networks_answers_can_be_kept_for_another_use():
    bundle = load_bundle("live")
    evidence = phone_evidence(bundle, [SPEECH])
    np.testing.assert_allclose(evidence.phones.sum(1), 1, atol=1e-5)
    assert align_evidence(evidence, WORDS, bundle, must_fit=True) == align_words(SPEECH, WORDS)


@pytest.fixture(scope="module")
def talk():
    """Three minutes of the sample's phrases in a random order, and each word with its start."""
    words, samples, said = align_words(SPEECH, WORDS, RELEASED).words, [], []
    for first in np.random.default_rng(0).choice(len(WORDS) - 2, 200):
        start, end = (round(16000 * time_s) for time_s in (words[first].start, words[first + 2].end))
        offset_s = (sum(map(len, samples)) - start) / 16000
        said += [(WORDS[index], words[index].start + offset_s) for index in range(first, first + 3)]
        samples += [SPEECH[start:end], np.zeros(1600, np.float32)]
    bundle = load_bundle(RELEASED)
    return phone_evidence(bundle, samples), said, bundle


def share_in_place(alignment, said):
    found = dict(zip(dict.fromkeys(alignment.phone_words), alignment.words, strict=True))
    return np.mean(
        [
            index in found and abs(found[index].start - start_s) < 0.1
            for index, (_, start_s) in enumerate(said)
            if start_s is not None
        ]
    )


@pytest.mark.parametrize("cut", [slice(0, 90), slice(300, 390), slice(510, 600), slice(120, 480)])
def test_the_way_is_found_back_after_speech_that_the_text_lacks(talk, cut):
    evidence, said, bundle = talk
    kept = [*said[: cut.start], *said[cut.stop :]]
    alignment = align_evidence(evidence, [word for word, _ in kept], bundle, must_fit=True)
    assert share_in_place(alignment, kept) > 0.95
    start_s, end_s = said[cut][0][1], said[cut][-1][1]
    marked_s = sum(max(0, min(each.end, end_s) - max(each.start, start_s)) for each in alignment.doubtful)
    assert marked_s > 0.8 * (end_s - start_s)


@pytest.mark.parametrize("must_fit", [True, False])
@pytest.mark.parametrize(("place", "repeats"), [(0, 10), (300, 10), (600, 10), (300, 200)])
def test_the_way_is_found_back_after_text_that_is_not_said(talk, place, repeats, must_fit):
    evidence, said, bundle = talk
    given = [*said[:place], *((word, None) for word in OTHER * repeats), *said[place:]]
    alignment = align_evidence(evidence, [word for word, _ in given], bundle, must_fit)
    assert share_in_place(alignment, given) > 0.95
    assert any("not heard" in each.label for each in alignment.doubtful)
    assert all(before.start < before.end <= after.start for before, after in pairwise(alignment.phones))
    if not must_fit:
        assert [each.label for each in alignment.phones] == [
            label for word, _ in given for label in word.phones
        ]


def test_phrases_that_are_each_said_several_times_stay_in_step():
    words, samples, said = align_words(SPEECH, WORDS, RELEASED).words, [], []
    for first in np.repeat([0, 5, 9, 2, 0, 9, 5, 2], [9, 7, 12, 8, 6, 11, 9, 10]):
        start, end = (round(16000 * time_s) for time_s in (words[first].start, words[first + 3].end))
        offset_s = (sum(map(len, samples)) - start) / 16000
        said += [(WORDS[index], words[index].start + offset_s) for index in range(first, first + 4)]
        samples += [SPEECH[start:end], np.zeros(4800, np.float32)]
    assert share_in_place(align_words(np.concatenate(samples), [word for word, _ in said]), said) > 0.95


def test_a_long_wrong_text_is_refused(talk):
    evidence, _, bundle = talk
    with pytest.raises(LabelError, match="doesn't fit"):
        align_evidence(evidence, OTHER * 30, bundle, must_fit=True)


def test_a_recording_that_repeats_itself_stays_in_step_from_a_temporary_file(monkeypatch):
    monkeypatch.setattr("phonoscope.alignment.phone_evidence._MAX_HELD_BYTES", 1 << 16)
    starts = times(phonoscope.align(np.tile(SPEECH, 20), 16000, ipa=" | ".join([SAID] * 20)))[:, 0]
    offsets = starts.reshape(20, -1) - np.arange(20)[:, None] * len(SPEECH) / 16000
    assert np.median(np.abs(offsets - offsets[1]), 1).max() < 0.01


@pytest.mark.parametrize(
    ("samples", "options", "message"),
    [
        (SPEECH, {"ipa": " "}, "nothing to align"),
        (SPEECH, {"ipa": "kannada"}, "'kannada' is not one"),
        (SPEECH, {}, "either IPA, or text"),
        (SPEECH, {"ipa": "a", "model": "paper"}, "use a `live` bundle"),
        (SPEECH[:1600], {"ipa": SAID}, "can't be said in 0.10 s"),
        (SPEECH[:0], {"ipa": "a"}, "can't be said"),
    ],
)
def test_mistakes_are_named(samples, options, message):
    with pytest.raises(phonoscope.PhonoscopeError, match=message):
        phonoscope.align(samples, 16000, **options)


def test_another_sentence_does_not_fit():
    with pytest.raises(LabelError, match="doesn't fit"):
        align_words(SPEECH, OTHER)


def test_boundaries_are_near_audited_ones(data):
    errors = []
    for path in find_audio(data("voxangeles"))[::8]:
        audited = read_phones(path.with_suffix(".TextGrid"))
        found = phonoscope.align(path, ipa=" ".join(each.label for each in audited))
        errors += np.abs(times(found) - times(audited))[1:, 0].tolist()
    assert np.mean(np.array(errors) <= 0.02) > 0.76
