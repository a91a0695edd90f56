import pytest

from phonoscope.errors import LabelError
from phonoscope.text.segments import segment


@pytest.mark.parametrize(
    ("symbols", "expected"),
    [
        ("a ʈ ʈ a", "a ʈː a"),
        ("t̪ t̪ʰ t tʃ", "t̪ʰː tʃː"),
        ("kk cʰcʰ n nː", "kː cʰː nː"),
        ("a a", "a a"),
        ("aɪ a͡ʊ ɑːɹ əl", "a ɪ a ʊ ɑː ɹ ə l"),
        ("t͡ʃ ᵐb k͡p ks", "tʃ ᵐb kp k s"),
        ("ˈa . ma˥˩ i5", "a m a i"),
        ("HH AH0 L OW1", "h ə l o ʊ"),
        ("a \u0303 n ː", "ã nː"),
        ("g a: a\u0303", "ɡ aː ã"),
    ],
)
def test_geminates_are_one_phone_and_diphthongs_two(symbols, expected):
    assert segment(symbols.split()) == tuple(expected.split())


def test_a_symbol_that_is_no_phone_is_refused():
    with pytest.raises(LabelError):
        segment(["a", "Ж"])
