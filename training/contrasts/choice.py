"""The contrasts that a configuration asks for, as classes of a corpus's labels."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import get_args

from phonoscope.contrasts import Contrast, load_contrasts
from phonoscope.errors import SettingsError

from ..paper.sampling import classes_of
from .config import Config, FeatureSystem
from .feature_systems import FeatureTable

PAPER_CONTRASTS = (
    "p-f",
    "voiced",
    "close",
    "front",
    "retroflex",
    "high_specified",
    "delayed_release",
    "anterior",
)


class ChosenContrasts:
    """Checks the names at once, before any audio is read. A table's feature is named like `phoible:high`."""

    def __init__(self, config: Config) -> None:
        own = {name: Contrast.define(name, definition) for name, definition in config.define.items()}
        self._defined = load_contrasts() | own
        prefixes = {name.partition(":")[0].lower() for name in config.contrasts}.union(config.sweep)
        self._tables = {
            system: FeatureTable.load(system, config.phoible)
            for system in get_args(FeatureSystem)
            if system in prefixes
        }
        features = {
            system: [f"{system}:{feature}" for feature in table.features]
            for system, table in self._tables.items()
        }
        known = [*self._defined, *(name for names in features.values() for name in names)]
        named = [name if name in known else name.lower() for name in config.contrasts]
        for name in named:
            if name not in known:
                close = get_close_matches(name, known, 1)
                hint = f"did you mean {close[0]!r}?" if close else f"there are {', '.join(known)}"
                raise SettingsError(f"there is no contrast {name!r}; {hint}")
        swept = [name for system in config.sweep for name in features[system]]
        self.names = list(dict.fromkeys([*named, *swept] or [*PAPER_CONTRASTS, *own]))

    def classes(self, name: str, labels: Collection[str]) -> dict[str, bool]:
        if name in self._defined:
            return classes_of(self._defined[name], labels)
        system, _, feature = name.partition(":")
        return self._tables[system].classes(feature, labels)

    def notes(self, labels: Collection[str]) -> list[str]:
        return [
            f"Not in the {system} table, so left out of its contrasts: {' '.join(missing)}."
            for system, table in self._tables.items()
            if (missing := sorted(label for label in labels if table.values(label) is None))
        ]
