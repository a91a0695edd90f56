"""The shipped bundles, and a synthesised recording to try them on."""

from pathlib import Path

FOLDER = Path(__file__).parent
SHIPPED = ("live", "paper")
SAMPLE = FOLDER / "synthesised-sample.flac"
