from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonoscope.cli.batch.jobs import find_sources, result_stems


@pytest.mark.parametrize(
    ("arguments", "stems"),
    [
        (["a"], ["x", "y/z.1"]),
        (["a/x.wav", "a/y/z.1.WAV"], ["x", "z.1"]),
        (["a/x.wav", "b/x.wav"], ["a/x", "b/x"]),
        (["a", "b"], ["a/x", "a/y/z.1", "b/x.flac", "b/x.wav"]),
        (["a/y", "c/y"], ["a/y/z.1", "c/y/z.1"]),
        (["a/x.wav", "b/../a/x.wav"], ["x"]),
        (["a/y", "a/x.wav"], ["z.1", "x"]),
        (["a/y/.."], ["x", "y/z.1"]),
    ],
)
def test_results_mirror_the_inputs(tmp_path, monkeypatch, arguments, stems):
    monkeypatch.chdir(tmp_path)
    for name in map(Path, ["a/x.wav", "a/y/z.1.WAV", "b/x.wav", "b/x.flac", "c/y/z.1.WAV"]):
        name.parent.mkdir(parents=True, exist_ok=True)
        name.touch()
    sources, faults = find_sources([Path(argument) for argument in arguments])
    assert [stem.as_posix() for stem in result_stems([*sources.values()])] == stems
    assert faults == []


@given(
    st.lists(st.lists(st.sampled_from(["x", "X", ".wav", ".WAV", "-2"]), min_size=1, max_size=3).map("".join))
)
def test_no_two_results_share_a_name_in_any_letter_case(names):
    assert len({str(stem).lower() for stem in result_stems([Path(name) for name in names])}) == len(names)
