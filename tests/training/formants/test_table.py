import numpy as np
import pytest

from phonoscope.errors import CorpusError
from phonoscope.training.formants.table import read_vowel_table


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "vowels.csv").write_bytes(text.encode(encoding))
    return read_vowel_table(tmp_path / "vowels.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("f1,f2,f3,label\n512.5,1500.25,2400,ɳ\n600,1200,,t̪\n", "utf-8"),
        (
            "F1 (Hz);F2 (Hz);F3 (Hz);Label\r\n512,5;1.500,25;2.400;Retroflex\r\n\r\n600;1 200;NA;dental\r\n",
            "cp1252",
        ),
        (
            "Consonant\tF1_Hz\tF2_Hz\tF3_Hz\nʈː\t512.5\t1,500.25\t2,400\nl\t600\t1200\t--undefined--\n",
            "utf-16",
        ),
        ("My vowels\n\nmean_f1,mean_f2,mean_f3,class\n512.5,1500.25,2.4e3,1\n600,1200,0.0,0\n", "utf-8-sig"),
    ],
)
def test_tables_as_people_save_them(tmp_path, text, encoding):
    vowels = read(tmp_path, text, encoding)
    expected = [[512.5, 1500.25, 2400, 1], [600, 1200, np.nan, 0]]
    np.testing.assert_array_equal(vowels[["f1", "f2", "f3", "retroflex"]], expected)


def test_other_labels_are_not_made_dental(tmp_path):
    vowels = read(
        tmp_path, "f1,f2,f3,F3 80%,label\n" + "".join(f"500,1500,2500,2000,{x}\n" for x in ("k", "retro", ""))
    )
    assert vowels["retroflex"].isna().all()
    assert vowels["next_kind"].tolist() == ["consonant", "not understood", "not understood"]
    assert vowels["f3_80"].tolist() == [2000] * 3


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("f1,f2,label\n500,1500,t\n", "has no f3"),
        ("f1,f2,f3,label\n", "has 0 rows"),
        ("f1,f2,f3,label\n500,1500,2500,t\n0.5,1.5,2.5,t\n", "row 2 below the header has '0.5' as f1"),
        ("f1,f2,f3,label\n500,high,2500,t\n", "'high' as f2"),
        ("f1,f2,f3,label\n500,inf,2500,t\n", "'inf' as f2"),
        ("f1,f1_hz,f2,f3,label\n500,500,1500,2500,t\n", "both 'f1' and 'f1_hz'"),
        (
            "f1,f2,f3,label,speaker\n500,1500,2500,t,a\n500,1500,2500,t,\n",
            "row 2 below the header has no speaker",
        ),
        ("f1,f2,f3,label,format_version\n500,1500,2500,t,2\n", "format version 1"),
    ],
)
def test_faults_are_named(tmp_path, text, words):
    with pytest.raises(CorpusError, match=words):
        read(tmp_path, text)


def test_one_speaker_spelt_several_ways_is_one_speaker(tmp_path):
    names = "René", "RENÉ.", "Rene\u0301", "Ｒené", "Ravi"
    vowels = read(tmp_path, "speaker,f1,f2,f3,label\n" + "".join(f"{x},500,1500,2500,t\n" for x in names))
    assert vowels["speaker"].tolist() == ["rené"] * 4 + ["ravi"]
