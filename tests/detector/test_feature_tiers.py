import numpy as np
import pytest
from praatio import textgrid

from phonoscope.formats.feature_tiers import TierWriter
from phonoscope.formats.first_results import is_first_result
from phonoscope.frames import Frames
from phonoscope.timing import frame_times

# A sound with a dropout; a doubtful flicker; a clear tap; a sound at the very end.
NASAL = [0.9, 0.6, 0.4, 0.9, 0.9, 0, np.nan, 0, 0.7, 0.6, 0, 0, 0, 0.2, 0.9, 0.9, 0.1, 0, 0, 0.5, 0.7, 0.7]
TABLE = np.stack([frame_times(22), NASAL, np.zeros(22)], 1)


def write(path, cuts=()):
    with path.open("wb") as file:
        writer = TierWriter(file, ["nasal", "stop"], threshold=0.5)
        for part in np.split(TABLE, cuts):
            writer.write(Frames(("time", "nasal", "stop"), part, []))
        writer.finish(duration_s=0.24)
    return path


@pytest.mark.parametrize("cuts", [[], [0, 1, 1, 2, 5]])
def test_a_tier_marks_sounds_and_no_flickers(tmp_path, cuts):
    grid = textgrid.openTextgrid(str(write(tmp_path / "a.TextGrid", cuts)), includeEmptyIntervals=False)
    assert (grid.tierNames, grid.maxTimestamp) == (("nasal", "stop"), 0.24)
    assert [*map(tuple, grid.getTier("nasal").entries)] == [
        (0.0075, 0.0575, "nasal"),
        (0.1375, 0.1675, "nasal"),
        (0.1975, 0.2275, "nasal"),
    ]
    assert not grid.getTier("stop").entries


def test_an_edited_result_is_the_users_own(tmp_path):
    path = write(tmp_path / "a.TextGrid")
    assert is_first_result(path)
    path.write_bytes(path.read_bytes().replace(b"0.0575", b"0.0576"))
    assert not is_first_result(path)


def test_praat_reads_a_result_and_saves_it_as_the_users_own(tmp_path):
    parselmouth = pytest.importorskip("parselmouth")
    path = write(tmp_path / "a.TextGrid")
    grid = parselmouth.read(str(path))
    assert parselmouth.praat.call(grid, "Get number of intervals", 1) == 7
    grid.save_as_text_file(str(path))
    assert not is_first_result(path)
