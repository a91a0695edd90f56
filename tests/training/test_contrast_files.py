"""One file of contrasts serves `corpus check`, `train` and `evaluate contrasts`."""

import pytest

from phonoscope.contrasts import ContrastDefinition, load_contrasts, read_definitions
from phonoscope.errors import SettingsError
from phonoscope.training.bundle.config import load_config as load_training
from phonoscope.training.contrasts.config import load_config as load_evaluation

TRILL = "{trill: {positive: r, negative: [ɾ, ɹ]}}"
DEFINED = {"trill": ContrastDefinition("r", ("ɾ", "ɹ"))}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "own.yaml").write_text(text, "utf-8")
        return tmp_path / "own.yaml"

    return save


@pytest.mark.parametrize("text", [TRILL, f"contrasts: {TRILL}", f"define: {TRILL}"])
def test_each_shape_serves_each_command(saved, text):
    path = saved(text)
    assert {"trill", "close"} <= set(load_contrasts(path))
    assert load_training(path).contrasts == load_evaluation(path).define == DEFINED


def test_contrasts_among_other_settings(saved):
    path = saved(f"seed: 7\ncontrasts: {TRILL}")
    training, evaluation = load_training(path), load_evaluation(path)
    assert read_definitions(path) == training.contrasts == evaluation.define == DEFINED
    assert (training.seed, evaluation.seed, evaluation.contrasts) == (7, 7, ())

    path = saved(f"contrasts: [trill]\ndefine: {TRILL}")
    assert read_definitions(path) == load_evaluation(path).define == DEFINED
    assert load_evaluation(path).contrasts == ("trill",)


def test_a_contrast_may_have_the_name_of_a_section(saved):
    assert list(read_definitions(saved("define: {positive: m, negative: p}"))) == ["define"]


@pytest.mark.parametrize("load", [load_contrasts, load_training, load_evaluation])
@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("x: {positve: m, negative: p}", "positve"),
        ("contrasts: {x: {positve: m, negative: p}}", "positve"),
        (f"contrast: {TRILL}", "unknown key"),
    ],
)
def test_a_misspelt_key_is_an_error(saved, load, text, named):
    with pytest.raises(SettingsError, match=named):
        load(saved(text))


def test_training_refuses_the_name_of_a_column(saved):
    with pytest.raises(SettingsError, match=r"own\.yaml: the contrast 'nasal' has the name of a built-in"):
        load_training(saved("nasal: {positive: m, negative: p}"))
