from concurrent.futures import ThreadPoolExecutor

import pytest

from phonoscope.errors import CorpusError
from phonoscope.training.corpora.common_voice import import_common_voice
from phonoscope.training.corpora.corpus import survey_corpus

HEADER = "client_id path sentence_id sentence up_votes down_votes age gender accents variant locale"
ANN, BOB = "a1" * 64, "b2" * 64


@pytest.fixture
def release(tmp_path):
    folder = tmp_path / "release" / "sv-SE"
    (folder / "clips").mkdir(parents=True)
    rows = [
        (ANN, "1.mp3", '"Hej, sa hon.', "female_feminine"),
        (ANN, "2.mp3", "- Ja.", "female_feminine"),
        (BOB, "3.mp3", "Nej.", ""),
    ]
    lines = [HEADER.replace(" ", "\t")]
    for speaker, name, text, gender in rows:
        (folder / "clips" / name).write_bytes(name.encode())
        lines.append(f"{speaker}\t{name}\t0\t{text}\t2\t0\t\t{gender}\t\t\tsv-SE")
    (folder / "validated.tsv").write_text("\n".join(lines) + "\n", "utf-8")
    return folder


def test_clips_come_with_speaker_sex_and_text_and_only_once(release, tmp_path):
    for _ in range(2):
        assert import_common_voice(release, tmp_path / "corpus") == (3, [])
    survey = survey_corpus(tmp_path / "corpus")
    assert [
        (each.speaker, each.sex, each.sentence, each.audio.read_bytes()) for each in survey.unaligned
    ] == [
        (f"sv-SE/{ANN[:16]}", "f", "hej sa hon", b"1.mp3"),
        (f"sv-SE/{ANN[:16]}", "f", "ja", b"2.mp3"),
        (f"sv-SE/{BOB[:16]}", "", "nej", b"3.mp3"),
    ]
    assert not survey.problems


def test_imports_at_once_keep_each_others_rows(release, tmp_path):
    languages = ["de", "fi", "nl", "sv"]
    for language in languages:
        rows = (release / "validated.tsv").read_text("utf-8").replace("sv-SE", language)
        (release / f"{language}.tsv").write_text(rows, "utf-8")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: import_common_voice(release / f"{name}.tsv", tmp_path / "all"), languages))
    assert sorted(each.language for each in survey_corpus(tmp_path / "all").unaligned) == sorted(
        languages * 3
    )


def test_a_choice_of_clips(release, tmp_path):
    import_common_voice(release / "validated.tsv", tmp_path / "few", clips_per_speaker=1)
    import_common_voice(release, tmp_path / "women", female_only=True)
    assert sorted(path.stem for path in tmp_path.glob("few/*/*/*")) == ["1", "3"]
    assert sorted(path.stem for path in tmp_path.glob("women/*/*/*")) == ["1", "2"]


def test_the_first_release_has_no_locale_and_no_suffixes(release, tmp_path):
    (release / "validated.tsv").write_text(f"client_id\tpath\tsentence\tgender\r\n{BOB}\t3\tNej.\tmale\r\n")
    import_common_voice(release, tmp_path / "corpus")
    assert [(each.language, each.sex) for each in survey_corpus(tmp_path / "corpus").unaligned] == [
        ("sv-SE", "m")
    ]


def test_missing_clips_and_paths_that_lead_outside_are_named_and_left_out(release, tmp_path):
    (tmp_path / "other.mp3").write_bytes(b"other")
    table = release / "validated.tsv"
    table.write_text(table.read_text().replace("1.mp3", "../../../other.mp3"))
    (release / "clips/2.mp3").unlink()
    count, problems = import_common_voice(release, tmp_path / "corpus")
    assert (count, [problem.path.name for problem in problems]) == (1, ["validated.tsv", "2.mp3"])


def test_a_wrong_folder_or_table_is_named(release, tmp_path):
    with pytest.raises(CorpusError, match="a language's folder"):
        import_common_voice(release.parent, tmp_path / "corpus")
    (release / "clip_durations.tsv").write_text("clip\tduration[ms]\n")
    with pytest.raises(CorpusError, match="no column 'client_id'"):
        import_common_voice(release / "clip_durations.tsv", tmp_path / "corpus")
