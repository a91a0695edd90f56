import numpy as np
import parselmouth
import pympi
import pytest
import soundfile
from sample_models import each_model
from typer.testing import CliRunner

import phonoscope
from phonoscope.cli.main import app
from phonoscope.errors import LabelError, OutputError, SettingsError
from phonoscope.formats.audio import read_speech
from phonoscope.formats.textgrids import read_phones, read_tiers, write_textgrid
from phonoscope.formats.tiers import Interval, labelled
from phonoscope.models import SAMPLE

LEXICON = "she ʃ i|found f a ʊ n d|a ə|small s m ɔ l|blue b l u|boat b o ʊ t|near n ɪ ɹ|the ð ə|"
LEXICON += "river ɹ ɪ v ɚ|which w ɪ tʃ|way w e ɪ|should ʃ ʊ d|we w i|go ɡ o ʊ"
FIRST, SECOND = "she found a small blue boat near the river", "which way should we go"
SPEECH = read_speech(SAMPLE)
IPA = " | ".join(entry.partition(" ")[2] for entry in LEXICON.split("|"))
PHONES = phonoscope.align(SAMPLE, ipa=IPA)
SPANS = (PHONES[0].start, PHONES[-15].end), (PHONES[-14].start, PHONES[-1].end)


@pytest.fixture
def align(tmp_path):
    lexicon, out = tmp_path / "lexicon.txt", tmp_path / "out.TextGrid"
    lexicon.write_text("\n".join(entry.replace(" ", "\t", 1) for entry in LEXICON.split("|")), "utf-8")

    def run(transcript, *options, audio=SAMPLE):
        command = ["align", audio, "--transcript", transcript, "--language", "zzz", "--lexicon", lexicon]
        CliRunner().invoke(app, [*map(str, [*command, "--out", out, *options])], catch_exceptions=False)
        return {tier.name: labelled(tier) for tier in read_tiers(out)}

    return run


def text_of(intervals):
    return " ".join(each.label for each in intervals)


def starts(intervals):
    return np.array([each.start for each in intervals])


def write_transcript(path, spans=SPANS):
    turns = list(zip(("Ann", "Bo"), (FIRST, SECOND), spans, strict=True))
    if path.suffix == ".TextGrid":
        write_textgrid(
            path, {name: [Interval(*span, text)] for name, text, span in turns}, len(SPEECH) / 16000
        )
    elif path.suffix == ".eaf":
        eaf = pympi.Eaf()
        for name, text, span in turns:
            eaf.add_tier(name[0], part=name)
            eaf.add_annotation(name[0], *(round(1000 * time_s) for time_s in span), text)
        eaf.to_file(str(path))
    else:
        form = {
            ".txt": "{name}: {text}\n",
            ".srt": "1\n00:00:{0:06.3f} --> 00:00:{1:06.3f}\n{name}: <i>{text}</i>\n\n",
            ".vtt": "00:{0:06.3f} --> 00:{1:06.3f}\n<v {name}>{text}\n\n",
        }[path.suffix]
        path.write_text("".join(form.format(*span, name=name, text=text) for name, text, span in turns))
    return path


@pytest.mark.parametrize("suffix", [".txt", ".srt", ".vtt", ".TextGrid", ".eaf"])
def test_each_speaker_gets_their_own_tiers(align, tmp_path, suffix):
    tiers = align(write_transcript(tmp_path / f"talk{suffix}"))
    assert (text_of(tiers["Ann - words"]), text_of(tiers["Bo - words"])) == (FIRST, SECOND)
    assert np.abs(starts(tiers["Ann - phones"] + tiers["Bo - phones"]) - starts(PHONES)).max() < 0.02


@each_model
def test_a_right_transcript_of_two_speakers_leaves_no_doubt(align, tmp_path, model):
    assert align(write_transcript(tmp_path / "talk.srt"), "--model", model)["doubtful"] == []


def test_subtitles_may_be_a_little_late(align, tmp_path):
    tiers = align(write_transcript(tmp_path / "talk.srt", np.add(SPANS, 0.35)))
    assert np.abs(starts(tiers["Ann - phones"] + tiers["Bo - phones"]) - starts(PHONES)).max() < 0.02


def test_speakers_who_overlap_are_heard_on_their_own_channels(align, tmp_path):
    split, shift = round(16000 * SPANS[1][0]) - 800, 16000
    stereo = np.zeros((len(SPEECH), 2))
    stereo[:split, 1], stereo[split - shift : -shift, 0] = SPEECH[:split], SPEECH[split:]
    soundfile.write(tmp_path / "two.wav", stereo, 16000)
    transcript = write_transcript(tmp_path / "two.eaf", (SPANS[0], np.subtract(SPANS[1], 1)))
    tiers = align(transcript, audio=tmp_path / "two.wav")
    found = [*starts(tiers["Ann - phones"]), *starts(tiers["Bo - phones"]) + 1]
    assert np.abs(found - starts(PHONES)).max() < 0.04


def test_speech_outside_the_chosen_tier_is_marked(align, tmp_path):
    tiers = align(write_transcript(tmp_path / "talk.TextGrid"), "--tier", "2")
    assert list(tiers) == ["Bo - words", "Bo - phones", "Bo - confidence", "doubtful"]
    (doubt,) = tiers["doubtful"]
    assert (doubt.start, doubt.end) == pytest.approx(SPANS[0], abs=0.15)


def test_an_utterance_past_the_end_is_marked_and_the_rest_aligned(align, tmp_path):
    tiers = align(write_transcript(tmp_path / "talk.srt", (SPANS[0], (50, 52))))
    assert (text_of(tiers["Ann - words"]), tiers["Bo - words"]) == (FIRST, [])
    assert f"Bo: not heard: {SECOND}" in text_of(tiers["doubtful"])


def test_utterances_at_the_wrong_times_are_refused(align, tmp_path):
    with pytest.raises(LabelError, match="at the times that it gives"):
        align(write_transcript(tmp_path / "talk.eaf", SPANS[::-1]))


def test_the_transcript_is_never_replaced(align, tmp_path):
    before = write_transcript(tmp_path / "out.TextGrid").read_bytes()
    with pytest.raises(OutputError, match="is the transcript"):
        align(tmp_path / "out.TextGrid", "--overwrite")
    assert (tmp_path / "out.TextGrid").read_bytes() == before


@pytest.mark.parametrize(("options", "message"), [(["--ipa", "a"], "give one of"), (["--tier", "1"], "ELAN")])
def test_options_that_do_not_go_together_are_named(align, tmp_path, options, message):
    with pytest.raises(SettingsError, match=message):
        align(write_transcript(tmp_path / "talk.txt"), *options)


def test_praat_reads_the_grid_and_an_edited_one_is_kept(tmp_path):
    out = tmp_path / "sample.TextGrid"
    command = ["align", str(SAMPLE), "--ipa", IPA, "--out", str(out)]
    assert CliRunner().invoke(app, command).exit_code == 0
    grid = parselmouth.read(str(out))
    assert parselmouth.praat.call(grid, "Get tier name", 2) == "phones"
    np.testing.assert_allclose(starts(read_phones(out)), starts(PHONES), atol=1e-4)
    grid.save(str(out))
    assert isinstance(CliRunner().invoke(app, command).exception, OutputError)
    assert CliRunner().invoke(app, [*command, "--overwrite"]).exit_code == 0
