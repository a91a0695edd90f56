import json
import shutil

import numpy as np
import pytest
from contrast_corpus import cells_of, evaluate
from sklearn.metrics import roc_auc_score

import phonoscope
from phonoscope.bundle import load_bundle
from phonoscope.formats.textgrids import read_phones
from phonoscope.training.contrasts import bundles

TINY = {
    "hold_out": {"test": 0, "calibration": 0.3},
    "live": {"steps": 2, "channels": 16, "head_channels": 16, "dilations": [1], "int8": False},
}
BOTH = {"models": ("dnn", "live-architecture"), "hold_out": ("ta",), "training": TINY}


@pytest.fixture(scope="module")
def held_out(tones, tmp_path_factory):
    """An evaluation that trains a bundle without Tamil, and that bundle's folder."""
    cache = tmp_path_factory.mktemp("cache")
    return evaluate(tones, cache, **BOTH), next(cache.glob("bundles/*/manifest.json")).parent


def test_the_live_architecture_stands_beside_the_dnn(tones, held_out):
    evaluation, bundle = held_out
    table = cells_of(evaluation)
    assert table["model"].tolist() == ["dnn", "live-architecture"]
    assert table["aoc"].count() == 2
    assert table[["test_positives", "trained_on_test_language"]].to_numpy().tolist() == [[120, "no"]] * 2
    assert load_bundle(bundle).manifest.training.languages == ("hi", "kn")
    written = (bundle / "manifest.json").stat().st_mtime_ns
    assert evaluate(tones, bundle.parents[1], **BOTH).reused == 2
    assert (bundle / "manifest.json").stat().st_mtime_ns == written


def test_a_bundle_is_scored_by_the_middle_of_each_phone(tones, tmp_path, held_out, monkeypatch):
    monkeypatch.setattr(bundles, "RECORDINGS_PER_READING", 5)
    bundle = str(held_out[1])
    table = cells_of(evaluate(tones, tmp_path, models=(bundle,), contrasts=("close", "p-f"))).loc["bundle"]
    close = table.query("contrast == 'close'")
    assert close["trained_on_test_language"].to_dict() == {"hi": "yes", "kn": "yes", "ta": "no"}
    assert set(table.query("contrast == 'p-f'")["why_empty"]) == {
        "the bundle has no column for this contrast"
    }

    truth, scores = [], []
    for audio in tones.glob("ta/*/*.wav"):
        frames = phonoscope.detect(audio, model=bundle, columns=["close"])
        for phone in read_phones(audio.with_suffix(".TextGrid")):
            if phone.label != "s":
                middle = (
                    np.abs(frames["time"] - (phone.start + phone.end) / 2) <= (phone.end - phone.start) / 4
                )
                truth.append(phone.label == "i")
                scores.append(frames["close"][middle].mean())
    assert len(set(scores)) > 200
    assert close.loc["ta", "aoc"] == pytest.approx(100 - 100 * roc_auc_score(truth, scores), abs=0.05)


def test_a_changed_bundle_is_scored_again(tones, tmp_path, held_out):
    bundle = shutil.copytree(held_out[1], tmp_path / "bundle")
    settings = {"models": (str(bundle),), "hold_out": ("ta",)}
    evaluate(tones, tmp_path, **settings)
    manifest = json.loads((bundle / "manifest.json").read_bytes())
    manifest["training"]["languages"].append("tam")
    (bundle / "manifest.json").write_text(json.dumps(manifest))
    assert cells_of(evaluate(tones, tmp_path, **settings))["trained_on_test_language"].item() == "yes"
