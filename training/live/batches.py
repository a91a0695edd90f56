"""Examples cut into pieces, shuffled and packed end to end."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from phonoscope.columns import FORECAST_PLACES

from ..data.targets import Targets
from ..data.utterances import Utterance
from .examples import Examples, Labels

DELAY_FRAMES = 5
# A speaker with more speech than this counts for less than their share.
_ENOUGH_SPEECH_S = 180


class Batch(NamedTuple):
    """Arrays with a row for each frame."""

    inputs: np.ndarray
    age: np.ndarray  # Frames since the start of the piece, before which the network must not look.
    now: Labels
    delayed: Labels  # Of the frame that the feature heads answer for.
    opinions: np.ndarray  # The teacher's, of that frame too; no columns without a teacher.


class Batches:
    def __init__(
        self, examples: Examples, utterances: list[Utterance], targets: Targets, noise_share: float
    ) -> None:
        self._examples, self._utterances, self._noise_share = examples, utterances, noise_share
        speech_s: Counter[str] = Counter()
        for utterance in utterances:
            speech_s[utterance.speaker] += utterance.bounds_s[-1]
        weights = np.array([min(1, _ENOUGH_SPEECH_S / speech_s[each.speaker]) ** 0.3 for each in utterances])
        # Retroflexes are the rarest place, and the forecast turns on them.
        retroflex = targets.place == FORECAST_PLACES.index("retroflex")
        weights *= [1 + min(1, 6 * retroflex[each.kinds].mean()) for each in utterances]
        self._thresholds = np.cumsum(weights) / weights.sum()

    def pool(self, rng: np.random.Generator, steps: int, batch_frames: int) -> list[Batch]:
        """Depends on nothing but `rng`, so that a resumed run sees what an unbroken one would."""
        self._examples.restart()
        drawn: list[tuple[np.ndarray, Labels]] = []
        pieces: list[np.ndarray] = []
        total = 0
        while total < steps * batch_frames:
            if rng.random() < self._noise_share:
                drawn.append(self._examples.noise(rng))
            else:
                index = np.searchsorted(self._thresholds[:-1], rng.random())
                drawn.append(self._examples.speech(rng, self._utterances[index]))
            count = len(drawn[-1][0])
            pieces += np.array_split(total + np.arange(count), max(1, round(count / rng.uniform(150, 300))))
            total += count

        shuffled = [pieces[index] for index in rng.permutation(len(pieces))]
        order = np.concatenate(shuffled)[: steps * batch_frames].reshape(steps, batch_frames)
        age = np.concatenate([np.arange(len(piece)) for piece in shuffled])[: order.size].reshape(order.shape)
        inputs = np.concatenate([each for each, _ in drawn])
        fields = [np.concatenate(field) for field in zip(*(labels for _, labels in drawn), strict=True)]
        positions, opinions = fields[-1], self._examples.opinions
        fields = [field.astype(np.int32 if field.dtype.kind == "i" else np.float32) for field in fields]
        batches = []
        for frames, ages in zip(
            order, np.minimum(age, np.arange(batch_frames)).astype(np.int32), strict=True
        ):
            delayed = Labels(*(field[frames - DELAY_FRAMES] for field in fields))
            delayed.weight[ages < DELAY_FRAMES] = 0
            taught = np.zeros((batch_frames, 0), np.float32)
            if opinions is not None:
                taught = opinions.at(positions[frames - DELAY_FRAMES])
            batches.append(
                Batch(inputs[frames], ages, Labels(*(field[frames] for field in fields)), delayed, taught)
            )
        return batches
