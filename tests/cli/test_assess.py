import json

import pytest
from typer.testing import CliRunner

import phonoscope
from phonoscope.cli.main import app
from phonoscope.errors import SettingsError
from phonoscope.models import SAMPLE

MEANT = "m i | f aʊ n d | ə | s m ɔ l | b l u | b oʊ t"


def assess(*options):
    return CliRunner().invoke(app, ["assess", str(SAMPLE), *map(str, options)], catch_exceptions=False).stdout


def test_json_and_the_report_are_pythons_result():
    expected, found = (
        phonoscope.assess(SAMPLE, ipa=MEANT),
        json.loads(assess("--ipa", MEANT, "--format", "json")),
    )
    assert found["score"] == pytest.approx(expected.score, abs=1e-3)
    assert [each["note"] for each in found["phones"]] == [each.note for each in expected.phones]
    assert found["words"][1]["phones"] == [2, 3, 4, 5]
    report = assess("--ipa", MEANT)
    assert f"m {expected.phones[0].note}" in report and f"Score {expected.score:.2f}" in report
    assert "speech that the transcript lacks" in report


def test_a_word_with_no_pronunciation_has_no_score(tmp_path):
    lexicon = tmp_path / "lexicon.tsv"
    lexicon.write_text("she\tʃ i\n", "utf-8")
    options = "--text", "she found", "--language", "xx", "--lexicon", lexicon
    found = json.loads(assess(*options, "--format", "json"))
    assert [word["score"] for word in found["words"]] == [found["score"], None]
    assert "no known pronunciation" in assess(*options)


@pytest.mark.parametrize("options", [[], ["--text", "a"], ["--ipa", "a", "--text", "a", "--language", "es"]])
def test_it_needs_one_target(options):
    with pytest.raises(SettingsError, match="--text"):
        assess(*options)
