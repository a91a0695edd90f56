"""Everything that the networks of a `live` bundle learn from and are calibrated on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonoscope.front_end.bands import BandFrontEnd
from phonoscope.timing import HOP_S

from .augmentation import ONLY_SLOWER, Augmentation
from .examples import Augmenter, Example
from .goals import Goals
from .surroundings import Surroundings
from .targets import Targets, make_targets
from .utterances import Store

_MAX_CALIBRATION_FRAMES = 300_000


@dataclass(frozen=True)
class Material:
    store: Store
    calibration: Store
    features: tuple[str, ...]
    phones: tuple[str, ...]
    goals: Goals
    front_end: BandFrontEnd
    surroundings: Surroundings

    @property
    def seed(self) -> int:
        return self.goals.seed

    @cached_property
    def targets(self) -> Targets:
        return make_targets(self.store.counts, self.features, self.phones, self.goals)

    @cached_property
    def calibration_targets(self) -> Targets:
        return make_targets(self.calibration.counts, self.features, self.phones, self.goals)

    def augmenter(self, shares: Augmentation) -> Augmenter:
        return Augmenter(self.store, self.targets, self.surroundings, shares, self.front_end)

    def calibration_speech(self) -> Example:
        """Held-out utterances end to end, drawn as in training so that no language sways the rest."""
        held_out = Augmenter(
            self.calibration, self.calibration_targets, self.surroundings, ONLY_SLOWER, self.front_end
        )
        rng, parts = np.random.default_rng(self.seed), []
        wanted = min(3 * self.calibration.duration_s / HOP_S, _MAX_CALIBRATION_FRAMES)
        while wanted > 0:
            parts.append(held_out.draw(rng))
            wanted -= len(parts[-1].rows)
        return Example.join(parts)
