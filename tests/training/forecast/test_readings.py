import numpy as np
import pytest
import soundfile

import phonoscope
from phonoscope.columns import FORECASTS
from phonoscope.formats.audio import read_speech
from phonoscope.formats.textgrids import Interval, write_textgrid
from phonoscope.frames import Forecast, Frames
from phonoscope.models import SAMPLE
from phonoscope.timing import frame_times
from phonoscope.training.corpora.corpus import Recording
from phonoscope.training.forecast.readings import Readings, judge_events, rows_before
from phonoscope.training.forecast.scores import score_events
from phonoscope.training.formants.vowels import read_phone_table


def test_the_frame_read_is_centred_by_the_deadline():
    frames = Frames(("time",), frame_times(50)[:, None], [])
    read = rows_before(frames, np.array([0.01, 0.013, 0.16, 0.163, 0.172]))
    np.testing.assert_allclose(read[:, 0] + 0.0125, [np.nan, 0.025, 0.165, 0.175, 0.175])


def test_what_is_read_does_not_move_when_the_audio_stops_at_the_deadline():
    samples = read_speech(SAMPLE)
    whole = phonoscope.detect(samples, 16_000, columns=FORECASTS)
    deadlines_s = whole["time"][np.isfinite(whole["next_dental"])][:80:8] + 0.0125
    assert len(deadlines_s) >= 3
    for deadline_s in deadlines_s[:, None]:
        cut = phonoscope.detect(samples[: round(deadline_s[0] * 16_000)], 16_000, columns=FORECASTS)
        np.testing.assert_allclose(
            rows_before(cut, deadline_s - 0.012), rows_before(whole, deadline_s - 0.012), atol=1e-4
        )


def test_events_are_judged_and_scored(tmp_path):
    labels = ["a", "ʈ", "a", "k", "a", "i", "", "a", "h", "a", "p", "a", "t", "spn"]
    phones = [Interval(index / 10, (index + 1) / 10, label) for index, label in enumerate(labels) if label]
    write_textgrid(tmp_path / "a.TextGrid", {"phones": phones}, 1.4)
    soundfile.write(tmp_path / "a.wav", np.zeros(22_400), 16_000)
    table = read_phone_table([Recording(tmp_path / "a.wav", tmp_path / "a.TextGrid", "kn", "s", "", "a", "")])
    expected = [
        (0.0275, "dental", "wrong place"),
        (0.0675, "retroflex", "right"),
        (0.1125, "retroflex", "late"),
        (0.1525, "velar", "outside a vowel"),
        (0.2475, "labial", "wrong place"),
        (0.4525, "dental", "before a pause or vowel"),
        (0.5525, "dental", "before a pause or vowel"),
        (0.6525, "dental", "outside a vowel"),
        (0.7525, "dental", "unscored"),
        (0.9925, "labial", "right"),  # Its frame ends inside the consonant, so it covers nothing.
        (1.3525, "dental", "unscored"),
    ]
    events = judge_events([Forecast(time, place, 1, "stop", 1) for time, place, _ in expected], table)
    assert events["verdict"].tolist() == [verdict for *_, verdict in expected]
    score = score_events(Readings(table, {}, events, 0))
    assert score == pytest.approx((2 / 9, 2 / 4, 1, 1, 1, 50))
