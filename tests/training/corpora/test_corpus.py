import unicodedata

import pytest

from phonoscope.errors import CorpusError
from phonoscope.training.corpora.corpus import normalise_sentence, read_corpus, survey_corpus


def make(folder, *names, index=None):
    """A name without a suffix makes both audio and TextGrid."""
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for suffix in [""] if "." in name else [".wav", ".TextGrid"]:
            (folder / (name + suffix)).touch()
    if index is not None:
        (folder / "index.tsv").write_text(index, "utf-8")
    return folder


def causes(survey):
    return sorted((problem.path.name, problem.cause) for problem in survey.problems)


@pytest.mark.parametrize(
    ("folder", "names", "speakers"),
    [
        ("corpus", ["kn/a/1", "ml/a/day/1"], ["kn/a", "ml/a"]),
        ("corpus", ["Kannada/a/1"], ["Kannada/a"]),
        ("all", ["kn/a/1"], ["kn/a"]),
        ("corpus", ["kan/1", "mal/1"], ["kan/kan", "mal/mal"]),
        ("kn", ["ann/1", "speaker2/1"], ["kn/ann", "kn/speaker2"]),
        ("kn", ["1"], ["kn/kn"]),
        ("corpus", ["ann/1", "speaker2/1"], ["und/ann", "und/speaker2"]),
        ("corpus", ["1"], ["und/corpus"]),
    ],
)
def test_folders_give_language_and_speaker(tmp_path, folder, names, speakers):
    recordings = read_corpus(make(tmp_path / folder, *names))
    assert [recording.speaker for recording in recordings] == speakers
    assert [recording.language for recording in recordings] == [name.split("/")[0] for name in speakers]
    assert {recording.sentence for recording in recordings} == {"1"}


def test_an_index_as_windows_and_macos_leave_it(tmp_path):
    index = "File;Language;Speaker;Sex;Text\r\nclips\\é.WAV;es;7;Female;¡Sí, Señor!\r\n./clips/b;ES;8;;\r\n"
    stem = unicodedata.normalize("NFD", "clips/é")
    first, second = read_corpus(make(tmp_path, f"{stem}.WAV", f"{stem}.textgrid", "clips/b", index=index))
    assert (first.speaker, first.sex, first.sentence, first.text) == ("es/7", "f", "sí señor", "¡Sí, Señor!")
    assert first.grid.exists()
    assert (second.speaker, second.sex, second.sentence) == ("es/8", "", "b")


def test_missing_and_mismatched_files_are_listed(tmp_path):
    index = "file\na.wav\na.wav\na.flac\nnew.wav\ngone.wav\n"
    survey = survey_corpus(
        make(tmp_path, "a", "a.flac", "new.wav", "lone.TextGrid", "extra", "._a.wav", index=index)
    )
    assert [recording.audio.name for recording in survey.recordings] == ["a.wav"]
    assert [recording.grid for recording in survey.unaligned] == [tmp_path / "new.TextGrid"]
    assert causes(survey) == [
        ("a.flac", "would share a TextGrid with a.wav"),
        ("a.wav", "is in index.tsv twice"),
        ("extra.wav", "is not in index.tsv"),
        ("gone.wav", "is in index.tsv, but there is no such recording"),
        ("lone.TextGrid", "has no audio"),
    ]


def test_nothing_outside_the_folder_is_part_of_a_corpus(tmp_path):
    outside = make(tmp_path / "outside", "a")
    index = f"file\n../outside/a.wav\n{outside / 'a.wav'}\nlinked/a.wav\nb.wav\nc.wav\n"
    corpus = make(tmp_path / "corpus", "b.TextGrid", "c.wav", index=index)
    (corpus / "linked").symlink_to(outside)
    (corpus / "b.wav").symlink_to(outside / "a.wav")
    (corpus / "c.TextGrid").symlink_to(outside / "a.TextGrid")
    survey = survey_corpus(corpus)
    assert survey.recordings == []
    assert [cause for _, cause in causes(survey)].count("is not a file inside the corpus folder") == 2
    assert sum("not a path within" in cause for _, cause in causes(survey)) == 2


@pytest.mark.parametrize(
    ("names", "index", "cause"),
    [
        (["a.txt"], None, "holds no recordings"),
        (["a.wav"], None, "corpus align"),
        (["a"], "name\na.wav\n", "no column 'file'"),
        (["a"], "file\tformat_version\na.wav\t2\n", "format version '2'"),
    ],
)
def test_an_unusable_corpus_says_why(tmp_path, names, index, cause):
    with pytest.raises(CorpusError, match=cause):
        read_corpus(make(tmp_path, *names, index=index))


def test_two_spellings_of_a_sentence_are_one():
    assert normalise_sentence(" Él  dijo: «no\u200d».") == normalise_sentence("e\u0301l dijo no")
