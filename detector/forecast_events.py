"""A forecast as the JSON object that both `listen` and the WebSocket send."""

from dataclasses import asdict

import msgspec

from phonoscope.export import column_decimals
from phonoscope.frames import Forecast


def forecast_json(forecast: Forecast) -> bytes:
    fields = {
        name: value if isinstance(value, str) else round(float(value), column_decimals(name))
        for name, value in asdict(forecast).items()
    }
    return msgspec.json.encode({"type": "forecast", **fields})
