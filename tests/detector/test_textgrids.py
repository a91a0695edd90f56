import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid

from phonoscope.errors import LabelError
from phonoscope.formats.textgrids import (
    Interval,
    TextGrid,
    read_phones,
    read_tiers,
    textgrid_lines,
    write_textgrid,
)

PHONES = [Interval(0.1, 0.25, "ʈː"), Interval(0.25, 0.5, "ã")]


def short_grid(*tiers):
    """Each tier is a name and its labels, a second each."""
    text = f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n9\n<exists>\n{len(tiers)}\n'
    for name, labels in tiers:
        text += f'"IntervalTier"\n"{name}"\n0\n9\n{len(labels)}\n'
        text += "".join(f'{index}\n{index + 1}\n"{label}"\n' for index, label in enumerate(labels))
    return text


@pytest.fixture
def phones_of(tmp_path):
    def read(text, encoding="utf-8", **options):
        (tmp_path / "a.TextGrid").write_bytes(text.encode(encoding))
        return read_phones(tmp_path / "a.TextGrid", **options)

    return read


def labels(intervals):
    return [interval.label for interval in intervals]


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("\ufeff", "utf-16-le"), ("", "utf-16-le")],
)
def test_every_form_and_encoding(tmp_path, phones_of, form, newline, mark, encoding):
    grid = textgrid.Textgrid()
    grid.addTier(textgrid.PointTier("phones ", [(0.3, "H*")], 0, 1))
    grid.addTier(textgrid.IntervalTier("phones", [(p.start, p.end, p.label) for p in PHONES], 0, 1))
    grid.save(str(tmp_path / "saved"), form, includeBlankSpaces=True)
    text = unicodedata.normalize("NFD", (tmp_path / "saved").read_text("utf-8"))
    assert phones_of(mark + text.replace("\n", newline), encoding) == PHONES


def test_latin_1_as_older_praat_writes(phones_of):
    assert labels(phones_of(short_grid(("phones", "æðø")), "latin-1")) == ["æ", "ð", "ø"]


def test_times_as_programs_write_them(phones_of):
    text = short_grid(("phones", "ab")).replace(
        '0\n1\n"a"\n1\n2', '-0\n2.5e-05 ! a "comment" 7\n"a"\n2.5E-5\n1,5'
    )
    assert phones_of(text) == [Interval(0, 0.000025, "a"), Interval(0.000025, 1.5, "b")]


@pytest.mark.parametrize("name", ["phones", "phone", "Phones", "MAU", "Ann - Lee - phones", "segments"])
def test_the_phone_tier_is_found_and_silence_left_out(phones_of, name):
    text = short_grid(("words", ["x"]), (name, ["", "sil", "a", "sp", "<p:>", "spn", " "]))
    assert phones_of(text) == [Interval(2, 3, "a"), Interval(5, 6, "spn")]


def test_a_maus_tier_is_sampa_unless_it_holds_ipa(phones_of):
    assert labels(phones_of(short_grid(("MAU", ["?", "S", "@", "<usb>"])))) == ["ʔ", "ʃ", "ə", "<usb>"]
    assert labels(phones_of(short_grid(("MAU", ["ʃ", "a"])))) == ["ʃ", "a"]


def test_of_two_tiers_with_one_name_the_first_with_labels_counts(phones_of):
    assert labels(phones_of(short_grid(("phones", [""]), ("phones", "a"), ("phones", "b")))) == ["a"]


def test_the_tiers_of_two_speakers_are_merged(phones_of):
    text = short_grid(("A - phones", ["a", "", "i"]), ("B - phones", ["", "s"]))
    assert labels(phones_of(text)) == ["a", "s", "i"]
    assert labels(phones_of(text, tier="B - phones")) == ["s"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a TextGrid"),
        ("ooBinaryFile\bTextGrid\0", "not a text file"),
        (
            short_grid(("words", "a"), ("notes", "b")),
            "it has 'words' .1., 'notes' .2.: choose one with --tier",
        ),
        (short_grid(("words", "a")), "no interval tier named 'phones'"),
        (short_grid(("phones", "abc"))[:-9], "cut off"),
        (short_grid(("phones", "ab")) + '2\n3\n"c"\n', "more intervals"),
        (short_grid(("phones", "ab")).replace('1\n2\n"b"', '2\n1\n"b"'), "ends before it starts"),
        (short_grid(("phones", "ab")).replace('2\n"b"', '1e999\n"b"'), "where a number should be"),
        (short_grid(("phones", "a")).replace("9\n1\n0", "9\n999999999999\n0"), "cut off"),
    ],
)
def test_a_bad_grid_is_named_with_its_cause(phones_of, text, cause):
    with pytest.raises(LabelError, match=rf"a\.TextGrid: .*{cause}"):
        phones_of(text)


