import numpy as np
import pytest
from praatio import textgrid

from phonoscope.formats.feature_tiers import TierWriter
from phonoscope.formats.first_results import is_first_result
from phonoscope.frames import Frames
from phonoscope.timing import frame_times

TABLE = np.stack([frame_times(6), [0.9, 0.6, 0.1, np.nan, 0.5, 0.7], np.zeros(6)], 1)


def write(path, cuts=()):
    with path.open("wb") as file:
        writer = TierWriter(file, ["nasal", "stop"], threshold=0.5)
        for part in np.split(TABLE, cuts):
            writer.write(Frames(("time", "nasal", "stop"), part, []))
        writer.finish(duration_s=0.08)
    return path


@pytest.mark.parametrize("cuts", [[], [0, 1, 1, 2, 5]])
def test_a_tier_marks_the_frames_over_the_threshold(tmp_path, cuts):
    grid = textgrid.openTextgrid(str(write(tmp_path / "a.TextGrid", cuts)), includeEmptyIntervals=False)
    assert (grid.tierNames, grid.maxTimestamp) == (("nasal", "stop"), 0.08)
    assert [*map(tuple, grid.getTier("nasal").entries)] == [
        (0.0075, 0.0275, "nasal"),
        (0.0475, 0.0675, "nasal"),
    ]
    assert not grid.getTier("stop").entries


def test_an_edited_result_is_the_users_own(tmp_path):
    path = write(tmp_path / "a.TextGrid")
    assert is_first_result(path)
    path.write_bytes(path.read_bytes().replace(b"0.0275", b"0.0276"))
    assert not is_first_result(path)


def test_praat_reads_a_result_and_saves_it_as_the_users_own(tmp_path):
    parselmouth = pytest.importorskip("parselmouth")
    path = write(tmp_path / "a.TextGrid")
    grid = parselmouth.read(str(path))
    assert parselmouth.praat.call(grid, "Get number of intervals", 1) == 5
    grid.save_as_text_file(str(path))
    assert not is_first_result(path)
