"""Training the networks of the `paper` bundle: one per contrast, and two that gate them."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from phonoscope.contrasts import load_contrasts
from phonoscope.errors import CorpusError
from phonoscope.front_end.mfcc import COEFFICIENTS
from phonoscope.progress import track

from ..cache import digest
from ..corpora.corpus import Recording
from .features import plan_shards
from .fitting import LabelledWindows, fit_network
from .gates import gate_examples
from .method import PaperSettings, WindowSettings
from .network import Network
from .phones import Language, tabulate_languages
from .sampling import Sample, as_examples, classes_of, draw_training, seeded

if TYPE_CHECKING:
    import keras

GATES = ("speech", "vowel")
CONTRASTS = ("close", "front", "retroflex", "high_specified", "delayed_release", "anterior", "voiced")
PAPER_HEADS = GATES + CONTRASTS
WINDOW = WindowSettings()


def fit_paper_networks(
    recordings: list[Recording], settings: PaperSettings, seed: int, checkpoints: Path
) -> "keras.Model":
    """A model from MFCC windows [n, 40, 39] to logits [n, PAPER_HEADS], trained on classes of one size.

    A head that `checkpoints` holds for the same data, settings and seed is not trained again.
    """
    shards = plan_shards(recordings, checkpoints / "features")
    for shard in track([shard for shard in shards if not shard.is_computed], "Computing MFCCs"):
        shard.run()
    languages, omissions = tabulate_languages(shards, WINDOW.frames, checkpoints / "phones")
    unreadable = {problem.path for problem in omissions.files}
    readable = [each for each in recordings if unreadable.isdisjoint((each.audio, each.grid))]

    # Drawn first, so that a corpus that lacks a class is refused before any training.
    drawn = {head: _contrast_examples(head, [*languages.values()], settings, seed) for head in CONTRASTS}
    gates = cache(partial(gate_examples, readable, settings.sampling.max_train, seeded(seed, "gates")))
    contents = [language.content for language in languages.values()]
    networks = []
    for head in track(PAPER_HEADS, "Training the paper's networks"):
        truth = drawn[head].truth.tobytes() if head in drawn else None
        path = checkpoints / f"{head}-{digest(contents, truth, settings, seed)}.npz"
        if not path.exists():
            examples = drawn[head] if head in drawn else gates()[head]
            fit_network(examples, WINDOW, settings.network, seeded(seed, head)).network.save(path)
        networks.append(Network.load(path))
    return _as_keras(networks)


def _contrast_examples(
    head: str, languages: Sequence[Language], settings: PaperSettings, seed: int
) -> LabelledWindows:
    contrast = load_contrasts()[head]
    pools = [
        Sample.of(language, classes_of(contrast, language.labels), language.phones())
        for language in languages
    ]
    negatives, positives = np.sum([pool.class_counts for pool in pools], axis=0)
    if min(negatives, positives) < settings.sampling.min_per_class:
        raise CorpusError(
            f"the corpus has {positives} positive and {negatives} negative examples of {head}, "
            f"and a paper bundle needs {settings.sampling.min_per_class} of each"
        )
    return as_examples(draw_training(pools, settings.sampling, seeded(seed, head, "examples")))


def _as_keras(networks: Sequence[Network]) -> "keras.Model":
    import keras

    windows = keras.Input((WINDOW.frames, COEFFICIENTS), name="windows")
    flat = keras.layers.Reshape((WINDOW.frames * COEFFICIENTS,))(windows)
    logits = []
    for network in networks:
        values = flat
        layers = network.unscaled_layers()
        for number, (kernel, bias) in enumerate(layers, 1):
            dense = keras.layers.Dense(len(bias), network.activation if number < len(layers) else None)
            values = dense(values)
            dense.set_weights([kernel, bias])
        logits.append(values)
    return keras.Model(windows, keras.layers.Concatenate()(logits))
