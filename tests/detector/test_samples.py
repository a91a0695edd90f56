import numpy as np
import pytest
from audio_files import sweep
from hypothesis import given
from hypothesis import strategies as st

from phonoscope.errors import AudioError
from phonoscope.front_end.samples import Mixer

SOUND = sweep(16000)
HISS = np.random.default_rng(0).normal(0, 0.001, 16000).astype(np.float32)


def error_but_for_polarity(mixed, sound=SOUND):
    return min(np.linalg.norm(mixed - sign * sound) for sign in (1, -1)) / np.linalg.norm(sound)


@pytest.mark.parametrize(
    "samples",
    [
        np.array([0, 16384, -32768], np.int16),
        np.array([0, 16384, -32768], ">i2"),
        np.array([0, 2**30, -(2**31)], np.int32),
        np.array([128, 192, 0], np.uint8),
        np.array([0, 64, -128], np.int8),
        np.array([0, 0.5, -1], np.float16),
        np.array([0, 0.5, -1], np.float64),
        np.array([0, 9, 0.5, 9, -1], np.float32)[::2],
        np.frombuffer(np.array([0, 0.5, -1], np.float32).tobytes(), np.float32),
        [0, 0.5, -1],
        [[0.0], [0.5], [-1.0]],
    ],
)
def test_samples_are_scaled_by_type_and_left_unchanged(samples):
    before = np.array(samples)
    mono = Mixer().mono(samples)
    assert mono.tolist() == [0, 0.5, -1]
    assert mono.dtype == np.float32 and mono.flags.c_contiguous
    assert np.array_equal(samples, before)


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (np.array([0, np.nan], np.float32), "NaN"),
        (np.array([[0, np.inf]] * 9), "infinity"),
        (np.array([0, 1e300]), "within ±1"),
        (np.array([0, 12000], np.float32), "reach 12000"),
        ([0, 12000], "full scale"),
        (b"\0\0", "not this bytes"),
        (None, "not this NoneType"),
        (np.zeros(9, complex), "complex"),
        (np.zeros((2, 2, 2)), "dimensions"),
        (np.zeros((100, 100)), "can't tell channels from samples"),
        (np.zeros((2, 6)), "can't tell channels from samples"),
        ([[0.0, 0.0], [0.0]], "differ in length"),
    ],
)
def test_unusable_samples_get_a_clear_error(samples, cause):
    with pytest.raises(AudioError, match=cause):
        Mixer().mono(samples)


@pytest.mark.parametrize("channels_first", [False, True])
@pytest.mark.parametrize(
    "channels",
    [
        (SOUND, SOUND),
        (SOUND, -SOUND),
        (SOUND + HISS, -SOUND + HISS[::-1]),
        (SOUND, 0 * SOUND),
        (0 * SOUND, SOUND),
        (HISS, SOUND),
        (HISS, SOUND, HISS[::-1], -SOUND, SOUND, 0 * SOUND),
    ],
    ids=["same", "opposite", "noisy-opposite", "left", "right", "hiss", "six"],
)
def test_speech_keeps_its_level_wherever_it_is(channels, channels_first):
    assert error_but_for_polarity(Mixer().mono(np.stack(channels, axis=0 if channels_first else 1))) < 0.02


def test_an_offset_in_a_dead_channel_does_not_drown_speech():
    sound = np.concatenate([0 * SOUND, SOUND / 10])
    mixed = Mixer().mono(np.stack([np.full_like(sound, 0.2), sound], 1))
    assert error_but_for_polarity(mixed[20000:], sound[20000:]) < 0.02


def test_two_speakers_taking_turns_are_both_heard():
    turns = np.stack([np.concatenate([SOUND, 0 * SOUND]), np.concatenate([0 * SOUND, SOUND])], 1)
    mixed = Mixer().mono(turns)
    assert error_but_for_polarity(mixed[:16000]) < 0.02
    assert error_but_for_polarity(mixed[16000:]) < 0.1


@given(st.lists(st.integers(0, 3000), max_size=12), st.integers(2, 6))
def test_the_mix_does_not_depend_on_the_cuts(cuts, count):
    samples = np.stack([np.roll(SOUND * (-1) ** index + HISS, 3 * index) for index in range(count)], 1)[:3000]
    mixer = Mixer(channel_count=count)
    pieces = [mixer.mono(piece) for piece in np.split(samples, sorted(cuts))]
    assert np.array_equal(np.concatenate(pieces), Mixer().mono(samples))


def test_the_layout_of_the_first_piece_holds_for_short_ones():
    mixer = Mixer(channel=2)
    mixer.mono(np.zeros((2, 100)))
    assert mixer.mono([[0.0, 0.0], [0.25, 0.5]]).tolist() == [0.25, 0.5]
    with pytest.raises(AudioError, match="2 channel"):
        mixer.mono(np.zeros((3, 100)))


def test_channels_count_from_one():
    assert np.array_equal(Mixer(channel=1).mono(np.stack([HISS, SOUND], 1)), HISS)
    with pytest.raises(AudioError, match="counted from 1"):
        Mixer(channel=0)
    with pytest.raises(AudioError, match="no channel 2: the audio has 1"):
        Mixer(channel=2).mono(SOUND)
