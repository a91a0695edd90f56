"""What `phonoscope evaluate contrasts` runs: the method, and which cells to apply it to."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from phonoscope.contrasts import ContrastDefinition, only_defines_contrasts, read_definitions
from phonoscope.errors import SettingsError
from phonoscope.formats.settings import load_yaml

from ..paper.method import NetworkSettings, SamplingSettings, WindowSettings

DNN = "dnn"  # the paper's network, trained afresh for each row of a grid
LIVE_ARCHITECTURE = "live-architecture"  # the `live` bundle's recipe, likewise

Grid = Literal["languages", "families", "held-out"]
FeatureSystem = Literal["phoible", "panphon"]


class Protocol(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """All the settings that a cell's figures depend on."""

    window: WindowSettings = WindowSettings()
    sampling: SamplingSettings = SamplingSettings()
    network: NetworkSettings = NetworkSettings()
    repeats: Annotated[int, msgspec.Meta(ge=1, le=100)] = 3
    search_trials: Annotated[int, msgspec.Meta(ge=0, le=10_000)] = 0
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] = 0


class Config(Protocol, frozen=True, forbid_unknown_fields=True):
    contrasts: tuple[str, ...] = ()  # none: the paper's eight and those of `define`, or else the sweep
    define: dict[str, ContrastDefinition] = {}
    sweep: tuple[FeatureSystem, ...] = ()
    phoible: str | None = None  # the path of its table of segments; none: download it
    models: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] = (DNN,)
    grids: tuple[Grid, ...] = ()  # none: the paper's tables
    hold_out: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()  # none: all
    families: dict[str, tuple[str, ...]] = {}
    sex: Literal["f", "m"] | None = None
    recurring_speakers: Literal["guess", "same", "different"] = "guess"
    training: dict[str, Any] = {}  # for LIVE_ARCHITECTURE: what `phonoscope train --config` takes
    training_noise: str | None = None  # and the folder that its `--noise` takes

    @property
    def protocol(self) -> Protocol:
        return Protocol(*(getattr(self, name) for name in Protocol.__struct_fields__))


class _ConfigFile(Config, frozen=True, forbid_unknown_fields=True):
    """`contrasts` may define them, as it does for `train`."""

    contrasts: tuple[str, ...] | dict[str, ContrastDefinition] = ()  # type: ignore[assignment]


def load_config(path: Path | None, **options: Any) -> Config:
    """The YAML file's settings, under those options that are not None. A list's items may hold commas."""
    if path is not None and only_defines_contrasts(path):
        settings = msgspec.to_builtins(Config(define=read_definitions(path)))
    else:
        settings = msgspec.to_builtins(Config() if path is None else load_yaml(path, _ConfigFile))
    if isinstance(settings["contrasts"], dict):
        settings["define"] |= settings.pop("contrasts")
    for name in "phoible", "training_noise":
        if path is not None and settings[name]:
            settings[name] = str(path.absolute().parent / Path(settings[name]).expanduser())
    for name, option in options.items():
        if isinstance(option, list) and name != "models":
            option = [part.strip() for item in option for part in item.split(",") if part.strip()]
        if option is not None:
            settings[name] = option
    try:
        config = msgspec.convert(settings, Config)
    except msgspec.ValidationError as error:
        raise SettingsError(str(error).replace("`$.", "`")) from None
    if config.hold_out and set(config.grids) - {"held-out"}:
        raise SettingsError("--hold-out goes with no other grid than held-out")
    if min(config.sampling.max_train, config.sampling.max_test) < 2 * config.sampling.min_per_class:
        raise SettingsError("`max_train` and `max_test` must be at least twice `min_per_class`")
    return config
