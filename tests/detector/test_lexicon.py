import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonoscope.errors import LabelError
from phonoscope.phonology import parse_phone
from phonoscope.text.lexicon import Lexicon


def lexicon(folder, text, language="en", encoding="utf-8"):
    (folder / "lexicon").write_bytes(text.encode(encoding))
    return Lexicon(folder / "lexicon", language)


@pytest.mark.parametrize(
    "text",
    [
        "shy\tʃ a ɪ\n",
        "shy ʃ aɪ",
        "shy\tʃ\ta\tɪ\t\t\n",
        "shy\t0.2\t0.1\t1.0\t1.0\ts i\nshy\t0.99\t0.1\t1.0\t1.0\tʃ aɪ\n",
        "shy 2e-1 s i\nshy 1.0E+00 ʃ aɪ\n",
        ";;; CMUdict\nSHY  SH AY1\nSHY(2)  SH IY1\n",
        "shy SH AY1 # adjective, common\n",
        "# a, comment\n\nshy\tʃ a . ɪ\tadjective\nnone\t\n",
        'Word,Pronunciation\r\n"shy","ʃ a ɪ"\r\n,\r\n',
        "shy sh ay\nthing th ih ng",
        "shy\tsh ay1",
        "SHY 1 SH AY1\nSHY 2 SH IY1\n",
        "shy\t3\ts i\nshy\t7\tʃ aɪ\n",
        "shy\tʃ aɪ1 55",
        "shy;0,5;ʃ a ɪ\r",
        "1,000\tθ\n;semicolon  S\n,comma  K\nshy  ʃ a ɪ",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_format_gives_the_same_phones(tmp_path, text, encoding):
    assert lexicon(tmp_path, text, encoding=encoding).pronunciations("Shy")[0] == ("ʃ", "a", "ɪ")


def test_the_spelling_as_written_comes_first(tmp_path):
    words = lexicon(tmp_path, "US\tj u ɛ s\nus\tʌ s\ncafe\u0301\tk a f e")
    assert [len(words.pronunciations(word)[0]) for word in ("US", "us", "Us", "CAFÉ")] == [4, 2, 2, 4]
    assert "them" not in words


def test_every_entry_is_kept_with_the_likeliest_first(tmp_path):
    words = lexicon(tmp_path, "a\t0.1\te ɪ\na\t0.9\tə\nTHE 1 DH AH0\nTHE 2 DH AH1\nTHE 3 DH IY0")
    assert words.pronunciations("a") == [("ə",), ("e", "ɪ")]
    assert words.pronunciations("the") == [("ð", "ə"), ("ð", "ʌ"), ("ð", "i")]


def test_a_mark_that_stands_alone_is_kept(tmp_path):
    assert lexicon(tmp_path, "a\tt ʰ a : ⁿ d").pronunciations("a") == [("tʰ", "aː", "ⁿd")]


def test_noise_has_no_phones(tmp_path):
    assert lexicon(tmp_path, "<unk>\tspn\n!sil\tsil").pronunciations("<unk>")[0] == ()


def test_j_is_read_by_the_notation_of_its_file(tmp_path):
    assert lexicon(tmp_path, "jaya\tj ox . y ox", "jv").pronunciations("jaya")[0] == ("dʒ", "ɔ", "j", "ɔ")
    assert lexicon(tmp_path, "jaya\tdʒ ɔ j ɔ", "jv").pronunciations("jaya")[0] == ("dʒ", "ɔ", "j", "ɔ")


@pytest.mark.parametrize(
    ("language", "word", "expected"),
    [
        ("bn", "অংকটা", "ɔ ŋ k o ʈ a"),
        ("si", "අංකය", "a ŋ k ə j ə"),
        ("jv", "agadir", "a ɡ a ɖ i r"),
        ("su", "Abang", "a b a ŋ"),
    ],
)
def test_googles_lexicons_are_read_as_they_are(data, language, word, expected):
    assert Lexicon(data("lexicons") / f"{language}.tsv", language).pronunciations(word)[0] == tuple(
        expected.split()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\ta\nb\tb Ж", "line 2: 'Ж'"),
        ("a a\nneuf\tn 9 f", "line 2: '9'"),
        ("oeuf 9 f", "line 1: '9'"),
        ("eux 2", "line 1: '2'"),
        ("deux\td2", "line 1: 'd2'"),
        ("neuf\tn9f", "line 1: 'n9f'"),
        ("chat\tS a", "line 1: 'S'"),
        ("Uhr\t? u r", "line 1: '\\?'"),
        ("see\ts iː\nthis\tdh ih s", "line 2: 'dh'"),
        ("just\nwords\n", "no line"),
        ("s i\tsi", "word comes first"),
        ("si\tNaN\ts i", "line 1: 'NaN'"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    with pytest.raises(LabelError, match=message):
        lexicon(tmp_path, text)


@given(st.text('ab ʃːʰ\t\n,;"#(1).e-AY\u0303', max_size=30))
def test_any_text_gives_phones_or_a_message(tmp_path_factory, text):
    try:
        phones = lexicon(tmp_path_factory.mktemp("lexicon"), f"a\t{text}").pronunciations("a")
    except LabelError as error:
        assert "lexicon: " in str(error)
    else:
        assert all(parse_phone(phone) for each in phones for phone in each)
