import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phonoscope
from phonoscope import models
from phonoscope.bundle import Bundle
from phonoscope.errors import BundleError
from phonoscope.formats.audio import read_speech

SOUND = np.random.default_rng(0).normal(0, 0.1, 4000)


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(models.FOLDER / "live", tmp_path / "bundle")


def change(folder, **fields):
    manifest = json.loads((models.FOLDER / "live" / "manifest.json").read_bytes())
    (folder / "manifest.json").write_text(json.dumps(manifest | fields))


def network(size, **front_end):
    heads = {"features": {"size": size, "delay_frames": 5}}
    return {"network": {"front_end": {"name": "bands-64"} | front_end, "heads": heads}}


@pytest.mark.parametrize("kind", ["live", "paper", "released"])
def test_a_version_1_bundle_gives_the_numbers_that_version_0_1_gave(kind):
    folder = Path(__file__).with_name("version_1") / kind
    assert json.loads((folder / "manifest.json").read_bytes())["format_version"] == 1
    frames = phonoscope.detect(read_speech(models.SAMPLE)[:16000], 16000, model=folder)
    with np.load(folder.with_suffix(".npz")) as expected:
        assert frames.columns == tuple(expected["columns"])
        for column in set(frames.columns) - {"f0", "f1", "f2", "f3"}:
            np.testing.assert_allclose(frames[column], expected[column], atol=0.005, err_msg=column)


def test_a_copy_gives_the_same_frames_and_its_float_network_nearly_so(copy, tmp_path):
    expected = phonoscope.detect(models.SAMPLE).table
    np.testing.assert_array_equal(phonoscope.detect(models.SAMPLE, model=copy).table, expected)
    (copy / "network.int8.onnx").unlink()
    frames = phonoscope.detect(models.SAMPLE, model=copy.rename(tmp_path / "float"))
    assert 0 < np.abs(frames.table - expected)[:, 1:26].mean() < 0.01


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format_version": 3, "kind": "future"}, "format version 3, newer"),
        ({"features": ["vowel"]}, "has 25 outputs, and needs 1"),
        ({"features": ["vowel"], "networks": network(1)}, "doesn't fit its manifest"),
        ({"features": ["vowel", "=cmd()"]}, "not a bundle's manifest"),
        ({"features": ["vowel", "f1"], "networks": network(2)}, "distinct"),
        ({"networks": network(25, hop_samples=80)}, "front-end settings"),
        ({"networks": network(25, name="mfcc-39")}, "doesn't fit its manifest"),
        ({"networks": {"../network": network(25)["network"]}}, "not a bundle's manifest"),
        ({"networks": {}}, "needs a head for its features"),
    ],
)
def test_a_wrong_manifest_is_named(copy, fields, message):
    change(copy, **fields)
    with pytest.raises(BundleError, match=message):
        phonoscope.detect(SOUND, 16000, model=copy)


@pytest.mark.parametrize("name", ["manifest.json", "network.int8.onnx", "formants.onnx"])
def test_a_file_cut_short_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:500])
    with pytest.raises(BundleError, match=name):
        phonoscope.detect(SOUND, 16000, model=copy)


def test_a_link_out_of_the_bundle_is_refused(copy, tmp_path):
    (copy / "formants.onnx").symlink_to((copy / "formants.onnx").rename(tmp_path / "outside.onnx"))
    with pytest.raises(BundleError, match="link out of its bundle"):
        phonoscope.detect(SOUND, 16000, model=copy)


def test_weights_outside_the_bundle_are_not_read(copy, tmp_path):
    model = onnx.load(copy / "network.int8.onnx")
    weights = max(model.graph.initializer, key=lambda tensor: len(tensor.raw_data))
    (tmp_path / "outside.bin").write_bytes(weights.raw_data)
    onnx.external_data_helper.set_external_data(weights, "../outside.bin")
    weights.ClearField("raw_data")
    (copy / "network.int8.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(BundleError, match="can't be loaded"):
        phonoscope.detect(SOUND, 16000, model=copy)


def test_any_value_in_a_manifest_works_or_is_a_bundle_error(copy):
    scalars = st.none() | st.booleans() | st.integers(-5, 200) | st.floats(-1, 2) | st.text(max_size=5)
    fields = st.sampled_from(sorted(json.loads((copy / "manifest.json").read_bytes())))

    @given(
        fields,
        st.recursive(
            scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=4
        ),
    )
    def check(field, value):
        change(copy, **{field: value})
        with suppress(BundleError):
            assert Bundle(copy.resolve()).columns[0] == "time"

    check()
