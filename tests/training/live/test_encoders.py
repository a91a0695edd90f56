import ast

import numpy as np
import pytest
from safetensors.numpy import save_file
from small_encoders import REFERENCE, SOUND, made_up

from phonoscope.errors import SettingsError
from phonoscope.training.live.teacher.encodings import Encoder

OLD_NAMES = {"parametrizations.weight.original0": "weight_g", "parametrizations.weight.original1": "weight_v"}


@pytest.mark.parametrize(("kind", "renamed"), [("whisper", {}), ("wav2vec2", {}), ("wav2vec2", OLD_NAMES)])
def test_an_encoder_agrees_with_the_reference_implementation(tmp_path, kind, renamed):
    with np.load(REFERENCE) as reference:
        expected, shapes = reference[kind], ast.literal_eval(str(reference[f"{kind}_shapes"]))
    weights = {name: made_up(name, shape) for name, shape in shapes.items()}
    for new, old in renamed.items():
        weights = {name.replace(new, old): array for name, array in weights.items()}
    save_file(weights, tmp_path / "model.safetensors")
    found = Encoder(str(tmp_path), tmp_path).network.encode(SOUND)
    # bfloat16, where it is used, has three digits.
    assert np.std(found - expected) < 0.03 * np.std(expected)


def test_another_kind_of_model_is_named(tmp_path):
    save_file({"embeddings.weight": np.ones(2)}, tmp_path / "model.safetensors")
    with pytest.raises(SettingsError, match="neither Whisper nor"):
        Encoder(str(tmp_path), tmp_path)
