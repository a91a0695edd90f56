import re

import numpy as np
import pytest
from audio_files import wav_bytes
from typer.testing import CliRunner

from phonoscope.cli.corpus import app
from phonoscope.contrasts import load_contrasts
from phonoscope.errors import CorpusError
from phonoscope.formats.textgrids import Interval, write_textgrid
from phonoscope.training.corpora.check import check_corpus


def add(folder, name, labels, audio_s=3.0, grid_s=3.0):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if audio_s:
        path.with_suffix(".wav").write_bytes(wav_bytes(np.zeros(int(audio_s * 16000), np.float32)))
    if grid_s:
        phones = [Interval(index / 10, (index + 1) / 10, label) for index, label in enumerate(labels.split())]
        write_textgrid(path.with_suffix(".TextGrid"), {"phones": phones}, grid_s)


@pytest.fixture
def corpus(tmp_path):
    add(tmp_path, "kn/ann/1", "a ʈ a t̪ sil spn")
    add(tmp_path, "kn/bob/2", "ɳ i", grid_s=3.1)
    add(tmp_path, "en/ann/1", "T IY1")
    return tmp_path


def test_counts(corpus):
    findings = check_corpus(corpus)
    kannada = findings.languages["kn"]
    assert (kannada.seconds, len(kannada.speakers), kannada.phones.total(), kannada.unknown_words) == (
        6,
        2,
        6,
        1,
    )
    retroflex = load_contrasts()["retroflex_or_dental"]
    assert [summary.examples(retroflex) for summary in findings.languages.values()] == [(0, 1), (2, 1)]
    result = CliRunner().invoke(app, ["check", str(corpus)])
    assert result.exit_code == 0
    assert re.search(r"kn +2 +2 +0\.1 +2 +0/0 +6 +5 +1", result.output)


def test_every_kind_of_fault_is_named(corpus):
    add(corpus, "kn/ann/no-audio", "a", audio_s=0)
    add(corpus, "kn/ann/no-grid", "", grid_s=0)
    add(corpus, "kn/ann/short-audio", "a", audio_s=1)
    add(corpus, "kn/ann/short-grid", "a", grid_s=1)
    add(corpus, "kn/ann/empty", "")
    add(corpus, "kn/ann/labels", "a Ж Ж")
    add(corpus, "kn/ann/broken", "a")
    for suffix in ("wav", "TextGrid"):
        (corpus / f"kn/ann/broken.{suffix}").write_text("neither")
    findings = check_corpus(corpus)
    assert {problem.path.name: problem.cause[:24] for problem in findings.problems} == {
        "no-audio.TextGrid": "has no audio",
        "no-grid.wav": "has no TextGrid",
        "short-audio.TextGrid": "lasts 3.00 s, but its au",
        "short-grid.TextGrid": "lasts 1.00 s, but its au",
        "empty.TextGrid": "has no phones",
        "broken.TextGrid": "is not a TextGrid; in Pr",
        "broken.wav": "is not audio in a known ",
    }
    assert findings.unknown_labels == {"Ж": [corpus / "kn/ann/labels.TextGrid"] * 2}


def test_names_stay_text_and_long_lists_are_cut(corpus):
    add(corpus, "[bold]x/ann/1", "a \x1b[2J")
    for number in range(12):
        add(corpus, f"kn/ann/new{number}", "", audio_s=0.1, grid_s=0)
    result = CliRunner().invoke(app, ["check", str(corpus)])
    assert result.exit_code == 1
    assert re.search(r"^\[bold\]x +1", result.output, re.MULTILINE)
    assert "\x1b" not in result.output
    assert result.output.count("has no TextGrid") == 10
    assert CliRunner().invoke(app, ["check", "--all", str(corpus)]).output.count("has no TextGrid") == 12


def test_an_empty_folder_is_no_corpus(tmp_path):
    with pytest.raises(CorpusError, match="no recordings"):
        check_corpus(tmp_path)
