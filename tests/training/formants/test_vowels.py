from itertools import accumulate

import numpy as np
import soundfile

from phonoscope.formats.textgrids import Interval, write_textgrid
from phonoscope.training.corpora.corpus import Recording
from phonoscope.training.formants.vowels import read_phone_table, vowels_before_consonants


def test_only_long_vowels_that_touch_a_consonant_count(tmp_path):
    labels = [
        "a",
        "ɳː",
        "e",
        "t̪ʰ",
        "i",
        "",
        "ʈ",
        "o",
        "u",
        "k",
        "a",
        "h",
        "a",
        "spn",
        "a",
        "%%",
        "ə",
        "ʈ",
        "ɛ",
        "z",
    ]
    ends = list(accumulate(0.04 if label == "ə" else 0.05 for label in labels))
    phones = [Interval(*phone) for phone in zip([0, *ends], ends, labels, strict=False) if phone[2]]
    write_textgrid(tmp_path / "a.TextGrid", {"phones": phones}, ends[-1])
    soundfile.write(tmp_path / "a.wav", np.zeros(round(16_000 * phones[-1].end)), 16_000)
    table = read_phone_table([Recording(tmp_path / "a.wav", tmp_path / "a.TextGrid", "kn", "s", "", "a", "")])
    vowels = vowels_before_consonants(table)
    assert vowels[["label", "place", "manner"]].to_numpy().tolist() == [
        ["a", "retroflex", "nasal"],
        ["e", "dental", "stop"],
        ["u", "velar", "stop"],
        ["ɛ", "dental", "fricative"],
    ]
    np.testing.assert_array_equal(vowels["retroflex"], [1, 0, np.nan, np.nan])
    assert table.loc[table["kind"] == "not understood", "label"].tolist() == ["%%"]
