import numpy as np
import parselmouth
import pytest
from hypothesis import given
from hypothesis import strategies as st
from steady_vowels import RATE, VOWELS, vowel

from phonoscope.formats.audio import read_speech
from phonoscope.formats.tables import read_table
from phonoscope.formats.textgrids import read_phones
from phonoscope.phonology import is_unknown_word, parse_phone
from phonoscope.timing import (
    FRAME_SAMPLES,
    HOP_SAMPLES,
    MARGIN_SAMPLES,
    frame_count,
    frame_times,
    nearest_frame,
)
from phonoscope.voice.tracker import VoiceTracker, measure_voice

INSIDE = slice(6, -6)


def errors(measured, reference):
    """Relative, and infinite where the measurement is empty."""
    return np.nan_to_num(np.abs(measured / reference - 1), nan=np.inf)


def hiss(seconds, level, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * RATE)).astype(np.float32)


def same_share(first, second, tolerance=0.02):
    """Of the values that either has."""
    return np.mean(errors(first, second)[np.isfinite(first) | np.isfinite(second)] < tolerance)


def praat(samples):
    """[frames, 4], with the formant ceiling that Praat's manual gives for the speaker."""
    sound, times = parselmouth.Sound(samples, RATE), frame_times(frame_count(len(samples)))
    pitch = sound.to_pitch(0.01, pitch_floor=60)
    f0 = np.array([pitch.get_value_at_time(at) for at in times])
    formant = sound.to_formant_burg(0.01, maximum_formant=5000 if np.nanmedian(f0) < 165 else 5500)
    return np.c_[f0, [[formant.get_value_at_time(number, at) for number in (1, 2, 3)] for at in times]]


