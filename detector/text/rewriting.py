"""Ordered sound rules in the phonologist's notation: `TARGET > RESULT / BEFORE _ AFTER`.

Symbols are separated by spaces, and `#` is the edge of the word. In a pattern, `[a b]` is either symbol,
`[^ a b]` any other, a class's name stands for its pattern, and `( | ) ? * +` are as in regular expressions.
An empty target inserts, an empty result deletes, and `[p t] > [b d]` maps in order. A rule changes all its
places at once; with `>>` it changes one at a time from the end of the word, each in view of the last.
"""

from collections.abc import Iterable, Mapping, Sequence

import regex

_RULE = regex.compile(r"(?<target>.*?)(?<arrow>>>?)(?<result>[^/]*)(?:/(?<before>[^_]*)_(?<after>.*))?")
_TERM = regex.compile(r"\[(?<negated>\^?)(?<choices>[^\]]*)\]|(?<operator>[()|?*+])|(?<name>[^\s()|?*+\[]+)")


class Rules:
    def __init__(self, lines: Iterable[str], classes: Mapping[str, str]) -> None:
        self._rules = [_Rule(line, classes) for line in lines]

    def apply(self, symbols: Sequence[str]) -> list[str]:
        word = " ".join(["", "#", *symbols, "#", ""])
        for rule in self._rules:
            word = rule.apply(word)
        return word.split()[1:-1]


class _Rule:
    def __init__(self, line: str, classes: Mapping[str, str]) -> None:
        parts = _RULE.fullmatch(line).groupdict(default="")
        before, target, after = (_expression(parts[name], classes) for name in ("before", "target", "after"))
        self._one_at_a_time = parts["arrow"] == ">>"
        self._pattern = regex.compile(
            f"(?<= )(?:{target})(?<= (?:{before})(?:{target}))(?={after})",
            regex.REVERSE if self._one_at_a_time else 0,
        )
        self._result = "".join(f"{symbol} " for symbol in parts["result"].split())
        self._results = {}
        if "[" in self._result:
            sides = (parts[name].strip("[] ").split() for name in ("target", "result"))
            self._results = {f"{old} ": f"{new} " for old, new in zip(*sides, strict=True)}

    def apply(self, word: str) -> str:
        if not self._one_at_a_time:
            return self._pattern.sub(self._replacement, word)
        while (changed := self._pattern.sub(self._replacement, word, count=1)) != word:
            word = changed
        return word

    def _replacement(self, match: regex.Match) -> str:
        return self._results.get(match[0], self._result)


def _expression(pattern: str, classes: Mapping[str, str]) -> str:
    """The regular expression for a pattern, over symbols that each end in a space."""
    pieces = []
    for term in _TERM.finditer(pattern):
        if term["operator"]:
            pieces.append(term["operator"].replace("(", "(?:"))
        elif term["name"] in classes:
            pieces.append(f"(?:{_expression(classes[term['name']], classes)})")
        elif term["name"]:
            pieces.append(f"(?:{regex.escape(term['name'])} )")
        else:
            choices = "|".join(_expression(choice, classes) for choice in term["choices"].split())
            pieces.append(rf"(?:(?!{choices})\S+ )" if term["negated"] else f"(?:{choices})")
    return "".join(pieces)
