"""Results other than rows, as the JSON that `listen` and the WebSocket send."""

from dataclasses import asdict
from typing import Any

import msgspec

from ..frames import Forecast, HeardPhone
from .export import column_decimals


def forecast_json(forecast: Forecast) -> bytes:
    return msgspec.json.encode({"type": "forecast", **rounded(asdict(forecast))})


def phone_json(phone: HeardPhone) -> bytes:
    return msgspec.json.encode({"type": "phone", **rounded(asdict(phone))})


def rounded(value: Any, name: str = "") -> Any:
    """Every float inside, to as many decimals as a column of its name has."""
    if isinstance(value, dict):
        return {key: rounded(each, key) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(each, name) for each in value]
    decimals = column_decimals("time" if name in ("start", "end", "duration") else name)
    return round(float(value), decimals) if isinstance(value, float) else value
