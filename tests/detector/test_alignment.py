from itertools import pairwise

import numpy as np
import parselmouth
import pytest
from typer.testing import CliRunner

import phonoscope
from phonoscope.alignment import phone_evidence, viterbi
from phonoscope.alignment.aligner import align_words
from phonoscope.cli.main import app
from phonoscope.errors import LabelError, OutputError
from phonoscope.formats.audio import find_audio, read_speech
from phonoscope.formats.textgrids import read_phones
from phonoscope.models import SAMPLE
from phonoscope.text.words import Word

SAID = "ʃ i | f aʊ n d | ə | s m ɔ l | b l u | b oʊ t | n ɪ ɹ | ð ə | ɹ ɪ v ɚ | "
SAID += "w ɪ tʃ | w eɪ | ʃ ʊ d | w i | ɡ oʊ"
WORDS = [Word(part.replace(" ", ""), tuple(part.split())) for part in SAID.split("|")]
SPEECH = read_speech(SAMPLE)


def times(phones):
    return np.array([(phone.start, phone.end) for phone in phones])


def test_each_label_gets_one_interval_where_its_sound_is():
    phones = phonoscope.align(SAMPLE, ipa=SAID)
    assert [phone.label for phone in phones] == SAID.replace("|", "").split()
    assert all(before.start < before.end <= after.start for before, after in pairwise(phones))
    assert np.mean([phone.confidence for phone in phones]) > 0.5
    # Praat is the judge: vowels have pitch, and s and ʃ don't.
    pitch = parselmouth.Sound(SPEECH, 16000).to_pitch()
    voiced = {each: pitch.get_value_at_time((each.start + each.end) / 2) > 0 for each in phones}
    assert all(voiced[each] for each in phones if each.label in ("aʊ", "ɔ", "u", "oʊ", "eɪ"))
    assert not any(voiced[each] for each in phones if each.label in ("s", "ʃ"))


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


def test_the_rest_is_aligned_around_missing_and_unknown_words():
    right = align_words(SPEECH, WORDS)
    assert right.doubtful == []
    for words in [*WORDS[:3], *WORDS[5:]], [*WORDS[:3], Word("smallblue", ()), *WORDS[5:]]:
        alignment = align_words(SPEECH, words)
        assert any(each.start < right.words[3].end < each.end for each in alignment.doubtful)
        assert np.abs(times(alignment.words[-8:]) - times(right.words[-8:])).max() < 0.02


def test_minutes_of_speech_stay_in_step():
    repeats = 3 + viterbi.BEAM_STATES // 50
    starts = times(phonoscope.align(np.tile(SPEECH, repeats), 16000, ipa=" | ".join([SAID] * repeats)))[:, 0]
    offsets = starts.reshape(repeats, -1) - np.arange(repeats)[:, None] * len(SPEECH) / 16000
    assert np.median(np.abs(offsets - offsets[1]), 1).max() < 0.01


def test_too_long_a_recording_is_refused(monkeypatch):
    monkeypatch.setattr(phone_evidence, "MAX_MINUTES", 0.05)
    with pytest.raises(phonoscope.PhonoscopeError, match="cut the recording"):
        phonoscope.align(SAMPLE, ipa=SAID)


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
    other = "k a n n a ɖ a | k a l i j u ʋ u d u | t u m b a | k a ʂ ʈ a | a l l a | a n t a | h eː ɭ i d a"
    with pytest.raises(LabelError, match="doesn't fit"):
        align_words(SPEECH, [Word(part, tuple(part.split())) for part in other.split("|")])


def test_the_command_writes_a_grid_that_praat_reads_and_keeps_one_that_is_there(tmp_path):
    out = tmp_path / "sample.TextGrid"
    command = ["align", str(SAMPLE), "--ipa", SAID, "--out", str(out)]
    assert CliRunner().invoke(app, command).exit_code == 0
    assert parselmouth.praat.call(parselmouth.read(str(out)), "Get tier name", 2) == "phones"
    np.testing.assert_allclose(times(read_phones(out)), times(phonoscope.align(SAMPLE, ipa=SAID)), atol=1e-4)
    assert isinstance(CliRunner().invoke(app, command).exception, OutputError)
    assert CliRunner().invoke(app, [*command, "--overwrite"]).exit_code == 0


def test_boundaries_are_near_audited_ones(data):
    errors = []
    for path in find_audio(data("voxangeles"))[::8]:
        audited = read_phones(path.with_suffix(".TextGrid"))
        found = phonoscope.align(path, ipa=" ".join(each.label for each in audited))
        errors += np.abs(times(found) - times(audited))[1:, 0].tolist()
    assert np.mean(np.array(errors) <= 0.02) > 0.76
