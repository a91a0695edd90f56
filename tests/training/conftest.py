import shutil

import pytest
from contrast_corpus import write_corpus


@pytest.fixture(scope="session")
def tones(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("tones"))


@pytest.fixture
def editable_tones(tones, tmp_path):
    return shutil.copytree(tones, tmp_path / "corpus")
