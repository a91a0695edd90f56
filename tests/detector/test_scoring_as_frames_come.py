import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from phonoscope.formats.textgrids import Interval
from phonoscope.frames import Frames
from phonoscope.phone_scores import measure_phones, score_as_they_come
from phonoscope.timing import frame_times

COLUMNS = ("time", "vowel", "nasal")
TABLE = np.column_stack([frame_times(100), np.random.default_rng(0).random((100, 2))])


@given(st.lists(st.tuples(st.floats(0, 1.1), st.floats(0, 0.3))), st.lists(st.integers(0, 100)))
def test_phones_scored_as_the_frames_come_equal_those_of_the_whole(spans, cuts):
    phones = [Interval(start, start + duration, "m") for start, duration in sorted(spans)]
    pieces = (Frames(COLUMNS, part, []) for part in np.split(TABLE, sorted(cuts)))
    scores = [*score_as_they_come(pieces, phones)]
    assert repr(scores) == repr(
        measure_phones(Frames(COLUMNS, TABLE, []), phones)
    )  # repr, since NaN is not NaN
