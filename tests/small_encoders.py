"""Tiny encoders with made-up weights, and the sound that they are tried on.

`small_encoders.npz` holds what Hugging Face Transformers makes of them. With it and PyTorch installed,
running this file writes that anew.
"""

import zlib
from pathlib import Path

import numpy as np

REFERENCE = Path(__file__).with_suffix(".npz")
SOUND = np.float32(
    np.sin(np.arange(4000) ** 1.4 / 50) * np.hanning(4000) + np.sin(np.arange(4000.0) ** 2) / 50
)
SOUND *= 0.5 / np.abs(SOUND).max()


def made_up(name, shape):
    values = np.random.RandomState(zlib.crc32(name.encode())).normal(size=shape)
    if name.endswith(("norm.weight", "original0")):
        return np.float32(1 + values / 10)
    return np.float32(values / np.sqrt(np.prod(shape[1:]) if len(shape) > 1 else 100))


def write_reference():
    import torch
    import transformers as hf

    def filled(model, prefix):
        shapes = {prefix + name: tuple(each.shape) for name, each in model.state_dict().items()}
        model.load_state_dict(
            {name.removeprefix(prefix): torch.tensor(made_up(name, shapes[name])) for name in shapes}
        )
        return model.eval(), repr(shapes)

    sizes = {"hidden_size": 128, "num_attention_heads": 2, "intermediate_size": 64, "num_hidden_layers": 6}
    wav2vec2, wav2vec2_shapes = filled(
        hf.Wav2Vec2Model(hf.Wav2Vec2Config(conv_dim=[16] * 7, **sizes)), "wav2vec2."
    )
    sizes = {"d_model": 128, "encoder_attention_heads": 2, "encoder_ffn_dim": 64, "encoder_layers": 6}
    config = hf.WhisperConfig(max_source_positions=13, decoder_attention_heads=2, decoder_layers=1, **sizes)
    whisper, whisper_shapes = filled(hf.WhisperModel(config).encoder, "model.encoder.")
    values = hf.Wav2Vec2FeatureExtractor()(SOUND, sampling_rate=16000, return_tensors="pt").input_values
    # It drops the last frame, so the sound is made one frame longer in the way that it pads.
    longer = np.pad(SOUND, (0, 200), "reflect")
    logs = hf.WhisperFeatureExtractor()(longer, sampling_rate=16000, padding="longest", return_tensors="pt")
    with torch.no_grad():
        layers = whisper(logs.input_features, output_hidden_states=True).hidden_states
        np.savez_compressed(
            REFERENCE,
            wav2vec2=wav2vec2(values, output_hidden_states=True).hidden_states[5][0],
            whisper=torch.cat([layers[2][0], layers[4][0]], 1),
            wav2vec2_shapes=wav2vec2_shapes,
            whisper_shapes=whisper_shapes,
        )


if __name__ == "__main__":
    write_reference()
