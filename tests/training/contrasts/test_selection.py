from pathlib import Path

import pytest

from phonoscope.training.contrasts.config import Config
from phonoscope.training.contrasts.published import published_aoc
from phonoscope.training.contrasts.selection import group_by_family, select_recordings
from phonoscope.training.corpora.corpus import Recording


def kept(speakers, **settings):
    recordings = [Recording(Path(), Path(), each.split("/")[0], each, "", "", "") for each in speakers]
    chosen, notes = select_recordings(recordings, Config(**settings))
    return [each.speaker for each in chosen], notes


def test_a_person_who_speaks_two_languages_stays_in_one():
    others = [f"{language}/{language}{number}" for language in ("es", "ca") for number in range(8)]
    speakers, notes = kept([*others, "es/pau", "ca/pau", "ca/pau", "es/tie", "ca/tie"])
    assert speakers == [*others, "ca/pau", "ca/pau"]
    assert "3 of their recordings" in notes[0]


@pytest.mark.parametrize(("recurring", "count"), [("guess", 6), ("different", 6), ("same", 4)])
def test_numbered_speakers_are_different_people(recurring, count):
    numbered = ["es/s1", "es/s1", "es/s2", "ca/s1", "ca/s2", "ca/s2"]
    assert len(kept(numbered, recurring_speakers=recurring)[0]) == count


def test_families_know_any_form_of_a_code():
    assert group_by_family(["tam", "bn-IN", "my dialect", "kn", "pa_IN"], {}) == {
        "Indo-Aryan": ["bn-IN", "pa_IN"],
        "Dravidian": ["kn", "tam"],
        "": ["my dialect"],
    }


def test_published_figures_are_by_row_then_column():
    assert published_aoc("close", "ml", "kan") == 5.4
    assert published_aoc("retroflex", "Dravidian", "bn") == 34.4
    assert published_aoc("voiced", "es", "bn") == 11.3
    assert published_aoc("retroflex", "Malayo-Polynesian", "jv") is None
    assert published_aoc("close", "rest", "kn") is None
