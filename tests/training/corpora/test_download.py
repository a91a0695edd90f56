import hashlib
import random

import pytest
from file_server import serve_files

from phonoscope.errors import CorpusError
from phonoscope.training.corpora import download as downloading
from phonoscope.training.corpora.download import ATTEMPTS, CHUNK_BYTES, download, remote_bytes

CONTENT = random.Random(0).randbytes((ATTEMPTS + 2) * CHUNK_BYTES)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def server():
    with serve_files({"/a.zip": CONTENT}) as server:
        yield server


def break_off(server, folder):
    server.break_after_bytes = CHUNK_BYTES
    with pytest.raises(CorpusError, match="again to resume"):
        download(f"{server.url}/a.zip", folder)
    assert not (folder / "a.zip").exists()
    server.break_after_bytes = None


def test_a_file_is_fetched_once(server, tmp_path):
    for _ in range(2):
        assert download(f"{server.url}/a.zip", tmp_path, sha256=SHA256).read_bytes() == CONTENT
    assert server.sent_bytes == remote_bytes(f"{server.url}/a.zip") == len(CONTENT)
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]


def test_the_default_folder_is_the_users_cache(server, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name, **_: tmp_path / name)
    assert download(f"{server.url}/a.zip", name="b.zip") == tmp_path / "phonoscope" / "b.zip"


def test_a_second_run_fetches_only_the_rest(server, tmp_path):
    break_off(server, tmp_path)
    assert download(f"{server.url}/a.zip", tmp_path, sha256=SHA256).read_bytes() == CONTENT
    assert server.sent_bytes == len(CONTENT)


def test_a_few_broken_connections_are_ridden_out(server, tmp_path):
    server.break_after_bytes = len(CONTENT) // 2
    assert download(f"{server.url}/a.zip", tmp_path).read_bytes() == CONTENT


def test_a_server_without_ranges_starts_again(server, tmp_path):
    break_off(server, tmp_path)
    server.ranges = False
    assert download(f"{server.url}/a.zip", tmp_path).read_bytes() == CONTENT


def test_two_editions_are_never_spliced(server, tmp_path):
    break_off(server, tmp_path)
    server.files["/a.zip"] = CONTENT[::-1]
    assert download(f"{server.url}/a.zip", tmp_path).read_bytes() == CONTENT[::-1]


@pytest.mark.parametrize("held", [CONTENT, CONTENT + b"more"], ids=["whole", "too long"])
def test_a_run_killed_after_the_last_byte(server, tmp_path, held):
    break_off(server, tmp_path)
    (tmp_path / "a.zip.part").write_bytes(held)
    assert download(f"{server.url}/a.zip", tmp_path).read_bytes() == CONTENT


def test_a_wrong_checksum_keeps_nothing(server, tmp_path):
    with pytest.raises(CorpusError, match="damaged"):
        download(f"{server.url}/a.zip", tmp_path, sha256="0" * 64)
    assert not list(tmp_path.iterdir())


def test_a_damaged_copy_is_fetched_again(server, tmp_path):
    (tmp_path / "a.zip").write_bytes(b"damaged")
    assert download(f"{server.url}/a.zip", tmp_path, sha256=SHA256).read_bytes() == CONTENT


def test_a_missing_file_is_named(server, tmp_path):
    with pytest.raises(CorpusError, match=r"b\.zip: the server answered 404"):
        download(f"{server.url}/b.zip", tmp_path)


def test_a_file_over_the_limit_is_refused_at_once(server, tmp_path, monkeypatch):
    monkeypatch.setattr(downloading, "MAX_DOWNLOAD_BYTES", len(CONTENT) - 1)
    with pytest.raises(CorpusError, match="over the limit"):
        download(f"{server.url}/a.zip", tmp_path)
    assert (tmp_path / "a.zip.part").stat().st_size == 0
