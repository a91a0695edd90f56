"""The names of the columns that are not features, in the order of a row."""

from collections.abc import Iterable
from difflib import get_close_matches

from .errors import SettingsError

FORECAST_PLACES = ("labial", "dental", "retroflex", "palatal", "velar")
FORECAST_MANNERS = ("stop", "nasal", "fricative", "liquid", "glide")

MEASURES = ("intensity", "f0", "f1", "f2", "f3")
FORECASTS = tuple(f"next_{name}" for name in ("consonant", *FORECAST_PLACES, *FORECAST_MANNERS))
FORMANT_RETROFLEX = "formant_retroflex"
NOT_FEATURES = ("time", *MEASURES, *FORECASTS, FORMANT_RETROFLEX)


def choose_columns(available: tuple[str, ...], wanted: Iterable[str] | str | None) -> tuple[str, ...]:
    """`time`, then the wanted columns in the order asked. A string holds names between commas."""
    if wanted is None:
        return available
    names = [name.strip() for name in (wanted.split(",") if isinstance(wanted, str) else wanted)]
    for name in names:
        if name and name not in available:
            close = get_close_matches(name.lower(), available, 1, 0.75)
            hint = f"did you mean {close[0]!r}?" if close else f"it has {', '.join(available)}"
            raise SettingsError(f"the model has no column {name[:80]!r}; {hint}")
    return tuple(dict.fromkeys(["time", *filter(None, names)]))
