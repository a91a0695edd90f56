import numpy as np
import pytest

import phonoscope
from phonoscope.formats.audio import find_audio
from phonoscope.formats.textgrids import Interval, read_phones
from phonoscope.phone_scores import middle_frames
from phonoscope.timing import frame_times


def steady(**columns):
    table = np.column_stack([frame_times(20), *(np.broadcast_to(value, 20) for value in columns.values())])
    return phonoscope.Frames(("time", *columns), table, [])


def test_a_row_says_what_was_heard_instead():
    frames = steady(speech=1, stop=0.9, dental=0.98, retroflex=0.01, f1=[np.nan] * 10 + [300] * 10)
    wrong, right = phonoscope.score_phones(
        frames, [Interval(0.05, 0.15, label) for label in ("ʈ", "sil", "t̪")]
    )
    assert str(wrong) == "ʈ: sounded like t: curl your tongue's tip back"
    assert [(each.feature, each.heard) for each in wrong.differences] == [
        ("dental", True),
        ("retroflex", False),
    ]
    assert (wrong.heard, right.heard) == ("t", "t̪")
    assert wrong.score < 0.5 < right.score
    assert (right.differences, right.duration, right.f1) == ((), 0.1, 300)
    assert right.features["stop"] == pytest.approx(0.9)
    assert np.isnan(right.f0)


@pytest.mark.parametrize(
    ("phone", "note"),
    [
        (Interval(0, 0.1, "a"), "left out"),
        (Interval(0, 0.1, "what"), "label not understood"),
        (Interval(5, 6, "a"), "outside the recording"),
    ],
)
def test_a_phone_that_cant_be_judged_says_why(phone, note):
    assert phonoscope.score_phones(steady(speech=0, vowel=0), [phone])[0].note == note


def test_the_middle_half_or_the_nearest_frame():
    assert middle_frames(frame_times(20), 0.04, 0.12) == slice(5, 9)
    assert middle_frames(frame_times(20), 0.05, 0.051) == slice(4, 5)
    assert middle_frames(frame_times(0), 0, 1) == slice(0, 0)


def test_wrong_labels_on_real_speech_are_caught_and_right_ones_mostly_pass(data):
    swaps = {"m": "ŋ", "s": "f", "i": "e", "u": "i", "n": "l", "l": "n", "k": "p", "b": "m"}
    right, wrong = [], []
    for path in find_audio(data("voxangeles"))[::8]:
        frames, phones = phonoscope.detect(path), read_phones(path.with_suffix(".TextGrid"))
        swapped = [
            Interval(each.start, each.end, swaps[each.label]) for each in phones if each.label in swaps
        ]
        right += [bool(row.differences) for row in phonoscope.score_phones(frames, phones)]
        wrong += [bool(row.differences) for row in phonoscope.score_phones(frames, swapped)]
    assert np.mean(wrong) > 0.6
    assert np.mean(right) < 0.3


def test_voicing_that_spills_in_from_the_edges_is_still_missing():
    frames = steady(speech=1, voiced=[0.9] * 6 + [0.001] * 8 + [0.9] * 6)
    assert phonoscope.score_phones(frames, [Interval(0.06, 0.16, "b")])[0].heard == "p"
