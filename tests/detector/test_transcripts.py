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
        ("'em goin’ мʼясо", "'em goin’ мʼясо"),
        ("Ինչպե՞ս", "Ինչպես"),
        ("నది \\n", "నది"),
        ("{LG} (laughs) *sighs* ((x)) （笑） (हँसी)", "{LG} [laughs] [sighs] [x] [笑] [हँसी]"),
        ("it (and Rome) *is* (Paris) (1990)", "it and Rome is Paris 1990"),
        ("<i>so</i> [00:12] (0.5) {\\an8}", "so"),
        ("ANN: Hi. MR. LEE (aside): Oh.\nSpeaker 2: at 10:30", "Hi Oh at 10 30"),
        ("Ann: Hi\nBob: Oh", "Hi Oh"),
        ("张三：你好\n李四：好", "你好 好"),
        ("Remember: he said: go", "[Remember] he said go"),
        ("他说：好", "他说 好"),
        ("… 🙂 \u200d", ""),
    ],
)
def test_words(text, expected):
    assert split_words(text) == expected.split()


@pytest.mark.parametrize("note", ["[door slams]", "{door slams}", "<door slams>", "(Door slams)"])
def test_a_note_is_one_word(note):
    assert [word.strip("[]{}<>").lower() for word in split_words(f"a {note} b")] == ["a", "door slams", "b"]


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
