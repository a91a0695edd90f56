import pytest

from phonoscope.contrasts import load_contrasts
from phonoscope.errors import SettingsError
from phonoscope.phonology import parse_phone


def sides(contrast, labels):
    return [contrast.classify(parse_phone(label)) for label in labels.split()]


def own(tmp_path, text):
    (tmp_path / "own.yaml").write_text(text, encoding="utf-8")
    return load_contrasts(tmp_path / "own.yaml")


def test_built_in_contrasts():
    contrasts = load_contrasts()
    assert sides(contrasts["front"], "iː u a s") == [True, False, None, None]
    assert sides(contrasts["retroflex"], "ʈʰ ɳː t̪ lʲ z k") == [True, True, False, False, None, None]
    assert sides(contrasts["delayed_release"], "tʃ f h t a") == [True, True, False, False, None]


def test_a_user_adds_one_by_phones_or_traits(tmp_path):
    contrasts = own(tmp_path, "puff:\n  positive: [pʰ, 'tʰ, kʰ']\n  negative: [p t k, nasal -labial]\n")
    assert sides(contrasts["puff"], "pʰ kʰː p t̪ n m") == [True, True, False, False, False, None]
    assert "close" in contrasts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x: {positive: nasall, negative: p}", "did you mean 'nasal'"),
        ("x: {positive: [], negative: p}", "empty side"),
        ("x: {positve: m, negative: p}", "positve"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    with pytest.raises(SettingsError, match=message):
        own(tmp_path, text)
