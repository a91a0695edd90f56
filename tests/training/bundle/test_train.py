import msgspec
import numpy as np
import pytest
from contrast_corpus import relabel, write_corpus
from typer.testing import CliRunner

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.cli.main import app
from phonoscope.errors import BundleError, OutputError, SettingsError
from phonoscope.models import SAMPLE
from phonoscope.training import fitting
from phonoscope.training.bundle.config import TrainingConfig, load_config
from phonoscope.training.bundle.train import train_bundle
from phonoscope.training.corpora.corpus import read_corpus
from phonoscope.training.export import conversion

HOLD_OUT = {"test": 0.25, "calibration": 0.25}
SMALL = {
    "steps": 60,
    "batch_frames": 512,
    "channels": 16,
    "head_channels": 16,
    "dilations": [2],
    "phone_dilations": [4],
    "phone_delay_frames": 8,
    "learning_rate": 0.02,
}
FORECAST = {"steps": 20, "batch_frames": 64, "channels": [16, 16, 16], "hidden": [16]}
CONFIG = msgspec.convert({"hold_out": HOLD_OUT, "live": SMALL, "forecast": FORECAST}, TrainingConfig)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = write_corpus(tmp_path_factory.mktemp("corpus"), {"ta": 6, "hi": 6}, ("i", "a", "s") * 9 + ("u",))
    relabel(folder, {"u": "Oops"})
    return folder


def test_an_interrupted_run_continues_to_the_same_bundle(corpus, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(fitting, "POOL_STEPS", 20)
    recordings = read_corpus(corpus)
    manifest = train_bundle(recordings, tmp_path / "whole", CONFIG)
    assert "Oops (" in caplog.text
    assert manifest.scores["features"]["vowel"]["aoc_percent"] < 5
    assert "| `sibilant` |" in (tmp_path / "whole" / "README.md").read_text(encoding="utf-8")

    write, written = fitting.atomic_write, []

    def interrupted_at_the_second(*arguments):
        written.append(arguments)
        if len(written) == 2:
            raise KeyboardInterrupt
        return write(*arguments)

    monkeypatch.setattr(fitting, "atomic_write", interrupted_at_the_second)
    with pytest.raises(KeyboardInterrupt):
        train_bundle(recordings, tmp_path / "resumed", CONFIG)
    assert not (tmp_path / "resumed").exists()
    train_bundle(recordings, tmp_path / "resumed", CONFIG)
    assert len(written) == 5
    assert sorted(path.name for path in tmp_path.iterdir()) == ["resumed", "whole"]
    whole, resumed = (phonoscope.detect(SAMPLE, model=tmp_path / name).table for name in ("whole", "resumed"))
    np.testing.assert_array_equal(resumed, whole)


def test_adapting_adds_a_contrast_and_keeps_the_rest(corpus, tmp_path):
    (tmp_path / "own.yaml").write_text(
        f"hold_out: {HOLD_OUT}\nlive: {{steps: 100, batch_frames: 512}}\nforecast: {{steps: 5}}\n"
        "contrasts:\n  hiss: {positive: s, negative: vowel}\n"
    )
    options = ["--out", str(tmp_path / "own"), "--from", "live", "--config", str(tmp_path / "own.yaml")]
    result = CliRunner().invoke(app, ["train", str(corpus), *options], catch_exceptions=False)
    assert result.exit_code == 0
    manifest = load_bundle(tmp_path / "own").manifest
    assert manifest.scores["features"]["hiss"]["aoc_percent"] < 10
    assert "kn" in manifest.training.languages
    adapted, shipped = phonoscope.detect(SAMPLE, model=tmp_path / "own"), phonoscope.detect(SAMPLE)
    assert set(adapted.columns) == {*shipped.columns, "hiss"}
    assert np.corrcoef(adapted["vowel"], shipped["vowel"])[0, 1] > 0.8


def test_a_paper_bundle(tmp_path):
    folder = write_corpus(tmp_path / "corpus", {"ta": 6, "hi": 6}, ("i", "a", "u", "s", "ʈ", "d") * 6)
    paper = {
        "sampling": {"max_train": 200},
        "network": {"hidden_units": [8], "max_steps": 30, "optimizer": "adam", "learning_rate": 0.01},
    }
    config = msgspec.convert({"kind": "paper", "hold_out": HOLD_OUT, "paper": paper}, TrainingConfig)
    manifest = train_bundle(read_corpus(folder), tmp_path / "paper", config)
    assert manifest.scores["features"]["vowel"]["aoc_percent"] < 20
    assert phonoscope.detect(SAMPLE, model=tmp_path / "paper").columns[:4] == (
        "time",
        "speech",
        "vowel",
        "close",
    )


def test_a_folder_of_other_things_is_never_replaced(corpus):
    with pytest.raises(OutputError, match="other than a bundle"):
        train_bundle(read_corpus(corpus), corpus / "ta", CONFIG)


def test_an_export_that_differs_is_refused():
    with pytest.raises(BundleError, match="from Keras"):
        conversion.check_against_keras(np.zeros(3), np.array([0, 0, 0.1]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("live: {step: 3}", "step"),
        ("live: {channels: 100}", "multiple of 16"),
        ("live: {realign: true}", "needs a `teacher`"),
        ("contrasts: {nasal: {positive: m, negative: b}}", "built-in column"),
        ("contrasts: {'=x': {positive: m, negative: b}}", "needs a name"),
    ],
)
def test_mistakes_in_the_config_are_named(tmp_path, text, message):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(SettingsError, match=message):
        load_config(tmp_path / "config.yaml")
