"""Audio and text → `corpus align` → `evaluate contrasts`, beside the same from the corpus's own TextGrids."""

import shutil

import pytest
from typer.testing import CliRunner

from phonoscope.bundle import load_bundle
from phonoscope.cli.main import app
from phonoscope.formats.tables import read_table
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.data.split import unseen_recordings

LANGUAGES = ("kn", "ml")
CONTRASTS = ("voiced", "close", "front", "retroflex", "high_specified", "delayed_release", "anterior")


def run(*arguments):
    CliRunner().invoke(app, [*map(str, arguments), "--jobs", "1"], catch_exceptions=False)


def aoc_of_both_languages(corpus):
    out = corpus.with_name(f"{corpus.name}-results")
    choice = ["--hold-out", ",".join(LANGUAGES), "--contrast", ",".join(CONTRASTS)]
    run("evaluate", "contrasts", corpus, "--out", out, "--model", "live", *choice)
    rows = read_table(out / "results.csv")
    return {row["contrast"]: float(row["aoc"]) for row in rows if row["test"] == "+".join(LANGUAGES)}


def test_our_alignments_give_the_same_aoc(data, tmp_path):
    unseen = unseen_recordings(read_corpus(data("speech")), load_bundle("live").manifest)
    recordings = {each.audio.name: each for each in unseen if each.language in LANGUAGES}
    for recording in recordings.values():
        folder = tmp_path / "ours" / recording.speaker
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(recording.audio, folder)
        (folder / f"{recording.audio.stem}.txt").write_text(recording.text, "utf-8")
    run("corpus", "align", tmp_path / "ours")

    # The same recordings on both sides, or refusing the hard ones would look like accuracy.
    aligned = [recordings[each.audio.name] for each in read_corpus(tmp_path / "ours")]
    for recording in aligned:
        folder = tmp_path / "theirs" / recording.speaker
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(recording.audio, folder)
        shutil.copy(recording.grid, folder)
    ours, theirs = aoc_of_both_languages(tmp_path / "ours"), aoc_of_both_languages(tmp_path / "theirs")
    print(f"Aligned {len(aligned)} of {len(recordings)}\nours:   {ours}\ntheirs: {theirs}")

    assert sorted(ours) == sorted(CONTRASTS)
    assert ours == pytest.approx(theirs, abs=2)
    assert len(aligned) >= 0.95 * len(recordings)
