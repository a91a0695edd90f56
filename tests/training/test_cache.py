import numpy as np
import pytest

from phonoscope.training.cache import cached_array, digest


def test_a_name_follows_content_and_not_place(tmp_path):
    for name, text in ("a", "one"), ("b", "one"), ("c", "two"):
        (tmp_path / name).write_text(text)
    assert digest(tmp_path / "a") == digest(tmp_path / "b") != digest(tmp_path / "c")
    assert digest(np.arange(8)[::2]) == digest(np.arange(0, 8, 2)) != digest(np.arange(4))


@pytest.mark.parametrize("bytes_left", [0, 20, 200])
def test_an_array_is_computed_once_unless_its_file_was_cut(tmp_path, bytes_left):
    path = cached_array(tmp_path, "a", lambda: np.arange(100))
    assert np.load(cached_array(tmp_path, "a", lambda: np.zeros(1))).tolist() == list(range(100))
    path.write_bytes(path.read_bytes()[:bytes_left])
    assert np.load(cached_array(tmp_path, "a", lambda: np.zeros(1))).tolist() == [0]
