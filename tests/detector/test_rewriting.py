import pytest

from phonoscope.text.rewriting import Rules

CLASSES = {"V": "[a i aː]", "C": "[^ V #]"}


@pytest.mark.parametrize(
    ("rule", "word", "expected"),
    [
        ("t > d / V _ V", "t a t a t i t", "t a d a d i t"),
        ("a > i", "aː a ta", "aː i ta"),
        ("t > d / a _", "ta t a t", "ta t a d"),
        ("[p t] > [b d] / _ #", "p a t", "p a d"),
        ("> i / # _ s C", "s t a", "i s t a"),
        ("k s > x", "a k s k", "a x k"),
        ("a > / # C+ (i | aː) C? _", "s t i a t a", "s t i t a"),
        ("a > / V C _ C V", "i t a t a t i", "i t t t i"),
        ("a >> / V C _ C V", "i t a t a t i", "i t a t t i"),
    ],
)
def test_a_rule(rule, word, expected):
    assert Rules([rule], CLASSES).apply(word.split()) == expected.split()


def test_each_rule_sees_the_result_of_the_last():
    assert Rules(["a > b", "b > c"], {}).apply(["a"]) == ["c"]
