import shutil

import pytest
from typer.testing import CliRunner

from phonoscope.cli.corpus import app
from phonoscope.errors import SettingsError
from phonoscope.formats.textgrids import read_phones, read_tiers, write_textgrid
from phonoscope.formats.tiers import Interval
from phonoscope.training.corpora.align import plan_alignment, run_alignment
from phonoscope.training.corpora.corpus import read_corpus, survey_corpus


def lay_out(folder, files):
    """Planning opens no audio, so empty files will do."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-16" if name.endswith(".TXT") else "utf-8")
    return folder


def planned(folder, language=None, lexicon=None):
    plan = plan_alignment(folder, language, lexicon, "live")
    return {
        job.audio.stem: "".join(
            phone for said in job.transcript for word in said.words for phone in word.phones
        )
        for job in plan.jobs
    }


def test_text_comes_from_the_index_or_a_file_beside_the_audio(tmp_path):
    index = "file\tlanguage\ttext\n" + "a.wav\tes\tuno\n" + "".join(f"{name}.wav\tes\t\n" for name in "bcd")
    files = {"index.tsv": index, "a.txt": "no", "b.lab": "dos", "b.txt": "no", "c.TXT": "tres\r\n"}
    lay_out(tmp_path, files | {f"{name}.wav": "" for name in "abcd"})
    assert planned(tmp_path) == {"a": "uno", "b": "dos", "c": "tɾes"}
    (problem,) = plan_alignment(tmp_path, None, None, "live").problems
    assert (problem.path.name, problem.cause[:11]) == ("d.wav", "has no text")


def test_language_is_for_recordings_that_name_none(tmp_path):
    lay_out(tmp_path, {"ann/a.wav": "", "ann/a.txt": "paz", "b.wav": "", "b.txt": "paz"})
    assert planned(tmp_path, "es-ES") == {"a": "paθ", "b": "paθ"}
    with pytest.raises(SettingsError, match="--language"):
        planned(lay_out(tmp_path / "loose", {"c.wav": "", "c.txt": "paz"}))


def test_each_language_has_its_own_rules_and_lexicon(tmp_path):
    files = {
        f"{language}/x/{language}.{kind}": "paz"
        for language in ("es", "su", "zzz")
        for kind in ("wav", "txt")
    }
    corpus = lay_out(tmp_path / "corpus", files | {"su/lexicon.tsv": "paz\tp ex s"})
    mine = lay_out(tmp_path, {"mine.tsv": "paz\tp a h"}) / "mine.tsv"
    assert planned(corpus) == {"es": "pas", "su": "pəs"}
    assert planned(corpus, "es-ES") == {"es": "paθ", "su": "pəs"}
    assert planned(corpus, "zzz", mine) == {"es": "pas", "su": "pəs", "zzz": "pah"}
    assert "'zzz'" in plan_alignment(corpus, None, None, "live").problems[0].cause
    with pytest.raises(SettingsError, match="which the lexicon is for"):
        planned(corpus, None, mine)


@pytest.mark.parametrize("session", ["", "monday/"])
def test_the_language_given_wins_over_folders_that_look_like_languages(tmp_path, session):
    speakers = ("jb", "ms", "su")
    lay_out(
        tmp_path, {f"{name}/{session}{name}.{kind}": "paz" for name in speakers for kind in ("wav", "txt")}
    )
    assert planned(tmp_path, "es-ES") == dict.fromkeys(speakers, "paθ")
    assert plan_alignment(tmp_path, "es-ES", None, "live").languages == {"es-ES": 3}


def test_a_language_that_the_index_contradicts_is_refused(tmp_path):
    lay_out(tmp_path, {"a.wav": "", "index.tsv": "file\tlanguage\ttext\na.wav\tes\tpaz\n"})
    with pytest.raises(SettingsError, match="no recording is in 'kn'"):
        planned(tmp_path, "kn")


def test_a_link_to_a_text_outside_the_corpus_is_not_read(tmp_path):
    lay_out(tmp_path, {"outside.txt": "paz", "corpus/es/x/a.wav": ""})
    (tmp_path / "corpus/es/x/a.txt").symlink_to(tmp_path / "outside.txt")
    assert planned(tmp_path / "corpus") == {}


@pytest.fixture(scope="module")
def sentences(data):
    return [each for each in read_corpus(data("speech")) if each.language == "te" and len(each.text) > 25][:6]


@pytest.fixture
def corpus(sentences, tmp_path):
    folder = tmp_path / "te"
    folder.mkdir()
    for number, recording in enumerate(sentences):
        shutil.copyfile(recording.audio, folder / f"{number}.opus")
        (folder / f"{number}.txt").write_text(recording.text, "utf-8")
    return folder


def align(folder, jobs=1):
    return CliRunner().invoke(app, ["align", str(folder), "--jobs", str(jobs)], catch_exceptions=False)


def test_faults_are_named_and_the_rest_is_done(corpus, sentences):
    (corpus / "0.TextGrid").write_text("mine")
    (corpus / "1.opus").write_text("not audio")
    (corpus / "2.txt").write_text(sentences[3].text, "utf-8")
    _, rest = sentences[3].text.split(maxsplit=1)
    (corpus / "3.txt").write_text(f"你好 {rest}", "utf-8")
    result = align(corpus)
    assert result.exit_code == 1
    assert "Texts are pronounced as: te (5)." in result.output
    assert "1.opus: skipped: is not audio" in result.output
    assert "2.opus: skipped: the transcript doesn't fit" in result.output
    assert "No pronunciation in te, so labelled spn: 你好" in result.output
    assert sorted(path.stem for path in corpus.glob("*.TextGrid")) == ["0", "3", "4", "5"]
    assert (corpus / "0.TextGrid").read_text() == "mine"
    assert read_phones(corpus / "3.TextGrid")[0].label == "spn"
    assert [tier.name for tier in read_tiers(corpus / "4.TextGrid")][:2] == ["words", "phones"]


def test_a_run_that_resumes_in_two_processes_gives_the_same_grids(corpus):
    assert align(corpus).exit_code == 0
    grids = {path: path.read_bytes() for path in corpus.glob("*.TextGrid")}
    for path in sorted(grids)[2:]:
        path.unlink()
    result = align(corpus, jobs=2)
    assert "Aligned: 4" in result.output
    assert "Had a TextGrid already: 2" in result.output
    assert {path: path.read_bytes() for path in corpus.glob("*.TextGrid")} == grids


def test_timed_transcripts_are_aligned_and_a_textgrid_of_utterances_is_kept(corpus, sentences):
    ends_s = [read_tiers(each.grid)[0].intervals[-1].end for each in sentences]
    write_textgrid(corpus / "0.TextGrid", {"Ann": [Interval(0, ends_s[0], sentences[0].text)]}, ends_s[0])
    write_textgrid(corpus / "1.TextGrid", {"words": [], "phones": []}, ends_s[1])
    (corpus / "2.srt").write_text(
        f"1\n00:00:00,000 --> 00:00:{ends_s[2]:06.3f}\nBO: {sentences[2].text}", "utf-8"
    )
    shutil.copyfile(sentences[3].grid, corpus / "3.TextGrid")
    for number in 0, 2:
        (corpus / f"{number}.txt").unlink()
    mine = {path: path.read_bytes() for path in corpus.glob("*.TextGrid")}
    assert "Aligned: 5" in align(corpus).output
    assert {path: path.read_bytes() for path in mine} == mine
    grids = [each.grid for each in read_corpus(corpus)]
    assert [each.name for each in grids[:3]] == ["0.aligned.TextGrid", "1.aligned.TextGrid", "2.TextGrid"]
    assert [read_tiers(each)[1].name for each in grids[:3]] == ["Ann - phones", "phones", "BO - phones"]
    assert all(len(read_phones(each)) > 10 for each in grids)
    assert survey_corpus(corpus).problems == []
    assert "Had a TextGrid already: 6" in align(corpus).output


def test_a_textgrid_saved_during_the_run_is_kept(corpus):
    plan = plan_alignment(corpus, None, None, "live")
    (corpus / "0.TextGrid").write_text("mine")
    assert "already there" in next(run_alignment(plan, 1)).skipped
    assert (corpus / "0.TextGrid").read_text() == "mine"
