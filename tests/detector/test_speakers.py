import numpy as np
import pytest
import soundfile
from praatio import textgrid

import phonoscope
from phonoscope.errors import LabelError
from phonoscope.formats.audio import read_speech
from phonoscope.formats.textgrids import Interval, read_phones, write_textgrid
from phonoscope.models import SAMPLE
from phonoscope.speakers import own_channels, read_speakers

NOISE = np.random.default_rng(0).normal(0, 0.05, (48000, 4))
TURNS = [[Interval(0.2, 1.7, "a")], [Interval(1.2, 2.8, "i")]]


@pytest.fixture
def read(tmp_path):
    """Speakers of three seconds of sound, from tiers given as a name and labels of a second each."""
    soundfile.write(tmp_path / "a.wav", NOISE[:, 0], 16000)

    def read(*tiers, tier=None):
        named = {
            f"{name}#{index}#": [Interval(at, at + 1, label) for at, label in enumerate(labels)]
            for index, (name, labels) in enumerate(tiers)
        }
        write_textgrid(tmp_path / "a.TextGrid", named, 3)
        text = (tmp_path / "a.TextGrid").read_text("utf-8")
        (tmp_path / "a.TextGrid").write_text("".join(text.split("#")[::2]), "utf-8")
        speakers = read_speakers(tmp_path / "a.wav", tmp_path / "a.TextGrid", tier)
        return [(phone.speaker, phone.word, phone.label) for each in speakers for phone in each.phones]

    return read


@pytest.mark.parametrize(
    "form", ["{0} - {1}s", "{0} - {1}", "{1}s@{0}", "{0}_{1}s", "{1} ({0})", "{1}s - {0}"]
)
def test_each_speaker_has_their_own_phones_and_words(read, form):
    tiers = [("Ann", "word", "x"), ("Ann", "phone", "as"), ("B-2", "phone", "i"), ("B-2", "word", "y")]
    found = read(*((form.format(name, kind), labels) for name, kind, labels in tiers))
    assert found == [("Ann", "x", "a"), ("Ann", "", "s"), ("B-2", "y", "i")]


def test_other_tiers_are_not_taken_for_speakers(read):
    assert read(("ORT-MAU", "x"), ("KAN-MAU", "y"), ("MAU", "S")) == [("", "x", "ʃ")]
    assert read(("phones_old", "i"), ("phones", "a"), ("phonemes", "e")) == [("", "", "a")]


def test_tiers_of_one_name_need_choosing_only_if_they_differ(read):
    assert read(("phones", ""), ("phones", "a"), ("phones", "a")) == [("", "", "a")]
    tiers = ("words", "x"), ("phones", "a"), ("words", "y"), ("Phones", "ɑ")
    with pytest.raises(LabelError, match=r"'phones' \(2\), 'Phones' \(4\) differ.*--tier"):
        read(*tiers)
    assert read(*tiers, tier="4") == read(*tiers, tier="Phones") == [("", "y", "ɑ")]


def test_any_tier_can_be_chosen(read):
    tiers = ("A - phons", "a"), ("B - phons", "i")
    assert read(*tiers, tier="phons") == [("A", "", "a"), ("B", "", "i")]
    assert read(*tiers, tier="b - PHONS") == [("B", "", "i")]
    with pytest.raises(LabelError, match="no interval tier '3'"):
        read(*tiers, tier="3")


def test_an_excerpt_is_shifted_and_another_recordings_grid_refused(tmp_path):
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.IntervalTier("phones", [(60.5, 61, "a")], 60, 63))
    grid.save(str(tmp_path / "a.TextGrid"), "long_textgrid", includeBlankSpaces=True)
    soundfile.write(tmp_path / "a.wav", NOISE[:, 0], 16000)
    (phone,) = read_speakers(tmp_path / "a.wav", tmp_path / "a.TextGrid")[0].phones
    assert (phone.start, phone.end) == (0.5, 1)
    assert read_phones(tmp_path / "a.TextGrid", duration_s=3) == [Interval(0.5, 1, "a")]
    soundfile.write(tmp_path / "a.wav", NOISE[:, 0], 8000)
    with pytest.raises(LabelError, match=r"from 60\.00 to 63\.00 s.*lasts 6\.00 s"):
        read_speakers(tmp_path / "a.wav", tmp_path / "a.TextGrid")


@pytest.mark.parametrize(
    ("gains", "channels"),
    [
        ([[1, 0], [0, 1]], [1, 2]),
        ([[0.3, 1], [1, 0.3]], [2, 1]),
        ([[3, 0.03], [0.5, 0.2]], [1, 2]),  # so much gain on the first that both are loudest there
        ([[0, 0, 1, 0.1], [0, 0.1, 0, 1]], [3, 4]),
        ([[1, 1], [0.2, 0.2]], [None, None]),
        ([[1, 0], [0.2, 0]], [1, None]),
    ],
)
def test_a_speakers_channel_is_where_they_stand_out(tmp_path, gains, channels):
    times = np.arange(48000) / 16000
    talks = np.stack([(turn.start < times) & (times < turn.end) for (turn,) in TURNS], 1)
    hiss = 0.003 * NOISE[::-1, : len(gains[0])]
    soundfile.write(tmp_path / "a.wav", (NOISE[:, :2] * talks) @ gains + hiss, 16000)
    assert own_channels(tmp_path / "a.wav", TURNS) == channels


def test_speakers_who_are_never_alone_are_told_apart_by_their_sounds(tmp_path):
    speech = read_speech(SAMPLE)
    vowel = 160 * int(np.convolve(phonoscope.detect(SAMPLE)["vowel"], np.ones(10), "valid").argmax())
    hiss = np.diff(NOISE[:1603, 0], 3) / 4
    soundfile.write(tmp_path / "a.wav", np.stack([hiss, speech[vowel : vowel + 1600]], 1), 16000)
    assert own_channels(tmp_path / "a.wav", [[Interval(0, 0.1, label)] for label in "as"]) == [2, 1]
