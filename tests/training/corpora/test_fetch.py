"""Against a loopback server with OpenSLR's paths, and archives laid out as each real one is."""

import hashlib
import io
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor

import msgspec
import numpy as np
import pytest
from audio_files import wav_bytes
from file_server import serve_files
from typer.testing import CliRunner

from phonoscope.cli.corpus import app
from phonoscope.errors import CorpusError, LabelError, SettingsError
from phonoscope.training.corpora import archives
from phonoscope.training.corpora.corpus import survey_corpus
from phonoscope.training.corpora.fetch import Fetcher
from phonoscope.training.corpora.recipes import choose_recipes

WAV = wav_bytes(np.random.default_rng(0).uniform(-0.1, 0.1, 1600).astype(np.float32))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, target in links:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, target
            archive.addfile(link)
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


@pytest.fixture
def server():
    files = {
        "/resources/79/kn_in_female.zip": zipped(
            {"line_index.tsv": "knf_01234_0001\tಹಣ್ಣು \\n\n", "knf_01234_0001.wav": WAV, "LICENSE": "…"}
        ),
        "/resources/79/kn_in_male.zip": zipped(
            {"knm_05678_0002.wav": WAV, "line_index.tsv": 'knm_05678_0002\t"ಕನ್ನಡ\r\n'}
        ),
        "/resources/41/jv_id_female.zip": zipped(
            {
                "jv_id_female/line_index.tsv": "jvf_00264_0003\t\tteng_prep t_letter-en\nbroken line\n",
                "jv_id_female/wavs/jvf_00264_0003.wav": WAV,
                "__MACOSX/jv_id_female/wavs/._jvf_00264_0003.wav": "",
            }
        ),
        "/resources/30/si_lk.tar.gz": tarred({"sin_2241_0004.wav": WAV, "sin_2241_0005.wav": WAV}),
        "/resources/30/si_lk.lines.txt": '( sin_2241_0004 " අම්මා " )\n'.encode(),
        "/resources/61/es_ar_female.zip": zipped({"arf_00295_0006.wav": WAV}),
        "/resources/61/line_index_female.tsv": "arf_00295_0006\t¿Qué?\n".encode(),
        "/jv/data/lexicon.tsv": b"teng\tt ex ng\n",
        "/si/data/lexicon.tsv": "අම්මා\ta m m aː\n".encode(),
    }
    with serve_files(files) as server:
        yield server


def fetch(server, folder, *names, female_only=False):
    """With the checksums of this server's archives in place of the real ones."""
    recipes = choose_recipes(names, female_only)
    for name, recipe in recipes.items():
        contents = [server.files[f"/resources/{recipe.resource}/{each.name}"] for each in recipe.archives]
        own = [
            msgspec.structs.replace(each, sha256=each.sha256 and hashlib.sha256(content).hexdigest())
            for each, content in zip(recipe.archives, contents, strict=True)
        ]
        recipes[name] = msgspec.structs.replace(recipe, archives=tuple(own))
    fetcher = Fetcher(folder, server.url, server.url)
    return [fetcher.fetch(item) for item in fetcher.plan(recipes)]


def command(server, folder, *arguments, answer=None):
    options = ["--out", str(folder), "--mirror", server.url, "--lexicon-mirror", server.url]
    return CliRunner().invoke(app, ["fetch", *arguments, *options], input=answer)


def test_each_layout_becomes_the_same_kind_of_corpus(server, tmp_path):
    fetch(server, tmp_path, "kn")
    said = fetch(server, tmp_path, "jv", "si", "es-ar", female_only=True)
    survey = survey_corpus(tmp_path)
    assert [(each.speaker, each.sex, each.source, each.text) for each in survey.unaligned] == [
        ("kn/knf_01234", "f", "openslr-79", "ಹಣ್ಣು"),
        ("kn/knm_05678", "m", "openslr-79", '"ಕನ್ನಡ'),
        ("jv/jvf_00264", "f", "openslr-41", "teng t_letter-en"),
        ("si/sin_2241", "", "openslr-30", "අම්මා"),
        ("si/sin_2241", "", "openslr-30", ""),
        ("es/arf_00295", "f", "openslr-61", "¿Qué?"),
    ]
    assert all(each.audio.read_bytes() == WAV for each in survey.unaligned)
    assert not survey.problems
    assert "si_lk.tar.gz: 2 recordings, 1 with no text" in said
    assert (tmp_path / "jv/lexicon.tsv").read_bytes() == server.files["/jv/data/lexicon.tsv"]
    assert "CC BY-SA" in (tmp_path / "kn/openslr-79.licence").read_text("utf-8")
    assert not [path for path in (tmp_path / ".downloads").rglob("*") if path.is_file()]


def test_sinhala_prompts_give_the_missing_texts_even_to_a_corpus_fetched_before(server, tmp_path):
    fetch(server, tmp_path / "old", "si")
    server.files["/si/data/prompts.tsv"] = "sin_2241_0004\tඅප\nsin_2241_0005\tමම\n".encode()
    for folder in (tmp_path / "old", tmp_path / "new"):
        assert fetch(server, folder, "si")[-1] == "si/prompts.tsv: texts for 1 more recordings"
        assert [each.text for each in survey_corpus(folder).unaligned] == ["අම්මා", "මම"]
        assert fetch(server, folder, "si") == []


