import pandas as pd
import pytest
from typer.testing import CliRunner
from vowel_corpus import vowel_table, write_corpus

from phonoscope.cli.main import app
from phonoscope.errors import CorpusError, OutputError, SettingsError
from phonoscope.training.formants.table import read_vowel_table


def evaluate(source, out, *options):
    arguments = ["evaluate", "formants", str(source), "--out", str(out), *options]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).output


def test_a_table(tmp_path):
    table = vowel_table("ʈtp", 180, speakers=3).assign(language="=<b>\x1b")
    table.loc[0, "label"] = "<script>"
    table.to_csv(tmp_path / "mine.csv", index=False)
    output = evaluate(tmp_path / "mine.csv", tmp_path)
    assert "3 folds by speaker" in output and "'<script>' × 1" in output and "\x1b" not in output
    assert "No score for manner" in output

    results = pd.read_csv(tmp_path / "results.csv")
    assert set(results["language"]) == {"'=<b>\x1b"}
    paper = results.query("classes == 'natural'").set_index("model")
    assert len(paper) == 9 and paper.loc["SVM, sigmoid", "paper_accuracy"] == 0.8148
    assert (paper["balanced_accuracy"].drop("mixture, unsupervised") > 0.9).all()
    counts = table["label"].value_counts()[["ʈ", "t"]]
    assert paper["majority_rate"].to_numpy() == pytest.approx(counts.max() / counts.sum(), abs=1e-4)
    selection = results.query("classes == 'equal' and model == 'GDA'").set_index("features")
    assert selection.loc["f3", "selected"] and selection["selected"].sum() == 3
    assert selection.loc["f1 f2", "balanced_accuracy"] < 0.65
    assert (results.query("task == 'place'")["balanced_accuracy"] > 0.9).tolist() == [True, True]
    confusion = pd.read_csv(tmp_path / "confusions.csv").query("model == 'GDA' and classes == 'natural'")
    assert confusion.groupby("true")["count"].sum().to_dict() == {
        "retroflex": counts["ʈ"],
        "dental": counts["t"],
    }

    report = (tmp_path / "report.html").read_text("utf-8")
    assert "<script>" not in report and "<b>" not in report and "&lt;script&gt;" in report


def test_a_corpus(tmp_path):
    write_corpus(tmp_path / "corpus", "kn")
    write_corpus(tmp_path / "corpus", "es", speakers=1, consonants="tt")
    output = evaluate(tmp_path / "corpus", tmp_path)
    assert (
        "36 retroflex" in output
        and "es: too few vowels: 0 before a retroflex and 4 before a dental" in output
    )
    trajectories = pd.read_csv(tmp_path / "results.csv").query("features == 'trajectory'")
    assert len(trajectories) == 3 and (trajectories["balanced_accuracy"] > 0.9).all()
    assert (tmp_path / "report.html").read_text("utf-8").count("<figure>") == 2
    again = read_vowel_table(tmp_path / "vowels.csv")
    assert (len(again), again["retroflex"].sum(), again["speaker"].nunique()) == (72, 36, 3)
    assert again["f3_95"].notna().all()


def test_too_little_gets_the_counts_and_no_score(tmp_path):
    vowel_table("t").to_csv(tmp_path / "mine.csv", index=False)
    with pytest.raises(CorpusError, match="0 before a retroflex and 120 before a dental"):
        evaluate(tmp_path / "mine.csv", tmp_path / "out")
    write_corpus(tmp_path / "corpus", speakers=1, consonants="ʈt")
    with pytest.raises(CorpusError, match="2 before a retroflex and 2 before a dental"):
        evaluate(tmp_path / "corpus", tmp_path / "out", "--tracker", "phonoscope")
    with pytest.raises(SettingsError, match="no language 'ml', only 'kn'"):
        evaluate(tmp_path / "corpus", tmp_path / "out", "--language", "ml")
    assert not (tmp_path / "out").exists()


def test_the_input_is_never_overwritten(tmp_path):
    vowel_table().to_csv(tmp_path / "results.csv", index=False)
    with pytest.raises(OutputError, match="would be overwritten"):
        evaluate(tmp_path / "results.csv", tmp_path)
    with pytest.raises(OutputError, match="is not a folder"):
        evaluate(tmp_path / "results.csv", tmp_path / "results.csv" / "out")
