import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from praatio import textgrid

import phonoscope
from phonoscope.errors import BundleError, LabelError, SettingsError
from phonoscope.formats.audio import read_speech
from phonoscope.formats.textgrids import write_textgrid
from phonoscope.models import SAMPLE
from phonoscope.training.transcription.scores import Tally
from phonoscope.transcription.inventory import read_inventory
from phonoscope.transcription.phrases import phrases, transcription_tiers

SAID = "ʃ i f a ʊ n d ə s m ɔ l b l u b o ʊ t n ɪ ɹ ð ə ɹ ɪ v ə ɹ w ɪ tʃ w e ɪ ʃ ʊ d w i ɡ o ʊ"
SPEECH = read_speech(SAMPLE)


def test_the_sample_is_written_down():
    tally = Tally()
    tally.add(phonoscope.align(SAMPLE, ipa=SAID), phonoscope.transcribe(SAMPLE))
    assert tally.error_percent < 50


def test_a_bundle_of_version_1_transcribes():
    model = Path(__file__).parent / "version_1" / "live"
    stream = phonoscope.Stream(16000, model, phones=True)
    assert (
        stream.push(SPEECH).phones + stream.finish().phones
        == phonoscope.transcribe(SAMPLE, model=model)
        != []
    )


@settings(max_examples=15)
@given(st.lists(st.integers(0, len(SPEECH)), max_size=200), st.sampled_from([16000, 22050]))
def test_any_chunking_gives_the_recordings_phones_and_leaves_the_rows_alone(cuts, rate):
    stream = phonoscope.Stream(rate, phones=True)
    frames = phonoscope.Frames.concatenate(
        [*map(stream.push, np.split(SPEECH, sorted(cuts))), stream.finish()]
    )
    assert frames.phones == phonoscope.transcribe(SPEECH, rate) != []
    np.testing.assert_array_equal(frames.table, phonoscope.detect(SPEECH, rate).table)


def test_live_phones_come_within_300_ms():
    stream = phonoscope.Stream(16000, phones=True)
    delays_s = [
        end / 16000 - phone.end
        for end in range(640, len(SPEECH), 640)
        for phone in stream.push(SPEECH[end - 640 : end]).phones
    ]
    assert len(delays_s) > 20
    assert max(delays_s) <= 0.3


@pytest.mark.parametrize(("count", "level"), [(0, 0), (399, 0.1), (400, 0), (480_000, 0), (480_000, 0.05)])
def test_nothing_is_heard_in_silence_or_hiss(count, level):
    assert phonoscope.transcribe(level * np.random.default_rng(0).standard_normal(count), 16000) == []


def test_a_recording_that_is_cut_off_ends_its_last_phone_inside_it():
    vowel = max(phonoscope.transcribe(SAMPLE), key=lambda phone: phone.end - phone.start)
    count = round((vowel.end - 0.02) * 16000)
    assert count / 16000 - 0.06 < phonoscope.transcribe(SPEECH[:count], 16000)[-1].end <= count / 16000


def test_memory_is_flat():
    stream = phonoscope.Stream(16000, columns="time", phones=True)
    stream.push(SPEECH)
    tracemalloc.start()
    count = sum(len(stream.push(SPEECH).phones) for _ in range(150))
    held_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count > 150 * 25
    assert held_bytes < 1_000_000


def test_a_model_without_phones_is_refused_for_a_file_and_helped_in_a_stream():
    with pytest.raises(BundleError, match="use a `live` bundle"):
        phonoscope.transcribe(SAMPLE, model="paper")
    stream = phonoscope.Stream(16000, "paper", "time", phones=True)
    assert stream.push(SPEECH).phones + stream.finish().phones == phonoscope.transcribe(SAMPLE)


def test_an_inventory_is_kept_to():
    phones = phonoscope.transcribe(SAMPLE, inventory="p t k a i u m n ʂ ɭ w")
    assert {"a", "i", "ʂ"} <= {phone.label for phone in phones} <= set("ptkaiumnʂɭw")
    with pytest.raises(SettingsError, match="phones=True"):
        phonoscope.Stream(16000, inventory="p a")


@pytest.mark.parametrize(
    "text",
    [
        "p t͡ʃ g a: ã",
        "p, t͡ʃ, g; a:,a\u0303,\r\n",
        "# Consonants\n/p/ /t͡ʃ/\t/g/ # not ɡ\n\n[a:] (ã) ˥ ˧˥ sil",
        "['p', 't͡ʃ', 'g', 'a:', \"ã\", 'p', 'ɡ', 'aː']",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_inventories_as_people_type_them(text, encoding, tmp_path):
    path, labels = tmp_path / "my phones.txt", ("p", "t͡ʃ", "g", "a:", "ã")
    path.write_text(text, encoding)
    assert read_inventory(text) == read_inventory(path) == read_inventory(str(path)) == labels
    assert read_inventory(labels) == labels


@pytest.mark.parametrize(
    ("inventory", "cause"),
    [
        ("p t kat", "'kat' is not one"),
        ("p a a~ i", "'a~' is not one"),
        ("p ? a", r"'\?' is not one"),
        ("", "has no phones"),
        ([], "has no phones"),
        ("phones.txt", "phones.txt: no such file"),
        (Path("phones"), "phones: no such file"),
        ([f"a{number}" for number in range(501)], "limit is 500"),
    ],
)
def test_a_bad_inventory_is_named(inventory, cause):
    with pytest.raises(LabelError, match=cause):
        phonoscope.transcribe(SAMPLE, inventory=inventory)


def heard(*spans):
    return [phonoscope.HeardPhone(label, start, end, 0.5) for label, start, end in spans]


def test_phrases_lie_between_pauses_and_praatio_reads_their_tiers(tmp_path):
    phones = heard(("t", 0.1, 0.2), ("a", 0.3, 0.4), ("m", 0.6, 0.7), ("u", 0.7, 0.8))
    write_textgrid(tmp_path / "a.TextGrid", transcription_tiers(phones), 1)
    grid = textgrid.openTextgrid(str(tmp_path / "a.TextGrid"), False)
    assert [tuple(each) for each in grid.getTier("phrases").entries] == [(0.1, 0.4, "t a"), (0.6, 0.8, "m u")]
    assert [each.label for each in grid.getTier("phones").entries] == list("tamu")


def test_speech_without_a_pause_still_comes_in_phrases():
    phones = heard(*(("a", index / 8, (index + 1) / 8) for index in range(800)))
    assert [len(phrase) for phrase in phrases(phones)] == [128] * 6 + [32]
