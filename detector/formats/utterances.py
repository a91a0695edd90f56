"""What was said, by whom, and perhaps when; and reading that from plain text and subtitles."""

import html
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import regex

from ..errors import LabelError
from ..files import read_text

MAX_TRANSCRIPT_BYTES = 16 << 20

_TIME = r"(?:(\d+):)?(\d{1,2}):(\d{1,2}(?:[.,]\d+)?)"
_CUE_TIMES = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?:\s.*)?")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]+)>")
_MARKUP = re.compile(
    r"<rt>[^<]*|</?(?:[ibucv]|font|lang|ruby|rt)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE
)
_TURN = regex.compile(
    rf"[\s>*–—-]*+(?:[\[(]?{_TIME}[\])]?\s+)?"
    r"(?<name>[\p{Lu}\p{Lo}][\w.'’-]{0,30}(?: [\p{Lu}\p{Lo}\d][\w.'’-]{0,30}){0,2})"
    r"(?: ?\([^()]{1,30}\))? ?(?::(?!\d|//)|：)"
)


@dataclass(frozen=True, slots=True)
class Utterance:
    text: str
    speaker: str = ""
    start_s: float = 0.0
    end_s: float = math.inf
    slack_s: float = 0.0  # How far those may be out.

    @property
    def is_timed(self) -> bool:
        return self.end_s < math.inf


def read_turns(path: str | os.PathLike[str]) -> list[Utterance]:
    """Plain text, in which `NAME:` may begin a speaker's turn. Subtitles are known under any name."""
    lines = read_text(path, MAX_TRANSCRIPT_BYTES, LabelError).split("\n")
    if any(map(_CUE_TIMES.fullmatch, lines)):
        return with_named_speakers(_cues(path, lines))
    return with_named_speakers([Utterance("\n".join(lines))])


def with_named_speakers(utterances: Iterable[Utterance]) -> list[Utterance]:
    """Those with no speaker are cut wherever a line begins with a name, which holds until the next."""
    lines = [
        (
            each,
            [
                (line, None if each.speaker else _TURN.match(line))
                for line in each.text.split("\n")
                if line.strip()
            ],
        )
        for each in utterances
    ]
    labels = [label for _, own in lines for _, label in own]
    counts = Counter(label["name"].casefold() for label in labels if label)
    # "Remember:" is said, though it looks like "Mary:".
    is_dialogue = len(counts) > 1 and (labels[0] is not None or max(counts.values()) > 1)
    spellings: dict[str, str] = {}
    turns, speaker = [], ""
    for each, own in lines:
        parts: list[tuple[str, list[str]]] = [(each.speaker or speaker, [])]
        for line, label in own:
            if label and (is_dialogue or label["name"].isupper() or counts[label["name"].casefold()] > 1):
                speaker = spellings.setdefault(label["name"].casefold(), label["name"])
                parts.append((speaker, []))
                line = line[label.end() :]
            parts[-1][1].append(line.strip())
        turns += [
            replace(each, text="\n".join(said).strip(), speaker=name) for name, said in parts if any(said)
        ]
    return turns


def _cues(path: str | os.PathLike[str], lines: list[str]) -> Iterator[Utterance]:
    """Of SRT or WebVTT. FFmpeg's readers would drop, without a word, all that follows a mistyped time."""
    starts = [index for index, line in enumerate(lines) if "-->" in line and not line.startswith("NOTE")]
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True):
        if not (times := _CUE_TIMES.fullmatch(lines[start])):
            raise LabelError(
                f"{path}: line {start + 1} should have times such as 00:00:01,500 --> 00:00:04,000"
            )
        start_s, end_s = _seconds(*times.groups()[:3]), _seconds(*times.groups()[3:])
        if end_s < start_s:
            raise LabelError(f"{path}: the subtitle on line {start + 1} ends before it starts")
        body = [line.strip() for line in lines[start + 1 : stop]]
        # The line before the next times is the next cue's number or name, if it has one.
        if stop < len(lines) and body and (body[-1].isdecimal() or body[-2:-1] == [""]):
            body.pop()
        paragraphs = "\n".join(body).split("\n\n")
        text = "\n".join(each for each in paragraphs if not each.lstrip("\n").startswith("NOTE"))
        parts = ["", *_VOICE.split(text)]
        for speaker, said in zip(parts[::2], parts[1::2], strict=True):
            # Subtitles are timed to be read, not to be exact.
            yield Utterance(_plain(said), _plain(speaker).strip(), start_s, end_s, slack_s=0.5)


def _plain(marked_up: str) -> str:
    return html.unescape(_MARKUP.sub("", marked_up))


def _seconds(hours: str | None, minutes: str, seconds: str) -> float:
    return 3600 * float(hours or 0) + 60 * float(minutes) + float(seconds.replace(",", "."))