@given(st.text('"\n !=[]1a-ʈ<>', min_size=1).map(str.strip))
def test_any_label_survives_writing_and_reading(tmp_path_factory, label):
    path = tmp_path_factory.getbasetemp() / "label.TextGrid"
    write_textgrid(path, {label: [Interval(0, 1, label)]}, 1)
    (tier,) = read_tiers(path)
    assert (tier.name, tier.intervals) == (label, [Interval(0, 1, label)])


@given(st.integers(0, 600), st.integers(0, 30), st.text('"\n !=[]19e-.'))
def test_a_mangled_grid_is_read_or_refused(tmp_path_factory, at, removed, inserted):
    path = tmp_path_factory.getbasetemp() / "mangled.TextGrid"
    text = "".join(textgrid_lines({"phones": PHONES}, 1))
    path.write_text(text[:at] + inserted + text[at + removed :], "utf-8")
    try:
        assert len(read_phones(path)) <= 4
    except LabelError as error:
        assert "\n" not in str(error)


def test_praat_reads_what_is_written_and_the_reverse(tmp_path):
    parselmouth = pytest.importorskip("parselmouth")
    write_textgrid(tmp_path / "a.TextGrid", {"phones": PHONES, "empty": []}, duration_s=0.49)
    grid = parselmouth.read(str(tmp_path / "a.TextGrid"))
    assert grid.xmax == 0.5
    assert parselmouth.praat.call(grid, "Get label of interval", 1, 2) == "ʈː"
    parselmouth.praat.call(grid, "Insert point tier", 1, "tones")
    parselmouth.praat.call(grid, "Insert point", 1, 0.2, "H")
    parselmouth.praat.call(grid, "Convert to backslash trigraphs")

    def chronological(path):
        parselmouth.praat.call(grid, "Save as chronological text file", path)

    for save in grid.save_as_text_file, grid.save_as_short_text_file, chronological:
        save(str(tmp_path / "b.TextGrid"))
        assert read_phones(tmp_path / "b.TextGrid") == PHONES


def test_trigraphs_are_the_letters_that_praat_shows(phones_of):
    text = short_grid(("phones", [r"\sh", r"a\:f", r"t\^h", r"a\~^", "r\\", r"\zz"]))
    assert labels(phones_of(text)) == ["ʃ", "aː", "tʰ", "ã", "r\\", r"\zz"]


@pytest.mark.parametrize(
    ("start_s", "end_s", "offset_s"),
    [
        *[(0, 2, 0), (0, 1, 0), (0, 2.3, 0), (0.01, 2, 0), (0.5, 1.5, 0)],
        *[(0.05, 2.05, 0.05), (61, 63.02, 61), (-1, 1, -1)],
        *[(0, 4, None), (0.5, 2.2, None), (61, 62, None), (-1, 2, None)],
    ],
)
def test_where_two_seconds_of_audio_begin_in_a_grid(start_s, end_s, offset_s):
    assert TextGrid("a", start_s, end_s, []).offset_s(2) == offset_s


def test_overlapping_intervals_are_not_written(tmp_path):
    with pytest.raises(LabelError, match="overlaps"):
        write_textgrid(tmp_path / "a.TextGrid", {"phones": [Interval(0, 2, "a"), Interval(1, 3, "b")]}, 3)
    assert not list(tmp_path.iterdir())


def test_audited_grids_are_read_as_praatio_reads_them(data):
    for path in sorted(data("voxangeles").rglob("*.TextGrid"))[::20]:
        reference = textgrid.openTextgrid(str(path), includeEmptyIntervals=True, reportingMode="silence")
        for tier, expected in zip(read_tiers(path), reference.tiers, strict=True):
            assert tier.intervals == [
                Interval(start, end, unicodedata.normalize("NFC", label))
                for start, end, label in expected.entries
            ]
