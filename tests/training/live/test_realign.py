from collections import Counter

import numpy as np

from phonoscope.phonology import parse_phone
from phonoscope.training.data.targets import SILENCE, UNKNOWN
from phonoscope.training.data.utterances import Store, Utterance
from phonoscope.training.live.teacher.encodings import STEP_S
from phonoscope.training.live.teacher.head import SUMMARY_SIZE, TeacherTargets
from phonoscope.training.live.teacher.realign import realigned, trusted_kinds

CLASSES = ("", "a", "n", "ɳ")
A, N, RETROFLEX_N = range(UNKNOWN + 1, UNKNOWN + 4)
COUNTS = Counter({("ml", parse_phone(label)): 1 for label in CLASSES[1:]})
TIMES_S = STEP_S * (np.arange(50) + 0.5)


def said(nasal, bounds_s=(0, 0.2, 0.49, 0.5, 0.8, 1)):
    return Utterance("ml", "ml/one", 0, np.array(bounds_s), np.array([SILENCE, A, nasal, A, SILENCE]))


def realign(utterance):
    """The teacher hears a n a, with the nasal from 0.4 to 0.5 s."""
    heard = np.array([0, 1, 2, 1, 0])[np.searchsorted([0.2, 0.4, 0.5, 0.8], TIMES_S)]
    targets = TeacherTargets(np.float16(0.01 + 0.96 * np.eye(4, 4 + SUMMARY_SIZE)[heard]), TIMES_S)
    return realigned(Store(np.zeros(0), [utterance], COUNTS), targets, CLASSES).utterances[0].bounds_s


def test_a_squeezed_phone_gets_its_sound_back():
    np.testing.assert_allclose(realign(said(N)), [0, 0.2, 0.4, 0.5, 0.8, 1], atol=0.005)


def test_retroflex_and_dental_get_the_same_boundaries():
    np.testing.assert_array_equal(realign(said(RETROFLEX_N)), realign(said(N)))


def test_phones_with_no_room_stay_as_they_are():
    crowded = said(N, (0, 0.01, 0.02, 0.03, 0.04, 0.05))
    np.testing.assert_array_equal(realign(crowded), crowded.bounds_s)


def test_the_neighbours_of_a_squeezed_phone_teach_nothing():
    times_s = np.array([0.1, 0.3, 0.45, 0.485, 0.52, 0.6])
    assert trusted_kinds(said(N), times_s).tolist() == [SILENCE, A, UNKNOWN, N, UNKNOWN, A]
