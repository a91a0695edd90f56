import json
import shutil

import numpy as np
import pytest
import soundfile
from contrast_corpus import QUICK, cells_of, evaluate, relabel, write_corpus

from phonoscope.errors import CorpusError, SettingsError
from phonoscope.training.contrasts.rows import DnnRow
from phonoscope.training.paper import features


def test_a_cell_has_the_median_of_its_repeats_and_its_counts(tones, tmp_path):
    cell = cells_of(evaluate(tones, tmp_path, hold_out=("ta",), repeats=3)).loc["rest", "ta"]
    repeats = [float(each) for each in cell["repeat_aocs"].split()]
    assert len(set(repeats)) == 3
    assert cell["aoc"] == pytest.approx(np.median(repeats), abs=1e-3)
    assert cell["aoc_low"] < cell["aoc"] < cell["aoc_high"] < 30
    assert cell[["train_positives", "train_negatives", "train_speakers"]].tolist() == [240, 240, 7]
    assert cell[["test_positives", "test_negatives", "test_speakers"]].tolist() == [120, 120, 6]
    assert cell["resampled"] == "speaker"


def test_languages_held_out_together_are_scored_singly_and_pooled(tones, tmp_path):
    table = cells_of(evaluate(tones, tmp_path, hold_out=["ta,hi"])).loc["rest"]
    assert table["test_positives"].to_dict() == {"hi": 120, "ta": 120, "hi+ta": 240}
    assert set(table["train_speakers"]) == {1}


def test_a_family_trains_without_the_test_language(tones, tmp_path):
    table = cells_of(evaluate(tones, tmp_path, grids=("families",)))
    assert table.loc["Dravidian"]["train_speakers"].to_dict() == {"hi": 7, "kn": 6, "ta": 1}
    assert table.loc["Indo-Aryan", "hi"]["why_empty"] == "there is no other language to train on"
    own = cells_of(evaluate(tones, tmp_path, grids=("families",), families={"Mine": ("hi", "ta")}))
    assert own.loc["Mine", "kn"]["train_speakers"] == 12


@pytest.mark.parametrize(("recordings", "is_empty"), [(19, True), (20, False)])
def test_twenty_examples_of_each_class_are_needed_on_both_sides(tmp_path, recordings, is_empty):
    corpus = write_corpus(tmp_path / "corpus", {"es": 2, "ta": 2}, ("i", "a", "a"), recordings)
    write_corpus(tmp_path / "more", {"ta": 2})
    shutil.rmtree(corpus / "ta")
    shutil.move(tmp_path / "more" / "ta", corpus)
    (corpus / "index.tsv").unlink()
    table = cells_of(evaluate(corpus, tmp_path / "cache"))
    for cell, side in (table.loc["es", "ta"], "training"), (table.loc["ta", "es"], "test"):
        assert np.isnan(cell["aoc"]) == is_empty
        reason = f"the {side} side has 19 positive and 38 negative examples, and needs 20 of each"
        assert cell["why_empty"] == reason * is_empty


def test_the_filter_by_sex(tones, tmp_path):
    evaluation = evaluate(tones, tmp_path, sex="m")
    assert cells_of(evaluation).loc["hi", "ta"][["test_speakers", "test_positives"]].tolist() == [3, 60]
    assert evaluation.notes == ["Left out, having no speaker of sex 'm': kn."]
    with pytest.raises(CorpusError, match="no speaker of sex 'm' for kn"):
        evaluate(tones, tmp_path, sex="m", hold_out=("kn",))


def test_a_users_contrast(tones, tmp_path):
    define = {"hiss": {"positive": "s", "negative": "vowel"}}
    cell = cells_of(evaluate(tones, tmp_path, contrasts=("hiss",), define=define, hold_out=("hi",))).iloc[0]
    assert (cell["test_positives"], cell["test_negatives"]) == (120, 240)
    assert cell["aoc"] < 1


def test_a_search_mends_bad_settings(tones, tmp_path):
    settings = {"hold_out": ("ta",), "network": QUICK["network"] | {"learning_rate": 1e-9}}
    plain, searched = (
        cells_of(evaluate(tones, tmp_path, search_trials=n, **settings)).iloc[0] for n in (0, 4)
    )
    assert searched["aoc"] < plain["aoc"] - 10
    assert json.loads(searched["searched"])["learning_rate"] > 1e-5


