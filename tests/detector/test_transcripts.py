import pytest

from phonoscope.text.transcripts import fold, split_words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“Don’t,” he said—twice...", "Don’t he said twice"),
        ("¿Qué? ¡Sí!", "Qué Sí"),
        ("আমি যাব। তুমি?", "আমি যাব তুমি"),
        ("1,000.5 or 3, 4.", "1,000.5 or 3 4"),
        ("$5 & 10%", "5 $ & 10 %"),
        ("a [laughter] <unk> b - c", "a [laughter] <unk> b c"),
        ("cafe\u0301 hy\u00adphen\u200bnext\r\nline", "café hyphen next line"),
        pytest.param("[<" * 100_000 + "a", "a", id="unclosed brackets"),
        ("… 🙂 \u200d", ""),
    ],
)
def test_words(text, expected):
    assert split_words(text) == expected.split()


@pytest.mark.parametrize(
    ("word", "language", "expected"),
    [
        ("DON’T", "en", "don't"),
        ("IŞIK", "tr", "ışık"),
        ("İyi", "tr", "iyi"),
        ("೧೨", "kn", "12"),
        ("ශ්\u200dරී", "si", "ශ්රී"),
        ("അവന്\u200d", "ml", "അവൻ"),
        ("അവന്\u200c", "ml", "അവന്"),
    ],
)
def test_two_spellings_of_a_word_fold_to_one(word, language, expected):
    assert fold(word, language) == expected
