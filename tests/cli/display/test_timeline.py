import io

import numpy as np
import pytest

from phonoscope.cli.display.timeline import PLACE_COLUMNS, Timeline
from phonoscope.frames import Frames
from phonoscope.timing import frame_times

COLUMNS = ("time", "nasal", *PLACE_COLUMNS)


def shown(nasal, width=80, title="a.wav", cuts=(), colour=False):
    table = np.full((len(nasal), len(COLUMNS)), np.nan)
    table[:, 0], table[:, 1] = frame_times(len(nasal)), nasal
    table[2:3, 2:] = [0, 0.1, 0.9, 0, 0]
    file = io.BytesIO()
    timeline = Timeline(file, title, ["nasal"], len(nasal) / 100, width, colour, with_places=True)
    for part in np.split(table, cuts):
        timeline.write(Frames(COLUMNS, part, []))
    timeline.finish(len(nasal) / 100)
    return file.getvalue().decode()


def test_a_short_recording_gets_a_bar_a_frame():
    assert shown([0, 0.5, 1, 0.01]).splitlines()[:4] == [
        "a.wav",
        "   seconds  ╷0.00",
        "     nasal │ ▄█ │",
        "next place │  R │",
    ]


@pytest.mark.parametrize("width", [40, 80, 133])
def test_a_long_one_wraps_within_the_width_and_loses_nothing(width):
    text = shown(np.ones(2000), width)
    lanes = [line for line in text.splitlines() if "│" in line or "╷" in line]
    assert max(map(len, lanes)) <= width
    assert "".join(lanes).count("█") == 2000 / 4
    assert text == shown(np.ones(2000), width, cuts=[1, 333, 1999])


def test_escapes_are_ours_alone():
    assert "\x1b" not in shown([1], title="\x1b[2J.wav")
    assert "\x1b[2J" not in shown([1], title="\x1b[2J.wav", colour=True)
    assert "no frames" in shown([])
