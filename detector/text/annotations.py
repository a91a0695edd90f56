"""What a transcript holds besides speech: speakers' names, times, markup, and notes such as `(laughs)`."""

from collections import Counter
from functools import cache
from pathlib import Path

import regex

from ..formats.settings import load_yaml

ANNOTATION = r"\[[^][\n]{1,200}\] | \{[^{}\n]{1,200}\} | <[^<>\s][^<>\n]{0,200}(?<!\s)>"

_NOISES = Path(__file__).parents[1] / "data" / "noises.yaml"
_MAX_NOTE_WORDS = 5
_TIME = r"\d{1,2}(?::\d\d){1,2}(?:[.,]\d+)?"
_SILENT = regex.compile(
    rf"""
    </?(?:[ibu]|font|br)\b[^<>]{{0,80}}> | \{{\\[^{{}}]{{1,80}}\}}  # Subtitles' markup
    | [\[(]{_TIME}[\])] | \(\d?\.\d{{1,2}}\)  # Times, and the lengths of pauses
    | \\n(?![a-z])  # Left by a program that wrote the text
    """,
    regex.VERBOSE,
)
_ASIDE = regex.compile(
    r"""
    \(\((?<sure>[^()\n]{1,200})\)\) | 【(?<sure>[^【】\n]{1,200})】
    | (?<!\p{Latin}) [(（] (?<bracketed>[^()（）\n]{1,80}) [)）] (?!\p{Latin})
    | \* (?<starred>\p{L}[^*\n]{0,80}) \*
    """,
    regex.VERBOSE,
)
_LABEL = regex.compile(
    r"""
    (?: (?<line>^[\ \t>–—-]{0,9}) | (?<=[.?!…\])]\ {1,3}) )
    (?<name> [\p{Lu}\p{Lo}] [\w.'’-]{0,30} (?:\ [\p{Lu}\p{Lo}\d] [\w.'’-]{0,30}){0,2} )
    (?<note> \ ?\([^()\n]{1,30}\) )? \ ? (?: :(?!\d|//) | ： )
    """,
    regex.VERBOSE | regex.MULTILINE,
)


def mark_unsaid(text: str) -> str:
    """The text without what makes no sound, and with square brackets round what may be no speech."""
    return _ASIDE.sub(_mark_aside, _without_speakers(_SILENT.sub(" ", text)))


def _without_speakers(text: str) -> str:
    """`Mary:` may be a label or, like `Remember:`, be said. Only other labels can tell."""
    names = Counter(match["name"] for match in _LABEL.finditer(text) if match["line"] is not None)
    lines = sum(bool(line.strip()) for line in text.splitlines())
    is_dialogue = names.total() == lines > 1
    has_lower_case = not text.isupper()

    def replace(match: regex.Match) -> str:
        name = match["name"]
        stands_out = name[-1].isdecimal() or (name.isupper() and (has_lower_case or " " not in name))
        if stands_out or names[name] > 1 or (is_dialogue and name in names):
            return " "
        return f"[{name}] " if match["line"] is not None and name[0].isupper() else match[0]

    return _LABEL.sub(replace, text)


def _mark_aside(match: regex.Match) -> str:
    """Ordinary text has brackets too: `(and her son)` and `(Paris)` are said."""
    content = (match["sure"] or match["bracketed"] or match["starred"]).strip()
    words = content.split()
    is_lone_word = match["bracketed"] and regex.fullmatch(r"[\p{Ll}\p{Lo}][\p{L}\p{M}-]{2,}", content)
    is_noise = len(words) <= _MAX_NOTE_WORDS and _noise().search(content.lower())
    if match["sure"] or is_noise or (is_lone_word and not regex.search(r"\p{Han}", content)):
        return f" [{content}] "
    return match[0]


@cache
def _noise() -> regex.Pattern:
    starts = " ".join(load_yaml(_NOISES, dict[str, str]).values()).split()
    return regex.compile(r"(?:\b|(?=\p{Han}))\L<starts>", starts=starts)
