import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonoscope.errors import SettingsError
from phonoscope.phonology import parse_phone
from phonoscope.text import espeak
from phonoscope.text.pronunciation import Pronouncer

needs_espeak = pytest.mark.skipif(not espeak.is_installed(), reason="needs eSpeak NG")


@pytest.fixture
def no_espeak(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def said(language, text, lexicon=None):
    return [" ".join(word.phones) for word in Pronouncer(language, lexicon).words(text)]


def test_words_keep_their_spelling_and_lose_their_punctuation(no_espeak):
    words = Pronouncer("ES_mx").words("¡HOLA, Perú-Chile!")
    assert [(word.text, "".join(word.phones)) for word in words] == [
        ("HOLA", "ola"),
        ("Perú", "peɾu"),
        ("Chile", "tʃile"),
    ]


@pytest.mark.parametrize(
    ("language", "text"), [("ta", "கொடு"), ("kn", "ಕೋಟೆ"), ("bn", "ব\u09dc"), ("si", "හෝ")]
)
def test_composed_and_decomposed_are_alike(language, text):
    assert said(language, text) == said(language, unicodedata.normalize("NFD", text)) != [""]


def test_a_joiner_counts_only_where_it_changes_the_word():
    assert said("ml", "അവന്\u200d അവൻ അവന്\u200c അവന്") == ["a ʋ a n"] * 2 + ["a ʋ a n ə"] * 2


def test_the_lexicon_comes_first_and_rules_do_the_rest(tmp_path):
    (tmp_path / "mine").write_text("wi-fi\tw a i f a i\nsol\ts u l\n", "utf-8")
    assert said("es", "Sol wi-fi sol-luna", tmp_path / "mine") == ["s u l", "w a i f a i", "s u l", "l u n a"]


def test_a_lexicon_is_enough_for_any_language(tmp_path):
    (tmp_path / "mine").write_text("ŋapa\tŋ a p a\n", "utf-8")
    assert said("wbp", "Ŋapa kuyu", tmp_path / "mine") == ["ŋ a p a", ""]


def test_without_espeak_digits_are_unknown_and_english_says_what_to_install(no_espeak):
    assert said("es", "y 2") == ["i", ""]
    with pytest.raises(SettingsError, match="apt install espeak-ng"):
        Pronouncer("en")


@pytest.mark.parametrize("language", ["", "Kannada", "../x", "-w out.wav", "zzz"])
def test_a_wrong_language_is_refused(language):
    with pytest.raises(SettingsError, match="language"):
        Pronouncer(language)


@needs_espeak
@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "A CHURCH, fine.", ["ə", "tʃ ɜː tʃ", "f a ɪ n"]),
        ("en", "$2", ["t uː", "d ɑː l ə ɹ"]),
        ("en", "[cough] 你好 привет " + "a" * 200, ["", "", "", ""]),
        ("hi", "पेड़ चाय", ["p eː ɽ", "tʃ aː j"]),
        ("ru", "лыжи", ["l ɨ ʒ ɪ"]),
        ("fr", "le", ["l ə"]),
        ("es", "2", ["d o s"]),
        ("ml", "൭", ["eː ɻ ɨ"]),
        ("kn", "bus", ["b ʌ s"]),
    ],
)
def test_espeak_reads_other_languages_numbers_and_english_words(language, text, expected):
    assert said(language, text) == expected


@needs_espeak
def test_a_word_that_gives_several_lines_does_not_shift_the_others():
    words = said("en", f"1 {'9' * 100} {'9,' * 49}9 see zoo")
    assert [words[0], *words[-2:]] == ["w ʌ n", "s iː", "z uː"]


@pytest.mark.parametrize("language", ["bn", "su", pytest.param("en", marks=needs_espeak)])
def test_any_text_gives_words_of_valid_phones(language):
    pronouncer = Pronouncer(language)

    @given(st.text() | st.text("aB1 ,.-'_[]<&$কি্ং\u200d\n"))
    def check(text):
        for word in pronouncer.words(text):
            assert word.text
            assert all(map(parse_phone, word.phones))

    check()
