import unicodedata
from importlib.resources import files

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from phonoscope.errors import SettingsError
from phonoscope.phonology import parse_phone
from phonoscope.text import espeak
from phonoscope.text.pronunciation import Pronouncer, available_languages, can_pronounce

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
        ("en", "(laughs) {LG} [door slams] IV", ["", "", "", "f oː ɹ"]),
        ("el", "ο η", ["o", "i"]),
        ("pt", "é à", ["ɛ", "a"]),
        ("fr", "y l’ a-t-il", ["i", "l", "a", "t", "i l"]),
        ("ru", "в к ж до́м", ["v", "k", "ʒ", "d o m"]),
        ("pl", "w z", ["v", "z"]),
        ("vi", "8", ["t a m"]),
        ("ky", "7", ["dʒ e t i"]),
        ("ko", "까치", ["k a tɕʰ i"]),
        ("am", "ጤፍ", ["tʼ e f"]),
        ("sw", "ng’ombe", ["ŋ o m b e"]),
        ("or", "ଓଡ଼ିଆ", ["o ɽ i a"]),
        ("ar", "كتب يكتبون", ["k a t a b", ""]),
    ],
)
def test_espeak_reads_other_languages_numbers_and_english_words(language, text, expected):
    assert said(language, text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("zh", "你好 世界", "n i x a u|ʂ ɨ tɕ j e"),
        ("zh-CN", "我去银行学习", "w o|tɕʰ y|i n|x a ŋ|ɕ ɥ e|ɕ i"),
        ("zh-TW", "銀行 音樂", "i n x a ŋ|i n ɥ e"),
        ("cmn", "2008年 105 12%", "ə ɻ l i ŋ l i ŋ p a|n j ɛ n|i p a i l i ŋ u|p a i f ə n ʈʂ ɨ ʂ ɨ ə ɻ"),
        ("zh", "Xī’ān nv3", "ɕ i a n|n y"),
        ("yue", "我哋去銀行", "ŋ ɔː|t e i|h ɵ y|ŋ ɐ n|h ɔː ŋ"),
        ("zh-HK", "唔該", "m k ɔː i"),
        ("vi", "Má nói tiếng Việt gì khuya", "m a|n ɔ j|t i ə ŋ|v i ə t|z i|x w i ə"),
        ("haw", "ʻāina ‘mahalo’", "ʔ aː i n a|m a h a l o"),
    ],
)
def test_built_in_languages(no_espeak, language, text, expected):
    assert said(language, text) == expected.split("|")


@pytest.mark.parametrize("apostrophe", "'’‘ʼʻ`´′")
def test_every_apostrophe_is_alike(tmp_path, apostrophe):
    assert said("uk", f"{apostrophe}м{apostrophe}ясо{apostrophe}") == ["m j a s ɔ"]
    (tmp_path / "mine").write_text("'im\tɪ m\nim\ta\ngoin’\tɡ o n\n", "utf-8")
    text = "'im goin' im 'im'".replace("'", apostrophe)
    assert said("en", text, tmp_path / "mine") == ["ɪ m", "ɡ o n", "a", "a"]


@pytest.mark.parametrize("language", ["th", "ja", "he", "my", "hak", "as", "zh-min-nan"])
def test_a_language_that_would_be_misread_is_refused(language):
    with pytest.raises(SettingsError, match="give a lexicon, or IPA"):
        Pronouncer(language)


def test_a_lexicon_parts_the_words_of_a_script_without_spaces(tmp_path):
    (tmp_path / "th").write_text("ไป\tp a j\nหา\th aː\nหาม\th aː m\nมเหสี\tm a h eː s iː\n", "utf-8")
    assert said("th", "ไปหามเหสีน้ำ", tmp_path / "th") == ["p a j", "h aː", "m a h eː s iː", ""]
    (tmp_path / "zh").write_text("垃圾\tl ɤ s ɤ\n", "utf-8")
    assert said("zh", "他不要垃圾", tmp_path / "zh") == ["tʰ a", "p u", "j a u", "l ɤ s ɤ"]


def others(language, text, lexicon=None):
    (word,) = Pronouncer(language, lexicon).words(text)
    assert word.phones not in word.variants
    return {" ".join(phones) for phones in word.variants}


@needs_espeak
def test_english_has_weak_forms_and_alternatives_in_its_accent():
    assert others("en", "Read") == {"ɹ ɛ d"}
    assert others("en", "for") == {"f ə ɹ"}
    assert others("en-GB", "for") == {"f ə"}
    assert others("en", "ship") == set()


def test_a_lexicons_entries_replace_the_alternatives_but_not_the_weak_forms(tmp_path):
    (tmp_path / "mine").write_text("read ɹ ɛ d\nbut b ʌ t\nbut b ʊ t\n", "utf-8")
    assert others("en", "read", tmp_path / "mine") == set()
    assert others("en", "but", tmp_path / "mine") == {"b ʊ t", "b ə t"}


def test_the_languages_listed_are_those_that_can_be_pronounced(monkeypatch, tmp_path):
    names = available_languages()
    assert all(map(can_pronounce, names))
    assert ("en" in names) == espeak.is_installed()
    monkeypatch.setenv("PATH", str(tmp_path))
    assert available_languages()["kn"] == "Kannada"
    assert {"zh", "en", "th"} & available_languages().keys() == {"zh"}


@needs_espeak
def test_a_word_that_gives_several_lines_does_not_shift_the_others():
    words = said("en", f"1 {'9' * 100} {'9,' * 49}9 see zoo")
    assert [words[0], *words[-2:]] == ["w ʌ n", "s iː", "z uː"]


@pytest.mark.parametrize("language", ["bn", "su", "vi", "zh", pytest.param("en", marks=needs_espeak)])
def test_any_text_gives_words_of_valid_phones(language):
    pronouncer = Pronouncer(language)

    @given(st.text() | st.text("aB1 ,.-'_[]<&$%(:)ʼ你কি্ং\u200d\n"))
    def check(text):
        for word in pronouncer.words(text):
            assert word.text
            assert all(map(parse_phone, word.phones))

    check()


def test_every_listed_pronunciation_is_made_of_phones():
    tables = yaml.safe_load((files("phonoscope") / "data/words.yaml").read_bytes())
    del tables["accents"]
    listed = [said for table in tables.values() for words in table.values() for said in words.values()]
    assert all(map(parse_phone, " ".join(listed).replace(",", " ").split()))
