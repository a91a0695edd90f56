import errno

import pytest

from phonoscope.errors import OutputError, PhonoscopeError
from phonoscope.files import atomic_write, read_text


def test_a_file_appears_only_when_it_is_whole(tmp_path):
    path = tmp_path / "new" / ("x" * 250)
    with atomic_write(path) as file:
        file.write("ʈ\n")
        file.flush()
        assert not path.exists()
    assert path.read_bytes() == "ʈ\n".encode()


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), OutputError)],
)
def test_a_fault_leaves_the_earlier_file_and_nothing_else(tmp_path, fault, seen):
    (tmp_path / "a").write_text("earlier")
    with pytest.raises(seen), atomic_write(tmp_path / "a", "wb") as file:
        file.write(b"half")
        raise fault
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "a").touch()
    with pytest.raises(OutputError, match="a is not a folder"), atomic_write(tmp_path / "a" / "b"):
        pass


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_text_in_any_ordinary_encoding(tmp_path, encoding):
    (tmp_path / "a").write_bytes("sœur “é”\r\nð\r".encode(encoding))
    assert read_text(tmp_path / "a") == "sœur “é”\nð\n"


def test_text_past_the_limit_or_missing_is_refused(tmp_path):
    (tmp_path / "a").write_text("x" * 11)
    with pytest.raises(PhonoscopeError, match="larger than"):
        read_text(tmp_path / "a", max_bytes=10)
    with pytest.raises(PhonoscopeError, match="b: no such file"):
        read_text(tmp_path / "b")
