import json
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pympi
import pytest
import soundfile
from csv_rows import rows_of
from praatio import textgrid
from scipy.signal import resample_poly

import phonoscope
from phonoscope.formats.audio import read_speech
from phonoscope.models import SAMPLE


@pytest.fixture(scope="module")
def phones():
    return phonoscope.transcribe(SAMPLE)


def test_rows_are_the_librarys_phones_at_any_rate(run):
    soundfile.write("a.wav", resample_poly(np.tile(read_speech(SAMPLE), 4), 441, 320), 22050)
    expected = [pytest.approx(asdict(phone), abs=6e-4) for phone in phonoscope.transcribe("a.wav")]
    lines = run("transcribe", "a.wav", "--format", "jsonl").stdout.splitlines()
    assert len(lines) > 80 and [*map(json.loads, lines)] == expected
    rows = rows_of(run("transcribe", "a.wav").stdout)
    assert [
        {key: cell if key == "label" else float(cell) for key, cell in row.items()} for row in rows
    ] == expected


def test_a_terminal_gets_phrases_that_fit(run, phones, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    lines = run("transcribe", "--sample", terminal=True).stdout.splitlines()
    assert " ".join(line[16:] for line in lines).split() == [phone.label for phone in phones]
    assert float(lines[0].split()[0]) == pytest.approx(phones[0].start, abs=0.006)
    assert len(lines) > 2 and max(map(len, lines)) <= 44  # Combining marks take no room.


def test_praat_and_elan_files_hold_the_phones(run, phones):
    shutil.copy(SAMPLE, "a.flac")
    for format in "textgrid", "eaf":
        assert run("transcribe", "a.flac", "--format", format, "--out", "out").returncode == 0
    grid = textgrid.openTextgrid("out/a.TextGrid", False)
    assert grid.maxTimestamp == pytest.approx(soundfile.info(SAMPLE).duration)
    assert [*map(tuple, grid.getTier("phones").entries)] == [
        (pytest.approx(each.start), pytest.approx(each.end), each.label) for each in phones
    ]
    eaf = pympi.Eaf("out/a.eaf")
    assert [each[2] for each in eaf.get_annotation_data_for_tier("phones")] == [each.label for each in phones]
    assert eaf.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "../a.flac"


def test_a_corrected_grid_is_kept(run):
    command = "transcribe", "--sample", "--out", "a.TextGrid"
    assert run(*command).returncode == run(*command).returncode == 0
    Path("a.TextGrid").write_text("corrected")
    assert "is kept" in run(*command).stderr and Path("a.TextGrid").read_text() == "corrected"
    assert run(*command, "--overwrite").returncode == 0


def test_a_batch_goes_on_past_a_bad_file_and_keeps_to_the_inventory(run):
    for name in "a.flac", "c.flac":
        shutil.copy(SAMPLE, name)
    Path("b.wav").write_text("not audio")
    soundfile.write("empty.wav", np.zeros(0), 16000)
    result = run("transcribe", ".", "--inventory", "p t k m s a i u", "--jobs", 2)
    assert result.returncode == 1 and result.stderr.count("\n") == 1 and "b.wav" in result.stderr
    rows = rows_of(result.stdout)
    assert {row["file"] for row in rows} == {"a.flac", "c.flac"}
    assert {row["label"] for row in rows} <= {*"ptkmsaiu"}
    assert run("transcribe", "empty.wav", "--out", "empty.TextGrid").returncode == 0


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [("--inventory", "a $", "not one IPA"), ("--format", "eaf", "give --out"), ("--model", "paper", "phone")],
)
def test_a_wrong_option_fails_once(run, option, value, words):
    result = run("transcribe", "a.wav", "b.wav", option, value)
    assert result.returncode == 1 and words in result.stderr and "\n" not in result.stderr
