import contextlib
import csv
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonoscope.errors import LabelError
from phonoscope.phonology import FEATURES, is_silence, is_unknown_word, parse_phone, sampa_to_ipa

VOWELS = "i y ɨ ʉ ɯ u ɪ ʏ ʊ e ø ɘ ɵ ɤ o ə ɛ œ ɜ ʌ ɔ æ ɐ a ɑ ɒ"
CONSONANTS = (
    "p b t d ʈ ɖ c ɟ k ɡ q ʔ m n ɳ ɲ ŋ ɸ β f v θ ð s z ʃ ʒ ɕ ʑ ʂ ʐ ç x ɣ χ ʁ h ɦ ts dz tʃ dʒ tɕ dʑ ʈʂ "
    "r ɾ ɽ ɹ ɻ l ɭ ʎ j w ʋ"
)
PHONES = f"{VOWELS} {CONSONANTS}".split()
CLASSES = {
    "vowel": VOWELS,
    "close": "i y ɨ ʉ ɯ u ɪ ʏ ʊ",
    "open": "a æ ɐ ɑ ɒ",
    "front": "i y ɪ ʏ e ø ɛ œ æ",
    "back": "u ʊ ɯ o ɤ ɔ ɒ ɑ ʌ",
    "round": "y ʏ ø œ ʉ ɵ u ʊ o ɔ ɒ",
    "stop": "p b t d ʈ ɖ c ɟ k ɡ q ʔ ts dz tʃ dʒ tɕ dʑ ʈʂ",
    "fricative": "ɸ β f v θ ð s z ʃ ʒ ɕ ʑ ʂ ʐ ç x ɣ χ ʁ h ɦ",
    "nasal": "m n ɳ ɲ ŋ",
    "lateral": "l ɭ ʎ",
    "rhotic": "r ɾ ɽ ɹ ɻ",
    "glide": "j w ʋ",
    "sibilant": "s z ʃ ʒ ɕ ʑ ʂ ʐ ts dz tʃ dʒ tɕ dʑ ʈʂ",
    "labial": "p b m f v ɸ β ʋ w",
    "dental": "t d n s z θ ð ts dz l r ɾ ɹ",
    "retroflex": "ʈ ɖ ɳ ɭ ʂ ʐ ɻ ɽ ʈʂ",
    "palatal": "ʃ ʒ tʃ dʒ ɕ ʑ tɕ dʑ c ɟ ç ɲ ʎ j",
    "velar": "k ɡ q ŋ x ɣ χ ʁ",
    "glottal": "h ɦ ʔ",
}


@pytest.mark.parametrize("feature", CLASSES)
def test_classes(feature):
    assert {label for label in PHONES if feature in parse_phone(label).features} == set(
        CLASSES[feature].split()
    )


# For each feature: the phones compared, how PHOIBLE says it, and where we mean to differ.
PHOIBLE = {
    "vowel": (PHONES, lambda row: row["syllabic"] == "+", ""),
    "close": (VOWELS.split(), lambda row: row["high"] == "+", ""),
    "open": (VOWELS.split(), lambda row: row["low"] == "+", ""),
    "front": (VOWELS.split(), lambda row: row["front"] == "+", ""),
    "back": (VOWELS.split(), lambda row: row["back"] == "+", ""),
    "round": (VOWELS.split(), lambda row: row["round"] == "+", "ɐ"),
    "voiced": (PHONES, lambda row: row["periodicGlottalSource"] == "+", ""),
    "nasal": (PHONES, lambda row: row["nasal"] == "+", ""),
    "lateral": (PHONES, lambda row: row["lateral"] == "+", ""),
    "delayed_release": (PHONES, lambda row: row["delayedRelease"] == "+", "h ɦ"),
    "labial": (CONSONANTS.split(), lambda row: row["labial"] == "+", ""),
    "retroflex": (PHONES, lambda row: row["anterior"] == row["distributed"] == "-", ""),
    "anterior": (PHONES, lambda row: row["anterior"] == "+", "p b m ɸ β f v ʋ ɹ ɕ ʑ tɕ dʑ"),
    "high_specified": (PHONES, lambda row: row["high"] != "0", ""),
}


@pytest.mark.parametrize("feature", PHOIBLE)
def test_differences_from_phoible_are_the_intended_ones(data, feature):
    with (data("phoible") / "phoible-segments-features.tsv").open(encoding="utf-8") as file:
        rows = {
            unicodedata.normalize("NFC", row["segment"]): row for row in csv.DictReader(file, delimiter="\t")
        }
    rows |= {"tʃ": rows["t̠ʃ"], "dʒ": rows["d̠ʒ"]}
    labels, has_it, intended = PHOIBLE[feature]
    differing = {label for label in labels if has_it(rows[label]) != (feature in parse_phone(label).features)}
    assert differing == set(intended.split())


@pytest.mark.parametrize(
    "spellings",
    [
        "ɡ g G",
        "aː a: áː aa a˥ː ˈaː aː⁵⁵",
        "tʃ t͡ʃ t͜ʃ ʧ t̠ʃ CH",
        "ã a\u0303",
        "ç c\u0327",
        "ə AH0 AX",
        "i IY IY0 IY1",
        "tʃː ttʃ tʃtʃ",
    ],
)
def test_spellings_of_one_phone(spellings):
    assert len({(phone.base, phone.traits) for phone in map(parse_phone, spellings.split())}) == 1


@pytest.mark.parametrize(
    ("label", "has", "lacks"),
    [
        ("ã", "vowel open", "nasal"),
        ("bʱ", "aspirated voiced labial", ""),
        ("n̥", "nasal", "voiced"),
        ("ⁿɖ", "retroflex stop", "nasal"),
        ("mb", "labial stop voiced", "nasal"),
        ("e̯", "glide palatal", "vowel front"),
        ("n̩", "nasal", "vowel"),
        ("j͡a", "vowel open", "glide"),
        ("u˞ː", "vowel close back round", "rhotic"),
        ("k͡p", "labial velar stop", "voiced"),
        ("ɬ", "lateral fricative delayed_release", "sibilant"),
        ("tʂ", "retroflex stop sibilant", "dental fricative"),
        ("AY1", "vowel open", "close"),
    ],
)
def test_marks_and_sequences(label, has, lacks):
    features = parse_phone(label).features
    assert features >= set(has.split())
    assert features.isdisjoint(lacks.split())


@pytest.mark.parametrize("label", ["", "sil", "sp", "spn", "hello", "a b", "ks", "˥", "AH7", "క", "a" * 100])
def test_what_is_not_one_phone_is_refused(label):
    with pytest.raises(LabelError):
        parse_phone(label)


def test_pauses_and_unknown_words():
    assert all(map(is_silence, ["", " ", "sil", "SIL", "sp", "<p:>"]))
    assert is_unknown_word("spn")
    assert not is_silence("spn")
    assert not is_silence("s")


def test_sampa():
    assert [sampa_to_ipa(label) for label in ["S", "tS", "t`_h", "@", "E:", "?"]] == [
        "ʃ",
        "tʃ",
        "ʈʰ",
        "ə",
        "ɛ:",
        "ʔ",
    ]


@given(st.text(max_size=8) | st.text("aeiutkpmnsʃʈjwh\u0361\u032f\u0325\u0303ʰː", max_size=6))
def test_any_text_is_a_consistent_phone_or_a_label_error(label):
    with contextlib.suppress(LabelError):
        phone = parse_phone(label)
        assert {"speech"} <= phone.features <= set(FEATURES)
        assert phone.is_vowel != ("consonant" in phone.traits)
        assert parse_phone(phone.base[0]).base == phone.base[0]
