import numpy as np
import parselmouth
from steady_vowels import VOWELS, vowel

from phonoscope.timing import SAMPLE_RATE
from phonoscope.training.voice.__main__ import train_voice
from phonoscope.training.voice.examples import make_examples
from phonoscope.training.voice.talker import STEP_SAMPLES, babble
from phonoscope.voice import tracker


def test_praat_finds_the_labels_in_the_babble():
    ratios = []
    for seed in range(25):
        utterance = babble(np.random.default_rng(seed))
        sound = parselmouth.Sound(utterance.samples, SAMPLE_RATE)
        pitch, formant = sound.to_pitch(pitch_floor=60), sound.to_formant_burg()
        for step in np.flatnonzero(utterance.voicing == 1)[::10]:
            at = step * STEP_SAMPLES / SAMPLE_RATE
            measured = [pitch.get_value_at_time(at), *(formant.get_value_at_time(n, at) for n in (1, 2, 3))]
            ratios.append(measured / utterance.truth[step])
    assert (np.nanmedian(np.abs(np.array(ratios) - 1), axis=0) < [0.01, 0.1, 0.05, 0.05]).all()


def test_examples_follow_from_their_seeds():
    first, again, other = make_examples([1, 2]), make_examples([1, 2]), make_examples([3, 4])
    assert first.envelopes.tobytes() == again.envelopes.tobytes() != other.envelopes.tobytes()
    assert first.cues.tobytes() == again.cues.tobytes()


def test_a_short_training_run_gives_a_tracker_that_works(tmp_path, monkeypatch):
    train_voice(tmp_path / "voice.npz", utterances=400, steps=400)
    with np.load(tmp_path / "voice.npz") as weights:
        tables = tracker.make_tables(**weights)
    assert tables.dtype == tracker._tables().dtype
    monkeypatch.setattr(tracker, "_tables", lambda: tables)
    for formants in VOWELS["e"], VOWELS["a"]:
        measured = np.median(tracker.measure_voice(vowel(120, formants)), axis=0)
        np.testing.assert_allclose(measured, [120, *formants], rtol=0.1)