def test_what_is_left_out_is_counted(editable_tones, tmp_path):
    (editable_tones / "ta/ta0/0.wav").write_text("not audio")
    (editable_tones / "ta/ta1/1.TextGrid").write_text("not a grid")
    soundfile.write(editable_tones / "ta/ta2/2.wav", np.zeros(100), 16_000)
    relabel(editable_tones / "ta/ta3", {"a": "%%"})
    evaluation = evaluate(editable_tones, tmp_path / "cache", hold_out=("ta",))
    assert cells_of(evaluation).iloc[0][["test_positives", "test_negatives"]].tolist() == [90, 70]
    notes = "\n".join(evaluation.notes)
    for part in (
        "0.wav: is not audio",
        "1.TextGrid: is not a TextGrid",
        "'%%' × 20",
        "2.TextGrid: runs from 0.00 to 2.00 s, so it is not of a recording",
    ):
        assert part in notes
    with pytest.raises(CorpusError, match=r"no phone that can be used.*longer than the window"):
        evaluate(editable_tones, tmp_path / "cache", window={"frames": 5})


@pytest.mark.parametrize(
    ("settings", "fault", "message"),
    [
        ({"hold_out": ("xx",)}, CorpusError, "no language 'xx'; it has hi, kn, ta"),
        ({"hold_out": ("hi", "kn", "ta")}, CorpusError, "no language to train on"),
        ({"contrasts": ("retroflx",)}, SettingsError, "did you mean 'retroflex'"),
        ({"grids": ("family",)}, SettingsError, "'family'"),
        ({"network": {"drop_out": 0.1}}, SettingsError, "drop_out"),
        ({"models": ("live-architecture",)}, SettingsError, "needs --hold-out"),
    ],
)
def test_mistakes_are_named_before_any_work(tones, tmp_path, settings, fault, message):
    with pytest.raises(fault, match=message):
        evaluate(tones, tmp_path, **settings)
    assert not list(tmp_path.iterdir())


def test_only_cells_that_a_change_touches_are_run_again(editable_tones, tmp_path, monkeypatch):
    decoded, read_speech = [], features.read_speech
    monkeypatch.setattr(features, "read_speech", lambda path: decoded.append(path) or read_speech(path))

    def reused(corpus=editable_tones, **settings):
        decoded.clear()
        return evaluate(corpus, tmp_path / "cache", **settings).reused

    assert (reused(), len(decoded)) == (0, 36)
    assert (reused(shutil.copytree(editable_tones, tmp_path / "moved")), len(decoded)) == (9, 0)
    assert reused(network=QUICK["network"] | {"dropout": 0.3}) == 0
    assert reused(window=QUICK["window"] | {"deltas": 1}) == 0
    assert reused(define={"close": {"positive": "i s", "negative": "a"}}) == 0
    relabel(editable_tones / "ta/ta0", {"i": "a"})
    assert (reused(), len(decoded)) == (4, 0)

    audio = editable_tones / "hi/hi0/0.wav"
    soundfile.write(audio, soundfile.read(audio)[0] / 2, 16_000)
    assert reused() == 4
    assert audio in decoded and len(decoded) <= 6
    index = editable_tones / "index.tsv"
    index.write_text(index.read_text().replace("\tta5\t", "\tta3\t"))
    assert reused() == 4


def test_an_interrupted_run_continues(tones, tmp_path, monkeypatch):
    def interrupted(row, run=DnnRow.run):
        if row.train[0].code == "ta":
            raise KeyboardInterrupt
        return run(row)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(DnnRow, "run", interrupted)
        evaluate(tones, tmp_path / "cache")
    for folder in "cells", "features":  # as a power cut may leave them
        min((tmp_path / "cache" / folder).glob("*.[jf][s3]*")).write_bytes(b"")
    continued = evaluate(tones, tmp_path / "cache")
    assert continued.reused == 5
    assert continued.results == evaluate(tones, tmp_path / "fresh").results
