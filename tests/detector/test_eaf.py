from datetime import datetime
from xml.etree import ElementTree

import pytest
from pympi.Elan import Eaf

from phonoscope.errors import LabelError
from phonoscope.formats.eaf import write_eaf
from phonoscope.formats.tiers import Interval

ODD = "</ANNOTATION_VALUE> &amp; \"q\" 'r'\r\n\t]]> ʈʰ"
TIERS = {
    "phrases": [Interval(0.0075, 0.3075, ODD)],
    "empty": [],
    'a "b" <c>': [Interval(0.0075, 0.1075, "ʃ"), Interval(0.1075, 0.3075, "i\x01")],
}


def test_pympi_reads_the_times_and_the_text(tmp_path):
    write_eaf(tmp_path / "a.eaf", TIERS, tmp_path / "a.flac")
    eaf = Eaf(str(tmp_path / "a.eaf"), suppress_version_warning=True)
    assert {name: eaf.get_annotation_data_for_tier(name) for name in eaf.get_tier_names()} == {
        "phrases": [(8, 308, ODD)],
        "empty": [],
        'a "b" <c>': [(8, 108, "ʃ"), (108, 308, "i\ufffd")],
    }
    assert eaf.media_descriptors[0]["RELATIVE_MEDIA_URL"] == "./a.flac"


def test_the_recording_is_linked_by_both_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_eaf("out/day 1/a.eaf", {}, "tapes/ɲa & 50%.WAV")
    assert Eaf("out/day 1/a.eaf", suppress_version_warning=True).media_descriptors == [
        {
            "MEDIA_URL": f"file://{tmp_path.resolve()}/tapes/ɲa & 50%.WAV",
            "MIME_TYPE": "audio/x-wav",
            "RELATIVE_MEDIA_URL": "../../tapes/ɲa & 50%.WAV",
        }
    ]


def test_it_keeps_the_schemas_order_attributes_and_keys(tmp_path):
    write_eaf(tmp_path / "a.eaf", TIERS, "a.wav")
    root = ElementTree.parse(tmp_path / "a.eaf").getroot()

    def values(tag, *names):
        return [element.attrib[name] for element in root.iter(tag) for name in names]

    assert [each.tag for each in root] == ["HEADER", "TIME_ORDER", *["TIER"] * 3, "LINGUISTIC_TYPE"]
    assert [each.tag for each in root[0]] == ["MEDIA_DESCRIPTOR", "PROPERTY"]
    assert values("ANNOTATION_DOCUMENT", "AUTHOR", "VERSION") == ["", "3.0"]
    assert datetime.fromisoformat(root.get("DATE")).tzinfo
    slots = values("TIME_SLOT", "TIME_SLOT_ID")
    assert len(set(slots)) == len(slots)
    assert sorted(values("ALIGNABLE_ANNOTATION", "TIME_SLOT_REF1", "TIME_SLOT_REF2")) == sorted(slots)
    assert list(map(int, values("TIME_SLOT", "TIME_VALUE"))) == [8, 8, 108, 108, 308, 308]
    assert values("ALIGNABLE_ANNOTATION", "ANNOTATION_ID") == ["a1", "a2", "a3"]
    assert root[0][1].text == "3"  # ELAN numbers new annotations from here.
    assert set(values("TIER", "LINGUISTIC_TYPE_REF")) == set(values("LINGUISTIC_TYPE", "LINGUISTIC_TYPE_ID"))


@pytest.mark.parametrize("span", [(0.5, 2), (2, 2.0001), (3, 2)])
def test_intervals_that_elan_would_refuse_write_nothing(span, tmp_path):
    with pytest.raises(LabelError, match="'b' at"):
        write_eaf(tmp_path / "a.eaf", {"x": [Interval(0, 1, "a"), Interval(*span, "b")]}, "a.wav")
    assert list(tmp_path.iterdir()) == []
