import numpy as np
import pytest

from phonoscope.cli.display.live_display import Dashboard
from phonoscope.feature_guide import load_guide
from phonoscope.frames import Forecast, Frames, HeardPhone

COLUMNS = ("time", *load_guide(), "[red]mine", "intensity", "f0", "f1", "next_labial")


def frames(first, count, forecasts=(), **values):
    table = np.zeros((count, len(COLUMNS)))
    table[:, 0] = np.arange(first, first + count) / 100
    for name, value in values.items():
        table[:, COLUMNS.index(name)] = value
    return Frames(COLUMNS, table, list(forecasts))


def lines(dashboard, width=120, height=40):
    return dashboard.render("a\x1b[2J [bold]device", "", width, height).plain.split("\n")


def line_of(dashboard, start):
    return next(line for line in lines(dashboard) if line.startswith(start))


@pytest.mark.parametrize(("width", "height"), [(80, 24), (120, 40), (200, 60), (100, 16)])
def test_every_feature_fits_and_nothing_moves(width, height):
    dashboard = Dashboard(COLUMNS)
    before = lines(dashboard, width, height)
    dashboard.add(frames(0, 2003, nasal=1, f1=500))
    after = lines(dashboard, width, height)
    assert len(after) <= height
    assert max(map(len, after)) <= width
    for name in (*load_guide(), "[red]mine"):
        assert [line.find(name) for line in before[5:]] == [line.find(name) for line in after[5:]]
        assert name in "".join(after)
    assert r"a\x1b[2J [bold]device" in after[0]


def test_the_meter_shows_now_and_the_history_what_came_before():
    dashboard = Dashboard(COLUMNS)
    dashboard.add(frames(0, 20, nasal=1))
    dashboard.add(frames(20, 10, stop=0.5, intensity=-35, f0=np.nan, f1=512))
    assert line_of(dashboard, "nasal").endswith(" ████  │······")
    assert line_of(dashboard, "stop").endswith("    ▄▄│■■■···")
    assert " ".join(line_of(dashboard, "Level").split()) == "Level ■■■■■■■······· -35 dB Pitch – Hz F1 512 Hz"


def test_the_newest_phones_that_fit_are_shown_whole():
    dashboard, heard = Dashboard(COLUMNS, phones=True), frames(0, 0)
    starts = [0, 0.1, 0.2, 1, 1.1]
    heard.phones = [
        HeardPhone(label, at, at + 0.1, 0.9) for label, at in zip(["tʃ", *"aman"], starts, strict=True)
    ]
    dashboard.add(heard)
    assert line_of(dashboard, "Phones") == "Phones: tʃ a m | a n"
    assert "Phones: a m | a n" in lines(dashboard, width=19)
    assert len(lines(dashboard, 80, 19)) <= 19


def test_a_forecast_shows_before_its_row_and_then_fades():
    dashboard = Dashboard(COLUMNS)
    dashboard.add(frames(0, 0, [Forecast(0.04, "retroflex", 0.81, "nasal", 0.6)]))
    assert line_of(dashboard, "Next") == "Next consonant: retroflex nasal  place 81%, manner 60%"
    dashboard.add(frames(0, 200))
    assert line_of(dashboard, "Next") == "Next consonant: waiting for a vowel"
