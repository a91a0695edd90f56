"""Each feature's group, example sounds and meaning, for the terminal display and the page."""

import json
from pathlib import Path

GUIDE_PATH = Path(__file__).parent / "data" / "feature-guide.json"


def load_guide() -> dict[str, dict[str, str]]:
    """By column, in the order in which they are shown."""
    return json.loads(GUIDE_PATH.read_bytes())
