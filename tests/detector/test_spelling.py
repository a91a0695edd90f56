import random
import unicodedata

import pytest

from phonoscope.phonology import parse_phone
from phonoscope.text.segments import segment
from phonoscope.text.spelling import SPELLED_LANGUAGES, load_spelling

# Textbook pronunciations, each showing something that a letter-for-letter reading gets wrong.
WORDS = {
    "bn": {"কলম": "k ɔ l o m", "কবি": "k o b i", "সত্য": "ʃ o t̪ː o", "আমরা": "a m r a", "দয়া": "d̪ ɔ e̯ a"},
    "be": {"дзякуй": "dzʲ a k u j", "хлеб": "x lʲ ɛ p", "сям'я": "sʲ a m j a"},
    "haw": {"hawai'i": "h a w a i ʔ i", "iwi": "i v i"},
    "ky": {"жаңы": "dʒ ɑ ŋ ɯ", "шаар": "ʃ ɑː r", "европа": "j e v r o p ɑ"},
    "uk": {"людина": "lʲ u d ɪ n a", "києва": "k ɪ j ɛ ʋ a", "вовк": "ʋ ɔ w k"},
    "vi": {"anh": "ʔ ɛ ɲ", "giếng": "z i ə ŋ", "hoa": "h w a", "người": "ŋ ɯ ə j"},
    "dv": {"ބައްޕަ": "b a pː a", "ރަށް": "ɾ a ʔ"},
    "es": {
        "guerra": "ɡ e r a",
        "pingüino": "p i ŋ ɡ w i n o",
        "ciudad": "s j u ð a ð",
        "hoy": "o i",
        "méxico": "m e x i k o",
        "país": "p a i s",
    },
    "gu": {"ગુજરાત": "ɡ u dʒ ɾ a t̪", "ઠંડી": "ʈʰ ə ɳ ɖ i", "હું": "h ũ", "મિત્ર": "m i t̪ ɾ ə"},
    "jv": {"dhahar": "ɖ a h a r", "basa": "b ɔ s ɔ", "anak": "a n a ʔ", "thuthuk": "ʈ u ʈ u ʔ"},
    "kn": {"ಕನ್ನಡ": "k a nː a ɖ a", "ಹಣ್ಣು": "h a ɳː u", "ಬೆಂಗಳೂರು": "b e ŋ ɡ a ɭ uː ɾ u"},
    "ml": {"മഴ": "m a ɻ a", "കാറ്റ്": "k aː tː ə", "അവൻ": "a ʋ a n", "എന്റെ": "e n d e"},
    "mr": {"मराठी": "m ə ɾ a ʈʰ i", "चमचा": "ts ə m ts a", "आनंद": "a n ə n d̪", "शाळा": "ʃ a ɭ a"},
    "si": {"සිංහල": "s i ŋ h ə l ə", "අම්මා": "a mː aː", "කඳ": "k a ⁿd̪ ə", "පොතක්": "p o t̪ a k"},
    "su": {"beureum": "b ɤ r ɤ m", "hadé": "h a d e", "nyaho": "ɲ a h o", "jelema": "dʒ ə l ə m a"},
    "ta": {"தமிழ்": "t̪ a m i ɻ", "பாட்டு": "p aː ʈː ɯ", "தங்கம்": "t̪ a ŋ ɡ a m", "பசி": "p a s i"},
    "te": {"తెలుగు": "t̪ e l u ɡ u", "రెండు": "ɾ e ɳ ɖ u", "అందం": "a n d̪ a m", "మంచి": "m a ɲ tʃ i"},
}


def phones(language, word, region=""):
    return " ".join(segment(load_spelling(language, region).read(unicodedata.normalize("NFC", word))))


@pytest.mark.parametrize("language", SPELLED_LANGUAGES)
def test_known_words(language):
    assert {word: phones(language, word) for word in WORDS[language]} == WORDS[language]


def test_regions():
    assert [phones("es", "cebolla", region) for region in ("mx", "es", "ar")] == [
        "s e β o ʝ a",
        "θ e β o ʝ a",
        "s e β o ʃ a",
    ]


def test_a_word_with_a_foreign_letter_is_not_guessed():
    assert load_spelling("kn").read("ಕನ್ನಡ2") is None


@pytest.mark.parametrize("language", SPELLED_LANGUAGES)
def test_no_misspelling_leaves_a_symbol_that_is_no_phone(language):
    """The rules' own symbols are in capitals, and some of those would pass for ARPAbet."""
    spelling = load_spelling(language)
    start = ord(next(iter(WORDS[language]))[0]) & ~0x7F
    letters = [chr(code) for code in range(start, start + 0x100) if spelling.read(chr(code)) is not None]
    generator = random.Random(0)
    for _ in range(600):
        symbols = spelling.read("".join(generator.choices(letters, k=generator.randint(1, 6))))
        assert not any(map(str.isupper, symbols))
        assert all(map(parse_phone, segment(symbols)))
