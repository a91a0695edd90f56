"""`python -m phonoscope.training.voice OUT.npz` makes the weights in detector/data/voice.npz."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from phonoscope.files import atomic_write
from phonoscope.progress import track

from .examples import make_examples
from .networks import fit_formant_network, fit_pitch_network


def train_voice(
    out: Path,
    utterances: Annotated[int, typer.Option(min=10, help="Each is a second of a new talker.")] = 24_000,
    steps: Annotated[int, typer.Option(min=1)] = 12_000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train the f0 and formant tracker's networks on synthetic speech."""
    examples = make_examples(track(range(seed * utterances, (seed + 1) * utterances), "Synthesising"))
    weights = fit_pitch_network(examples, steps, seed) | fit_formant_network(examples, steps, seed)
    with atomic_write(out, "wb") as file:
        np.savez(
            file, allow_pickle=False, **{name: array.astype(np.float16) for name, array in weights.items()}
        )


if __name__ == "__main__":
    typer.run(train_voice)
