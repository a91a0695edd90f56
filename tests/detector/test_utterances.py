import pympi
import pytest

from phonoscope.errors import LabelError
from phonoscope.formats.tiers import Interval, Tier
from phonoscope.formats.utterance_tiers import read_elan_tiers, tier_utterances
from phonoscope.formats.utterances import read_turns


def read(tmp_path, text):
    (tmp_path / "talk").write_text(text, "utf-8")
    return read_turns(tmp_path / "talk")


def rows(utterances):
    return [(each.speaker, each.text, each.start_s, each.end_s) for each in utterances]


@pytest.mark.parametrize(
    ("text", "turns"),
    [
        ("ANN: one\ntwo\n\nBO: three\nAnn: four", [("ANN", "one\ntwo"), ("BO", "three"), ("ANN", "four")]),
        ("[00:12] Dr. Lee (softly): one\nSpeaker 2:\ntwo", [("Dr. Lee", "one"), ("Speaker 2", "two")]),
        ("Remember: come at 10:30", [("", "Remember: come at 10:30")]),
        ("He said: no\nShe said: yes", [("", "He said: no\nShe said: yes")]),
    ],
)
def test_turns_begin_with_names(tmp_path, text, turns):
    assert [(each.speaker, each.text) for each in read(tmp_path, text)] == turns


def test_srt(tmp_path):
    text = "1\n00:00:01,000 --> 00:00:02,500\n- ANN: <i>one</i>\n- BO: 42\n\n"
    text += "2\n0:0:03.5-->1:00:04,000 \n{\\an8}two\n"
    text += "3\n01:00:05,000 --> 01:00:06,000\n\n4\n01:00:07,000 --> 01:00:08,000\n1984"
    assert rows(read(tmp_path, text)) == [
        ("ANN", "one", 1, 2.5),
        ("BO", "42", 1, 2.5),
        ("BO", "two", 3.5, 3604),
        ("BO", "1984", 3607, 3608),
    ]


def test_webvtt(tmp_path):
    text = "WEBVTT\n\nSTYLE\n::cue {}\n\nintro\n00:01.000 --> 00:02.500 align:start\n"
    text += "<v.loud Ann Lee>you &amp;<00:02.000><c> me</c></v>\n<v Bo>no\n\nNOTE a --> b\nmore\n\n"
    text += "last one\n00:07.000 --> 00:08.000\nend\n"
    assert rows(read(tmp_path, text)) == [
        ("Ann Lee", "you & me", 1, 2.5),
        ("Bo", "no", 1, 2.5),
        ("", "end", 7, 8),
    ]


@pytest.mark.parametrize("times", ["00:03 --> soon", "00:04.000 --> 00:03.000"])
def test_a_mistyped_time_is_named(tmp_path, times):
    with pytest.raises(LabelError, match="line 4"):
        read(tmp_path, f"00:01.000 --> 00:02.000\none\n\n{times}\ntwo")


def tiers(*names):
    return [Tier(name, [Interval(number, number + 1, name)], number) for number, name in enumerate(names, 1)]


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        (["Ann", "Bo", "notes"], {"Ann": "Ann", "Bo": "Bo"}),
        (["sentence", "words", "phones", "translation"], {"": "sentence"}),
        (["words", "phones", "confidence", "doubtful"], {"": "words"}),
        (["ref@A", "tx@A", "ft@A", "B - words"], {"A": "tx@A", "B": "B - words"}),
    ],
)
def test_names_tell_which_tiers_are_whose_speech(names, chosen):
    assert {each.speaker: each.text for each in tier_utterances("x", tiers(*names), [])} == chosen


def test_tiers_with_the_same_times_are_not_taken_for_two_speakers():
    both = [
        Tier(name, [Interval(0, 1, name), Interval(2, 3, name)], number)
        for number, name in ((1, "Hindi"), (2, "English"))
    ]
    with pytest.raises(LabelError, match="choose with --tier"):
        tier_utterances("x", both, [])
    assert {each.text for each in tier_utterances("x", both, ["hindi"])} == {"Hindi"}


def test_elan_text_takes_its_times_from_its_parent_and_its_recording(tmp_path):
    eaf = pympi.Eaf()
    eaf.add_linked_file("file:///x/film.mp4", mimetype="video/mp4")
    eaf.add_linked_file("file:///x/my%20talk.wav", time_origin=500)
    eaf.add_linguistic_type("child", "Symbolic_Association", timealignable=False)
    eaf.add_tier("ref@A", part="Ann")
    eaf.add_annotation("ref@A", 1000, 2500, "story.001")
    for name, text in ("tx@A", "uno <dos>"), ("English", "one two"):
        eaf.add_tier(name, "child", "ref@A", part="Ann")
        eaf.add_ref_annotation(name, "ref@A", 1500, text)
    eaf.to_file(str(tmp_path / "talk.eaf"))
    found = read_elan_tiers(tmp_path / "talk.eaf", "my talk.wav")
    assert rows(tier_utterances("x", found, [])) == [("Ann", "uno <dos>", 1.5, 3)]
    (tmp_path / "talk.eaf").write_text((tmp_path / "talk.eaf").read_text()[:-99])
    with pytest.raises(LabelError, match="not a whole ELAN file"):
        read_elan_tiers(tmp_path / "talk.eaf", "my talk.wav")
