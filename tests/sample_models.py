"""The models that tests of the sample's alignment run on."""

from pathlib import Path

import pytest

RELEASED = str(Path(__file__).parent / "detector" / "version_1" / "released")  # `live` as 0.1.0 shipped it.
_MISHEARS = pytest.mark.xfail(
    strict=True, reason="the shipped model is unsure of the sample, and hears “near” as [n j uː]"
)
each_model = pytest.mark.parametrize(
    "model", [RELEASED, pytest.param("live", marks=_MISHEARS)], ids=["0.1.0", "live"]
)
