import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("PHONOSCOPE_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    """Finds a reference data set by name, or skips the test."""

    def find(name):
        if not (DATA / name).exists():
            pytest.skip(f"needs the data set '{name}', which is not distributed: set PHONOSCOPE_DATA")
        return DATA / name

    return find
