"""The `live` architecture under the held-out protocol: a bundle trained without the test languages."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from phonoscope.bundle import MANIFEST
from phonoscope.errors import SettingsError
from phonoscope.formats.audio import find_audio

from ..bundle.config import TrainingConfig
from ..bundle.train import train_bundle
from ..cache import digest
from ..corpora.corpus import Recording
from ..data.surroundings import Recorded
from .config import Config


@dataclass(frozen=True)
class LiveTraining:
    recordings: list[Recording]
    config: TrainingConfig
    noises: list[Path]
    folder: Path

    @classmethod
    def plan(cls, recordings: list[Recording], config: Config, bundles: Path) -> "LiveTraining":
        contents = [
            (each.language, each.speaker, each.sentence, each.audio, each.grid) for each in recordings
        ]
        settings = _training_config(config)
        noises = find_audio(config.training_noise) if config.training_noise else []
        name = digest(contents, settings, [(noise.stem, noise) for noise in noises])
        return cls(recordings, settings, noises, bundles / name)

    @property
    def is_done(self) -> bool:
        return (self.folder / MANIFEST).exists()

    @property
    def cost(self) -> float:
        return 1

    def run(self) -> None:
        train_bundle(self.recordings, self.folder, self.config, recorded=Recorded(self.noises))


def _training_config(config: Config) -> TrainingConfig:
    # The bundle's own test set would only cost training data: the held-out languages are the test.
    defaults = {"seed": config.seed, "hold_out": {"test": 0}}
    try:
        return msgspec.convert(defaults | config.training, TrainingConfig, strict=False)
    except msgspec.ValidationError as error:
        raise SettingsError(f"under `training`: {str(error).replace('`$.', '`')}") from None
