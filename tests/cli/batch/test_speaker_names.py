from pathlib import Path

import pytest

from phonoscope.cli.batch.jobs import find_jobs
from phonoscope.cli.batch.speaker_names import SpeakerNames
from phonoscope.errors import SettingsError


@pytest.mark.parametrize(
    ("rule", "tier", "expected"),
    [
        (None, "", "ann_1 ann_2 x x y"),
        (None, "Ann", "Ann Ann Ann Ann Ann"),
        (None, "P07", "P07 P07 P07 P07 P07"),
        (None, "A", "ann_1/A ann_2/A x/b-1/A x/c/A y/c/A"),
        (None, "SPEAKER_00", " ".join(f"{n}/SPEAKER_00" for n in ("ann_1", "ann_2", "x/b-1", "x/c", "y/c"))),
        ("file", "", "ann_1 ann_2 x/b-1 x/c y/c"),
        ("folder", "", "top top top/x top/x top/y"),
        ("prefix", "A", "ann/A ann/A b/A c/A c/A"),
        ("2", "", "an an b- c c"),
    ],
)
def test_who_is_one_speaker(tmp_path, rule, tier, expected):
    for name in "ann_1", "ann_2", "x/b-1", "x/c", "y/c":
        path = tmp_path / "top" / f"{name}.wav"
        path.parent.mkdir(exist_ok=True)
        path.touch()
    jobs, _ = find_jobs([tmp_path / "top"])
    names = SpeakerNames(jobs, rule)
    assert " ".join(names.name(job, tier) for job in jobs) == expected


def test_an_unknown_rule_is_refused():
    with pytest.raises(SettingsError, match="prefix"):
        SpeakerNames(find_jobs([Path("a.wav")])[0], "0")
