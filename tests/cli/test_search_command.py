import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile
from csv_rows import rows_of

from phonoscope.bundle import load_bundle
from phonoscope.formats.audio import read_speech
from phonoscope.formats.textgrids import Interval, write_textgrid
from phonoscope.models import SAMPLE
from phonoscope.transcription.search import Search, best_first

RATE = 44100


@pytest.fixture
def talk(run):
    """Ann and Bob take turns, on a channel each. Hits lie at both ends, and across the reader's blocks."""
    samples = np.random.default_rng(0).integers(-9000, 9000, (8 * RATE, 2), np.int16)
    samples[4 * RATE :, 0] //= 100
    samples[: 4 * RATE, 1] //= 100
    soundfile.write("talk.wav", samples, RATE)
    tiers = {
        "Ann - phones": [(0, 0.1, "M"), (0.1, 2.9, "AA1"), (2.9, 3, "N"), (3, 4, "%%")],
        "Ann - words": [(0, 3, "=mon")],
        "Bob - phones": [(4, 7.9, "i"), (7.9, 8, "ŋ")],
    }
    write_textgrid("talk.TextGrid", {name: [Interval(*e) for e in tier] for name, tier in tiers.items()}, 8)
    return samples


def test_hits_of_all_files_are_ranked_together(run):
    shutil.copy(SAMPLE, "a.flac")
    soundfile.write("b.wav", read_speech(SAMPLE)[12000:], 16000)
    found = (
        Search("nasal").in_audio([read_speech(name)], load_bundle(), name) for name in ("a.flac", "b.wav")
    )
    expected = best_first(hit for hits in found for hit in hits)
    rows = rows_of(run("search", ".", "--for", "nasal", "--jobs", 2).stdout)
    assert [(row["file"], float(row["score"])) for row in rows] == [
        (hit.source, hit.score) for hit in expected
    ]
    assert rows_of(run("search", ".", "--for", "nasal", "--limit", 3).stdout) == rows[:3]
    likely = [row for row in rows if float(row["score"]) >= 0.5]
    assert likely and rows_of(run("search", ".", "--for", "nasal", "--min-score", 0.5).stdout) == likely


def test_textgrids_give_speakers_words_and_neighbours(run, talk):
    result = run("search", "talk.wav", "--phones", ".", "--for", "vowel, nasal")
    names = "speaker", "word", "before", "label", "after"
    assert [[row[name] for name in names] for row in rows_of(result.stdout)] == [
        ["Ann", "'=mon", "M", "AA1 N", "%%"],
        ["Bob", "", "", "i ŋ", ""],
    ]
    assert "'%%' × 1" in result.stderr
    screen = run("search", ".", "--phones", ".", "--tier", 3, "--for", "nasal", terminal=True).stdout
    assert screen.splitlines()[1].split() == ["1.00", "7.90", "8.00", "i", "ŋ", "Bob", "talk.wav"]


def test_clips_are_the_speakers_own_samples_and_are_not_searched_again(run, talk):
    command = "search", ".", "--phones", ".", "--for", "nasal", "--clips", "clips", "--out", "hits.csv"
    assert run(*command).returncode == run(*command).returncode == 0
    rows = rows_of(Path("hits.csv"))
    for row, (start_s, end_s, channel) in zip(
        rows, [(0, 0.35, 0), (2.65, 3.25, 0), (7.65, 8, 1)], strict=True
    ):
        clip, rate = soundfile.read(row["clip"], dtype="int16")
        np.testing.assert_array_equal(clip, talk[round(start_s * rate) : round(end_s * rate), channel])

    Path(rows[0]["clip"]).write_text("mine")
    Path(rows[1]["clip"]).unlink()
    assert run(*command).returncode == 1
    assert Path(rows[0]["clip"]).read_text() == "mine" and Path(rows[1]["clip"]).exists()


def test_a_search_of_nothing_readable_keeps_the_last_table(run, talk):
    run("search", "talk.wav", "--phones", ".", "--for", "nasal", "--out", "found")
    assert run("search", "missing.wav", "--for", "nasal", "--out", "found").returncode == 1
    assert len(rows_of(Path("found/hits.csv"))) == 3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--for", "nasel"], "nasel"),
        (["--for", "vowel stop"], "commas"),
        (["--for", "n", "--tier", 1], "--phones"),
    ],
)
def test_a_wrong_option_fails_once(run, options, words):
    result = run("search", "a.wav", "b.wav", *options)
    assert result.returncode == 1 and words in result.stderr and "\n" not in result.stderr
