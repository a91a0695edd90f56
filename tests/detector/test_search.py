import numpy as np
import pytest

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.errors import SettingsError
from phonoscope.formats.audio import read_speech
from phonoscope.formats.tiers import Interval
from phonoscope.models import SAMPLE
from phonoscope.transcription.search import Search, best_first

SPEECH = read_speech(SAMPLE)
LABELS = "m a ʈʰ i n d a sil ɖ u spn ɳ $ AA1 N".split()  # noqa: SIM905
PHONES = [Interval(index, index + 1, label) for index, label in enumerate(LABELS)]


@pytest.mark.parametrize(
    ("description", "spans"),
    [
        ("nasal", [(0, 1), (4, 5), (11, 12), (14, 15)]),
        ("vowel, retroflex stop", [(1, 3)]),  # The other has a pause inside it.
        (" Vowel ,Nasal -labial", [(3, 5), (13, 15)]),
        ("ʈ ɖ", [(2, 3), (8, 9)]),
        ("ʈ ɖ -aspirated, u", [(8, 10)]),
        ("consonant, vowel, consonant", [(0, 3), (2, 5)]),
        ("click", []),
    ],
)
def test_hits_in_given_phones(description, spans):
    assert [(hit.start, hit.end) for hit in Search(description).in_phones(PHONES)] == spans


def test_a_hit_has_its_neighbours_up_to_a_pause_and_strange_labels_are_counted():
    search = Search("nasal, stop")
    (hit,) = search.in_phones(PHONES, "a.wav")
    assert (hit.source, hit.score, hit.phones) == ("a.wav", 1, tuple(PHONES[4:6]))
    assert (hit.before, hit.after) == (("a", "ʈʰ", "i"), ("a",))
    assert search.not_understood == {"$": 1}
    assert len(list(search.in_phones(PHONES[4:6]))) == 1


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ("nasals", "in the description, 'nasals' is no phone and no trait; did you mean 'nasal'"),
        ("", "describe each phone"),
        ("vowel,, stop", "describe each phone"),
        ("a," * 20 + "a", "may have 20 phones"),
        ("vowel stop", "hears no phone that is 'vowel stop'"),
    ],
)
def test_a_bad_description_is_named(description, cause):
    with pytest.raises(SettingsError, match=cause):
        Search(description).in_audio([], load_bundle())


def test_the_samples_sibilants_come_first_however_it_is_cut():
    said = "ʃ i f aʊ n d ə s m ɔ l b l u b oʊ t n ɪ ɹ ð ə ɹ ɪ v ɚ w ɪ tʃ w eɪ ʃ ʊ d w i ɡ oʊ"
    search = Search("sibilant")
    truth = list(search.in_phones(phonoscope.align(SAMPLE, ipa=said)))
    hits = best_first(search.in_audio([SPEECH], load_bundle(), least_score=0))
    middles = sorted((hit.start + hit.end) / 2 for hit in hits[:4])
    assert all(true.start < middle < true.end for true, middle in zip(truth, middles, strict=True))
    assert hits[3].score > 0.5 > hits[len(hits) // 2].score
    cut = best_first(search.in_audio(np.array_split(SPEECH, 300), load_bundle()), limit=4)
    assert {hit.start: hit.score for hit in cut} == pytest.approx(
        {hit.start: hit.score for hit in hits[:4]}, abs=1e-4
    )


def test_hits_keep_their_times_and_scores_far_into_a_recording():
    block = np.pad(SPEECH, (0, 8 * 16000 - len(SPEECH)))
    hits = Search("sibilant, vowel").in_audio([block] * 12, load_bundle(), least_score=0.5)
    firsts = [hit.start for hit in hits if hit.start % 8 < 0.4]
    assert firsts == pytest.approx(firsts[0] + 8 * np.arange(12), abs=0.05)
