import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_logits import CLASSES, SHARES, logits_of

from phonoscope.manifest import DecoderSettings
from phonoscope.transcription.decoder import Decoder
from phonoscope.transcription.scribe import Scribe

SETTINGS = DecoderSettings()
PAUSE = ("", 20)


def decoded(logits, inventory=None, cuts=(), delay_frames=18):
    """Each phone, with the number of frames that had been read when it came."""
    decoder = Decoder(CLASSES, SHARES, delay_frames, SETTINGS, inventory and tuple(inventory.split()))
    scribe, phones, read = Scribe(decoder.alphabet, SETTINGS), [], 0
    for part, last in [*((part, False) for part in np.split(logits, cuts)), (logits[:0], True)]:
        read += len(part)
        phones += [(phone, read) for phone in scribe.write(decoder.read(part, 0, len(CLASSES), last))]
    return phones


def written(*sounds, inventory=None):
    logits = logits_of(PAUSE, *((sound, 10) for sound in sounds), PAUSE)
    return " ".join(phone.label for phone, _ in decoded(logits, inventory))


@pytest.mark.parametrize("frames", [5, 12, 80])
def test_labels_and_times_at_any_tempo(frames):
    phones = [phone for phone, _ in decoded(logits_of(PAUSE, *((name, frames) for name in "kanis"), PAUSE))]
    edges_s = 0.2075 + 0.01 * frames * np.arange(6)  # Between the centres of two frames.
    assert [phone.label for phone in phones] == list("kanis")
    assert [phone.start for phone in phones] == pytest.approx(edges_s[:-1])
    assert [phone.end for phone in phones] == pytest.approx(edges_s[1:])


def test_a_slow_vowel_that_drifts_is_one_phone_named_by_all_of_it():
    logits = logits_of(PAUSE, ({"i": 0.7, "e": 0.3}, 30), ({"i": 0.25, "e": 0.75}, 90), PAUSE)
    logits[25:130, -1] = -4
    assert [phone.label for phone, _ in decoded(logits)] == ["e"]


def test_the_classes_of_a_letter_pool_and_a_mark_must_be_likelier_than_not():
    assert written({"t": 0.4, "k": 0.35, "kʰ": 0.25}) == "k"
    assert written({"t": 0.4, "k": 0.25, "kʰ": 0.35}) == "kʰ"
    assert written({"a": 0.3, "aː": 0.4, "ã": 0.3}) == "a"
    assert written({"a": 0.2, "aː": 0.6, "ã": 0.2}) == "aː"


@pytest.mark.parametrize(
    ("sounds", "inventory", "expected"),
    [
        (["ʈ", "ɪ", "nː"], "t k i a n m", "t i n"),
        (["ʈ", "a", "t"], "ʈ t̪ a", "ʈ a t̪"),
        (["b", "a", "k", "u", "l"], "ɓ ɑ qʼ ɯ ɭ m s", "ɓ ɑ qʼ ɯ ɭ"),
        (["kʰ", "aː", "k", "a"], "kʰ k a: a", "kʰ a: k a"),
        ([{"k": 0.4, "t": 0.3, "ʈ": 0.3}], "t k", "t"),
        (["s", "i", "t"], "S IY1 T AA1", "S IY1 T"),
        (["t", "a", "ɪ", "t", "a", "t", "a", "j"], "t a i j ai", "t ai t a t ai"),
        (["t", "a", "u", "t", "e", "t", "e", "i"], "t aɪ aʊ eɪ i u", "t aʊ t eɪ t eɪ"),
        (["m", "b", "a", "m", "a", "b", "a", "m", "t"], "m b mb t a", "mb a m a b a m t"),
        (["m", "b", "a", "b", "a"], "ᵐb b m á a", "ᵐb a b a"),
    ],
)
def test_an_inventory_gives_its_own_labels(sounds, inventory, expected):
    assert written(*sounds, inventory=inventory) == expected


def test_confidence_follows_the_probability():
    logits = logits_of(("a", 10), ({"t": 0.6, "k": 0.4}, 10), ({"i": 0.4, "e": 0.3, "u": 0.3}, 10))
    sure, likely, doubtful = (phone.confidence for phone, _ in decoded(logits))
    assert 1 > sure > likely > doubtful > 0


@pytest.mark.parametrize("delay_frames", [5, 18])
def test_a_phone_comes_within_the_latency(delay_frames):
    logits = logits_of(*((name, 9) for name in "kanis"), PAUSE)
    phones = decoded(logits, cuts=range(len(logits)), delay_frames=delay_frames)
    assert len(phones) == 5
    for phone, read in phones:
        audio_s = (read - 1 + delay_frames) * 0.01 + 0.025
        assert audio_s - phone.end + 0.04 < 0.3


def test_a_long_run_that_is_barely_speech_is_left_out_until_speech_comes():
    tune = [({"": 0.05, name: 0.95}, 20) for name in "uni" * 50]
    speech = [(name, 10) for name in "kanis"]
    phones = [phone for phone, _ in decoded(logits_of(*tune, ("", 200), *speech))]
    assert [phone.label for phone in phones if phone.start > 1] == list("kanis")


@given(
    st.integers(0, 10**6),
    st.lists(st.integers(0, 400), max_size=30),
    st.sampled_from([None, "t a i ai m b mb"]),
)
def test_any_logits_in_any_chunks_give_the_same_orderly_phones(seed, cuts, inventory):
    rng = np.random.default_rng(seed)
    logits = rng.normal(0, 6, (50, len(CLASSES) + 1)).repeat(rng.integers(1, 12, 50), 0).astype(np.float32)
    phones = [phone for phone, _ in decoded(logits, inventory)]
    assert phones == [phone for phone, _ in decoded(logits, inventory, sorted(cuts))]
    edges = [time for phone in phones for time in (phone.start, phone.end)]
    assert len(phones) > 5
    assert edges == sorted(edges)
    assert all(phone.start < phone.end and 0 <= phone.confidence <= 1 for phone in phones)
