"""The YAML that configures `phonoscope train`."""

import re
from pathlib import Path
from typing import Any, Literal

import msgspec

from phonoscope.bundle import Bundle, load_bundle
from phonoscope.columns import NOT_FEATURES
from phonoscope.contrasts import only_defines_contrasts, read_definitions
from phonoscope.errors import BundleError, SettingsError
from phonoscope.formats.settings import load_yaml
from phonoscope.manifest import COLUMN_NAME, PHONE_HEAD, VOWEL_HEAD
from phonoscope.phonology import FEATURES

from ..data.goals import Goals
from ..data.split import HoldOut
from ..forecast.settings import ForecastSettings
from ..live.settings import LiveSettings
from ..paper.method import PaperSettings

ADAPTATION: dict[str, dict[str, float]] = {
    "live": {"steps": 1_000, "learning_rate": 0.0005},
    "forecast": {"learning_rate": 0.0005},
}
_SHAPES = {
    "live": ("channels", "head_channels", "dilations", "phone_dilations", "phone_delay_frames"),
    "forecast": ("channels", "hidden"),
}


class TrainingConfig(Goals, frozen=True, forbid_unknown_fields=True):
    kind: Literal["live", "paper"] = "live"
    hold_out: HoldOut = HoldOut()
    live: LiveSettings = LiveSettings()
    forecast: ForecastSettings = ForecastSettings()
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


def load_config(path: Path | None, base: Bundle | None = None, adapt: bool = True) -> TrainingConfig:
    """With a `base` to adapt, the defaults are a short gentle run, and the networks keep their shapes.

    Without `adapt`, parts of it are to be made anew, and the defaults are the settings that made it.
    """
    config = TrainingConfig() if path is None else _read(path)
    if base is None:
        return config
    if not base.manifest.has(PHONE_HEAD) or config.kind != "live":
        raise BundleError("only a `live` bundle can be adapted")
    earlier = _config_of(base)
    given = {} if path is None or only_defines_contrasts(path) else load_yaml(path, dict[str, Any])
    changes: dict[str, Any] = {"contrasts": earlier.contrasts | config.contrasts}
    if not adapt:
        changes = {name: getattr(earlier, name) for name in config.__struct_fields__ if name not in given}
        return msgspec.structs.replace(config, **changes | {"contrasts": earlier.contrasts})
    for part, source in ("live", earlier), ("forecast", _config_of(forecast_base(base))):
        own = {name: value for name, value in ADAPTATION[part].items() if name not in (given.get(part) or {})}
        own |= {name: getattr(getattr(source, part), name) for name in _SHAPES[part]}
        changes[part] = msgspec.structs.replace(getattr(config, part), **own)
    return msgspec.structs.replace(config, **changes)


def forecast_base(base: Bundle) -> Bundle:
    """The bundle whose forecast network is adapted: the shipped one, where the base has none of its own."""
    return base if base.manifest.has(VOWEL_HEAD) else load_bundle("live")


def _config_of(bundle: Bundle) -> TrainingConfig:
    manifest = bundle.manifest
    try:
        config = msgspec.convert(manifest.training.config, TrainingConfig)
    except msgspec.ValidationError as error:
        raise BundleError(f"{bundle.folder}: its training settings are not understood: {error}") from None
    if manifest.has(VOWEL_HEAD):
        return config
    # Version 1 has no further blocks for phones.
    delay_frames = next(iter(manifest.networks.values())).heads[PHONE_HEAD].delay_frames
    live = msgspec.structs.replace(config.live, phone_dilations=(), phone_delay_frames=delay_frames)
    return msgspec.structs.replace(config, live=live)