def test_runs_at_once_keep_each_others_rows(server, tmp_path):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: fetch(server, tmp_path, name), ["kn", "si", "kn"]))
    survey = survey_corpus(tmp_path)
    assert sorted(each.language for each in survey.unaligned) == ["kn", "kn", "si", "si"]
    assert not survey.problems


def test_a_second_run_fetches_only_what_is_missing_and_keeps_corrections(server, tmp_path):
    fetch(server, tmp_path, "kn")
    assert fetch(server, tmp_path, "kn") == []
    index = tmp_path / "index.tsv"
    index.write_text(index.read_text("utf-8").replace("ಹಣ್ಣು", "ಹೆಣ್ಣು"), "utf-8")
    (tmp_path / "kn/knf_01234/knf_01234_0001.wav").unlink()
    assert fetch(server, tmp_path, "kn") == ["kn_in_female.zip: 1 recordings"]
    assert [each.text for each in survey_corpus(tmp_path).unaligned] == ["ಹೆಣ್ಣು", '"ಕನ್ನಡ']


def test_an_interrupted_unpacking_resumes_without_the_server(server, tmp_path, monkeypatch):
    def interrupted(archive):
        yield "knm_05678_0002.wav", WAV
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("phonoscope.training.corpora.fetch.read_members", interrupted)
        fetch(server, tmp_path, "kn")
    fetch(server, tmp_path, "kn")
    assert [each.sex for each in survey_corpus(tmp_path).unaligned] == ["f", "m"]
    assert server.sent_bytes == sum(len(file) for path, file in server.files.items() if "/79/" in path)


def test_the_users_own_recordings_stay_in_the_corpus(server, tmp_path):
    (tmp_path / "kn/me").mkdir(parents=True)
    (tmp_path / "kn/me/one.wav").write_bytes(WAV)
    fetch(server, tmp_path, "kn", female_only=True)
    assert [each.speaker for each in survey_corpus(tmp_path).unaligned] == ["kn/me", "kn/knf_01234"]


def test_nothing_is_unpacked_outside_the_folder(server, tmp_path):
    names = ["../../../sin_2241_0004.wav", f"{tmp_path}/sin_2241_0005.wav", "up/sin_2241_0006.wav", "../x"]
    links = [("up", str(tmp_path)), ("sin_2241_0007.wav", "sin_2241_0004.wav")]
    server.files["/resources/30/si_lk.tar.gz"] = tarred(dict.fromkeys(names, WAV), links)
    fetch(server, tmp_path / "corpus", "si")
    assert [path.name for path in tmp_path.iterdir()] == ["corpus"]
    assert sorted(path.name[-8:-4] for path in tmp_path.glob("corpus/si/*/*")) == ["0004", "0005", "0006"]


@pytest.mark.parametrize(("name", "path"), [("si", "30/si_lk.tar.gz"), ("es-AR", "61/es_ar_female.zip")])
def test_damage_is_caught_without_a_published_checksum(server, tmp_path, name, path):
    whole = server.files[f"/resources/{path}"]
    server.files[f"/resources/{path}"] = whole[:1000] + bytes([whole[1000] ^ 1]) + whole[1001:]
    with pytest.raises(CorpusError, match="damaged"):
        fetch(server, tmp_path, name, female_only=True)
    assert not list(tmp_path.rglob("*.wav"))
    server.files[f"/resources/{path}"] = whole
    fetch(server, tmp_path, name, female_only=True)
    assert survey_corpus(tmp_path).unaligned


@pytest.mark.parametrize("name", ["si", "kn"])
@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_MEMBER_BYTES", "MAX_MEMBERS"])
def test_an_archive_past_a_limit_is_refused(server, tmp_path, monkeypatch, name, limit):
    monkeypatch.setattr(archives, limit, 1)
    with pytest.raises(CorpusError, match="limit"):
        fetch(server, tmp_path, name)


def test_a_web_page_is_not_kept_as_a_lexicon(server, tmp_path):
    server.files["/si/data/lexicon.tsv"] = b"<html> <title>Log in</title>"
    with pytest.raises(LabelError):
        fetch(server, tmp_path, "si")
    assert not list(tmp_path.rglob("lexicon.tsv"))


def test_licence_and_size_come_before_any_download(server, tmp_path):
    result = command(server, tmp_path / "corpus", "kn", "si", answer="n\n")
    assert all(words in result.output for words in ("CC BY-SA 4.0", "CC BY 4.0", "980.8 MB", "1.8 GB"))
    assert (result.exit_code, server.sent_bytes, list(tmp_path.iterdir())) == (1, 0, [])


def test_the_published_checksum_is_insisted_on_unless_waived(server, tmp_path):
    assert "SHA-256" in str(command(server, tmp_path, "kn", "--yes").exception)
    assert command(server, tmp_path, "kn", "--no-checksums", answer="y\n").exit_code == 0
    assert len(survey_corpus(tmp_path).unaligned) == 2


def test_names():
    languages = {name[:2] for name in choose_recipes(["paper"])}
    assert languages == {"bn", "gu", "mr", "si", "kn", "ml", "ta", "te", "jv", "su", "es"}
    assert [recipe.resource for recipe in choose_recipes(["ES"]).values()] == [61, 71, 72, 73, 74, 75]
    with pytest.raises(SettingsError, match="choose from bn si"):
        choose_recipes(["kannada"])
