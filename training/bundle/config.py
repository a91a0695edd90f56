"""The YAML that configures `phonoscope train`."""

import re
from pathlib import Path
from typing import Any, Literal

import msgspec

from phonoscope.bundle import Bundle
from phonoscope.columns import NOT_FEATURES
from phonoscope.contrasts import only_defines_contrasts, read_definitions
from phonoscope.errors import BundleError, SettingsError
from phonoscope.formats.settings import load_yaml
from phonoscope.manifest import COLUMN_NAME, PHONE_HEAD
from phonoscope.phonology import FEATURES

from ..data.goals import Goals
from ..data.split import HoldOut
from ..live.settings import LiveSettings
from ..paper.method import PaperSettings

ADAPTATION = {"steps": 1_000, "learning_rate": 0.0005}


class TrainingConfig(Goals, frozen=True, forbid_unknown_fields=True):
    kind: Literal["live", "paper"] = "live"
    hold_out: HoldOut = HoldOut()
    live: LiveSettings = LiveSettings()
    paper: PaperSettings = msgspec.field(default_factory=PaperSettings)
    # For the model card: a line for each source of data, with its licence.
    credits: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in self.contrasts:
            if name in FEATURES or name in NOT_FEATURES:
                raise ValueError(f"the contrast {name!r} has the name of a built-in column")
            if not re.match(COLUMN_NAME, name):
                raise ValueError(f"the contrast {name!r} needs a name of Latin letters, digits, - and _")
        if self.contrasts and self.kind == "paper":
            raise ValueError("only a `live` bundle takes further contrasts")


def _read(path: Path) -> TrainingConfig:
    if not only_defines_contrasts(path):
        return load_yaml(path, TrainingConfig)
    definitions = read_definitions(path)
    try:
        return TrainingConfig(contrasts=definitions)
    except ValueError as error:
        raise SettingsError(f"{path}: {error}") from None


def load_config(path: Path | None, base: Bundle | None = None) -> TrainingConfig:
    """With a `base` to adapt, the defaults are a short gentle run, and the network keeps its shape."""
    config = TrainingConfig() if path is None else _read(path)
    if base is None:
        return config
    if not base.manifest.has(PHONE_HEAD) or config.kind != "live":
        raise BundleError("only a `live` bundle can be adapted")
    try:
        earlier = msgspec.convert(base.manifest.training.config, TrainingConfig)
    except msgspec.ValidationError as error:
        raise BundleError(f"{base.folder}: its training settings are not understood: {error}") from None
    given = {} if path is None else load_yaml(path, dict[str, Any]).get("live") or {}
    changes = {name: value for name, value in ADAPTATION.items() if name not in given}
    changes |= {name: getattr(earlier.live, name) for name in ("channels", "head_channels", "dilations")}
    return msgspec.structs.replace(
        config,
        live=msgspec.structs.replace(config.live, **changes),
        contrasts=earlier.contrasts | config.contrasts,
        credits=earlier.credits + config.credits,
    )