@pytest.fixture(scope="module")
def phrase():
    pause = np.zeros(RATE // 5, np.float32)
    words = [
        vowel(f0, VOWELS[name], seconds=0.3) for f0, name in [(120, "a"), (105, "i"), (140, "o"), (95, "r")]
    ]
    samples = np.concatenate([part for word in words for part in (pause, word)] + [pause])
    return samples + hiss(len(samples) / RATE, 5e-4)


@pytest.fixture(scope="module")
def recordings(data):
    """Samples, Praat's measurements and phones of some English and Kannada running speech."""
    paths = (
        sorted(data("speech").glob("en/*/*.opus"))[::30] + sorted(data("speech").glob("kn/*/*.opus"))[::100]
    )
    clips = [read_speech(path)[: 6 * RATE] for path in paths]
    phones = [read_phones(path.with_suffix(".TextGrid")) for path in paths]
    return [
        (
            clip,
            praat(clip),
            [p for p in labels if p.end < len(clip) / RATE - 0.03 and not is_unknown_word(p.label)],
        )
        for clip, labels in zip(clips, phones, strict=True)
    ]


def at_phones(recordings, wanted):
    """Ours and Praat's, in the middle of each phone that is wanted."""
    pairs = []
    for samples, reference, phones in recordings:
        frames = [nearest_frame((p.start + p.end) / 2) for p in phones if wanted(parse_phone(p.label))]
        pairs.append((measure_voice(samples)[frames], reference[frames]))
    return map(np.concatenate, zip(*pairs, strict=True))


@pytest.mark.parametrize("f0", [65, 80, 110, 160, 230, 330, 470, 600, 750])
def test_f0_of_every_vowel(f0):
    for formants in VOWELS.values():
        assert errors(measure_voice(vowel(f0, formants))[INSIDE, 0], f0).max() < 0.01


@pytest.mark.parametrize("f0", [850, 920, 1000, 1100, 1200])
@pytest.mark.parametrize("noise", [0, 0.01])
def test_a_high_voice_has_its_true_pitch_or_none(f0, noise):
    sung = [vowel(f0, np.array(formants) * 1.2, 1.2) + hiss(0.4, noise) for formants in VOWELS.values()]
    measured = np.concatenate([measure_voice(samples)[INSIDE, 0] for samples in sung])
    assert np.isfinite(measured).mean() > 0.8
    assert errors(measured[np.isfinite(measured)], f0).max() < 0.015


def test_a_second_harmonic_on_the_first_formant_is_not_the_pitch():
    for f0 in 400, 450, 500, 550:
        samples = vowel(f0, (2 * f0, 1700, 3300), 1.3) + hiss(0.4, 0.02)
        assert errors(measure_voice(samples)[INSIDE, 0], f0).max() < 0.01


def test_a_voice_as_deep_as_mains_hum_is_known_by_its_onset():
    for formants in VOWELS.values():
        assert errors(measure_voice(np.r_[hiss(0.2, 1e-3), vowel(60, formants)])[26:-6, 0], 60).max() < 0.01


@pytest.mark.parametrize(("f0", "scale"), [(85, 0.95), (120, 1), (200, 1.17), (240, 1.2), (280, 1.35)])
@pytest.mark.parametrize("name", VOWELS)
def test_formants_of_men_women_and_children(f0, scale, name):
    formants = np.array(VOWELS[name]) * scale
    measured = measure_voice(vowel(f0, formants, scale))[INSIDE, 1:]
    # Between harmonics nothing marks F1's place.
    assert np.abs(measured[:, 0] - formants[0]).max() < 15 + 0.25 * f0
    assert errors(measured[:, 1:], formants[1:]).max() < 0.06


def test_a_gliding_f0_is_on_time():
    f0 = np.geomspace(100, 300, RATE // 2)
    measured = measure_voice(vowel(f0, VOWELS["e"], seconds=0.5))[:, 0]
    truth = f0[(frame_times(len(measured)) * RATE).astype(int)]
    assert errors(measured, truth)[INSIDE].max() < 0.01  # a frame's delay would be 2.2%


@pytest.mark.parametrize(("f0", "scale"), [(110, 1), (210, 1.17)])
def test_f3_is_followed_down_into_a_retroflex(f0, scale):
    def f3(times):
        return scale * np.interp(times, [0.15, 0.23], [2550, 1750])

    samples = vowel(f0, (600 * scale, 1400 * scale, f3(np.arange(0.4 * RATE) / RATE)), scale)
    measured = measure_voice(samples)[:, 3]
    assert errors(measured, f3(frame_times(len(measured))))[INSIDE].max() < 0.05


def test_voicing_starts_and_stops_with_the_voice(phrase):
    measured = measure_voice(phrase)
    edges = frame_times(len(measured))[np.flatnonzero(np.diff(np.isfinite(measured[:, 0])))] + 0.005
    assert edges == pytest.approx([0.2, 0.5, 0.7, 1.0, 1.2, 1.5, 1.7, 2.0], abs=0.021)
    assert (np.isnan(measured) == np.isnan(measured[:, :1])).all()


@given(sizes=st.lists(st.integers(0, 40), min_size=1).filter(any))
def test_any_division_into_calls_gives_the_same_bits(phrase, sizes):
    whole, padded = measure_voice(phrase), np.pad(phrase, MARGIN_SAMPLES)
    tracker, out = VoiceTracker(), np.zeros_like(whole)
    ends = np.minimum(np.cumsum(np.resize(sizes, len(whole) * len(sizes))), len(whole))
    for start, end in zip([0, *ends], ends[: np.argmax(ends) + 1], strict=False):
        # Only what the frames may read, and beyond it values that would show.
        piece = padded[start * HOP_SAMPLES : (end - 1) * HOP_SAMPLES + FRAME_SAMPLES + 2 * MARGIN_SAMPLES]
        tracker.track(np.pad(piece, 201, constant_values=np.nan), 201 + MARGIN_SAMPLES, out[start:end])
    assert out.tobytes() == whole.tobytes()


@pytest.mark.parametrize(("first_start", "shape"), [(479, (1, 4)), (480, (2, 4)), (480, (1, 3))])
def test_reading_or_writing_out_of_bounds_is_refused(first_start, shape):
    samples = np.zeros(FRAME_SAMPLES + 2 * MARGIN_SAMPLES, np.float32)
    with pytest.raises(ValueError, match="margins"):
        VoiceTracker().track(samples, first_start, np.empty(shape, np.float32))


@pytest.mark.parametrize(("length", "frames"), [(0, 0), (399, 0), (400, 1), (16_000, 98)])
def test_silence_of_any_length_is_empty(length, frames):
    np.testing.assert_array_equal(measure_voice(np.zeros(length)), np.full((frames, 4), np.nan))


def mains(hz, length):
    return sum(np.sin(2 * np.pi * hz * k * np.arange(length) / RATE) / k**2 for k in (1, 2, 3))


def test_hiss_rumble_hum_and_offset_are_empty():
    for sound in (
        hiss(10, 0.1),
        np.cumsum(hiss(10, 0.001)),
        np.full(RATE, 0.3),
        *(0.1 * mains(hz, 5 * RATE) for hz in (50, 60)),
    ):
        assert np.isfinite(measure_voice(sound + hiss(len(sound) / RATE, 1e-4, seed=1))).mean() < 0.005


def test_recorded_noises_are_nearly_empty(data):
    shares = [np.isfinite(measure_voice(read_speech(path))).mean() for path in data("noise").glob("*.flac")]
    assert max(shares) < 0.04 and np.mean(shares) < 0.01


def test_a_fade_in_does_not_make_noise_a_voice(data):
    pieces = np.concatenate([read_speech(path)[: 7 * RATE] for path in data("noise").glob("*.flac")]).reshape(
        -1, RATE
    )
    fade = np.r_[np.geomspace(1e-4, 1, 1000), np.ones(RATE - 1000)]
    assert np.mean([np.isfinite(measure_voice(piece * fade)).mean() for piece in pieces]) < 0.02


@pytest.mark.parametrize(
    ("spoil", "share"),
    [
        (lambda x: x * 0.01, 0.999),
        (lambda x: x * 32768, 0.999),
        (lambda x: x + 0.2, 0.97),
        (lambda x: x + 0.2 * x.std() * mains(50, len(x)), 0.85),
        (lambda x: np.clip(x, -0.6 * abs(x).max(), 0.6 * abs(x).max()), 0.9),
    ],
    ids=["quiet", "unscaled", "offset", "hum", "clipped"],
)
def test_level_offset_hum_and_clipping_change_little(recordings, spoil, share):
    pairs = [(measure_voice(spoil(samples)), measure_voice(samples)) for samples, _, _ in recordings]
    assert same_share(*map(np.concatenate, zip(*pairs, strict=True))) > share


def test_nothing_drifts_and_a_held_vowel_stays_voiced():
    measured = measure_voice(np.tile(vowel(100, VOWELS["a"], seconds=1), 120))
    np.testing.assert_allclose(measured[-110:-10], measured[90:190], rtol=1e-3, equal_nan=False)


@pytest.mark.parametrize("accident", [np.nan, np.inf, 1e30, 30.0])
def test_the_tracker_recovers_from_a_wild_sample(phrase, accident):
    samples = np.tile(phrase, 3)
    clean = measure_voice(samples)
    samples[5000] = accident
    assert same_share(measure_voice(samples)[220:], clean[220:]) > 0.98


def test_a_quiet_child_is_followed_after_a_loud_man(phrase):
    formants = np.array(VOWELS["e"]) * 1.35
    child = np.r_[np.zeros(RATE // 2), 0.03 * vowel(280, formants, 1.35)]
    assert errors(measure_voice(np.r_[phrase, child])[-30:-6], [280, *formants]).max() < 0.1


def test_f0_agrees_with_praat_on_running_speech(recordings):
    ours, reference = at_phones(recordings, lambda phone: phone.is_vowel)
    assert np.isfinite(ours[np.isfinite(reference[:, 0]), 0]).mean() > 0.95
    error = errors(ours, reference)[np.isfinite(ours * reference)[:, 0], 0]
    assert np.median(error) < 0.005 and np.mean(error > 0.2) < 0.025


def test_formants_agree_with_praat_on_running_speech(recordings):
    ours, reference = at_phones(recordings, lambda phone: phone.is_vowel)
    error = errors(ours, reference)[np.isfinite(ours * reference).all(axis=1), 1:]
    assert (np.median(error, axis=0) < 0.025).all() and (np.mean(error < 0.1, axis=0) > 0.8).all()


def test_english_r_has_a_low_f3(recordings):
    r, _ = at_phones(recordings, lambda phone: phone.base == "ɹ")
    vowels, _ = at_phones(recordings, lambda phone: phone.is_vowel)
    assert len(r) > 20 and np.nanmedian(r[:, 3]) < 0.8 * np.nanmedian(vowels[:, 3])


def test_formants_are_in_order(recordings):
    measured = np.concatenate([measure_voice(samples) for samples, _, _ in recordings])
    assert (np.diff(measured[np.isfinite(measured[:, 0]), 1:]) >= 0).all()


@pytest.mark.parametrize("condition", ["telephone", "traffic"])
def test_spoilt_speech_stays_useful(recordings, data, condition):
    noise = read_speech(data("noise") / "city.flac")

    def spoil(samples):
        if condition == "traffic":
            return samples + noise[: len(samples)] * samples.std() / noise.std() / 10**0.5
        hz = np.fft.rfftfreq(len(samples), 1 / RATE)
        return np.fft.irfft(
            np.fft.rfft(samples) * np.interp(hz, [200, 300, 3400, 3700], [0, 1, 1, 0]), len(samples)
        )

    clean, _ = at_phones(recordings, lambda phone: phone.is_vowel)
    spoilt, _ = at_phones([(spoil(x), *rest) for x, *rest in recordings], lambda phone: phone.is_vowel)
    assert (np.mean(errors(spoilt, clean)[np.isfinite(clean[:, 0])] < 0.1, axis=0) > 0.7).all()


def test_hillenbrand_has_under_half_of_praats_errors(data):
    ours, theirs, references = [], [], []
    for row in [row for row in read_table(data("hillenbrand") / "formants.tsv") if int(row["file"][1:3]) % 2][
        ::2
    ]:
        samples = read_speech(data("hillenbrand") / row["file"])
        middle_s = (float(row["start_ms"]) + float(row["end_ms"])) / 2000
        formant = parselmouth.Sound(samples, RATE).to_formant_burg()
        ours.extend(measure_voice(samples)[nearest_frame(middle_s), 1:])
        theirs.extend(formant.get_value_at_time(number, middle_s) for number in (1, 2, 3))
        references.extend(float(row[f"f{number}_50"]) for number in (1, 2, 3))
    known = np.array(references) > 0
    off = np.mean(errors(np.array([ours, theirs])[:, known], np.array(references)[known]) > 0.1, axis=1)
    assert off[0] < off[1] / 2
