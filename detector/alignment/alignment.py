"""Timed words and phones, and the stretches to doubt."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from ..formats.tiers import Interval
from ..timing import HOP_S, frame_time
from .fit import Fit
from .phone_evidence import Evidence
from .placing import Placed, Placing
from .script import Script

_STRAY_SPEECH = "speech that the transcript lacks"
MIN_STRAY_S = 0.2
_UNSAID_MARK_S = 0.1  # Wide enough to be seen, where no pause shows that something is left out.
_FIRST_EDGE_S = frame_time(0) - HOP_S / 2
_BORROWED_FRAMES = 0.25
_MAX_QUOTED_WORDS = 8


@dataclass(frozen=True)
class AlignedPhone:
    """Also a word. Times are in seconds; `confidence`, from 0 to 1, is how much it sounds like its label."""

    label: str
    start: float
    end: float
    confidence: float


@dataclass(frozen=True)
class Alignment:
    words: list[AlignedPhone]
    phones: list[AlignedPhone]
    doubtful: list[Interval]  # Words that are not heard as written, and speech that the transcript lacks.
    duration_s: float
    phone_words: list[int]  # For each phone, its word's place in the transcript.


def collect(
    script: Script, placing: Placing, frames: range, evidence: Evidence, keep_unsaid: bool
) -> Alignment:
    """With `keep_unsaid`, phones that were not said share what room there is, with a confidence of 0."""
    frame_count, duration_s = len(evidence), evidence.duration_s

    def seconds(frame: float) -> float:
        return 0.0 if frame <= 0 else duration_s if frame >= frame_count else _FIRST_EDGE_S + frame * HOP_S

    def quoted(slots: Iterable[int]) -> str:
        members = [script.slots[index] for index in slots]
        if all(slot.ends_word for slot in members):
            texts = [script.words[slot.word].text for slot in members]
        else:
            texts = [label for slot in members for label in slot.pronunciations[0]]
        half = _MAX_QUOTED_WORDS // 2
        return " ".join(texts if len(texts) <= _MAX_QUOTED_WORDS else [*texts[:half], "…", *texts[-half:]])

    strays_s = [(seconds(first), seconds(last)) for first, last in placing.strays]
    doubts = stray_speech(strays_s, [seconds(each.start) for each in placing.phones])
    if placing.fit is not Fit.RIGHT and placing.phones:
        whole_s = seconds(placing.phones[0].start), seconds(placing.phones[-1].end)
        doubts.append(Interval(*whole_s, "the transcript may not be of this speech"))
    limits = (
        Placed(-1, "", frames.start, frames.start, 0),
        Placed(len(script.slots), "", frames.stop, frames.stop, 0),
    )
    placed = [limits[0]]
    for after in [*placing.phones, limits[1]]:
        before = placed[-1]
        if unsaid := range(before.slot + 1, after.slot):
            start_s, end_s = seconds(before.end), seconds(after.start)
            wider_s = max(0, _UNSAID_MARK_S - (end_s - start_s)) / 2
            mark = max(0, start_s - wider_s), min(duration_s, end_s + wider_s)
            doubts.append(Interval(*mark, f"not heard: {quoted(unsaid)}"))
            if keep_unsaid:
                placed[-1], *squeezed, after = _squeezed_between(before, after, script)
                placed += squeezed
        placed.append(after)
    placed = placed[1:-1]

    # Phones that were squeezed in need finer times than any that were heard.
    digits = 7 if len(placed) > len(placing.phones) else 4
    phones = [
        AlignedPhone(
            each.label,
            round(seconds(each.start), digits),
            round(seconds(each.end), digits),
            round(each.confidence, 3),
        )
        for each in placed
    ]
    phone_words = [script.slots[each.slot].word for each in placed]
    words = []
    for index, members in groupby(zip(phone_words, phones, strict=True), lambda member: member[0]):
        own = [phone for _, phone in members]
        confidence = round(sum(phone.confidence for phone in own) / len(own), 3)
        words.append(AlignedPhone(script.words[index].text, own[0].start, own[-1].end, confidence))
        if not script.words[index].phones:
            doubts.append(
                Interval(own[0].start, own[-1].end, f"{words[-1].label} has no known pronunciation")
            )
    for is_misfit, group in groupby(placing.phones, lambda each: each.slot in placing.misfits):
        if is_misfit:
            run = list(group)
            label = f"{quoted(dict.fromkeys(each.slot for each in run))} doesn't sound as written"
            doubts.append(Interval(seconds(run[0].start), seconds(run[-1].end), label))
    return Alignment(words, phones, list(merged(doubts)), duration_s, phone_words)


def _squeezed_between(before: Placed, after: Placed, script: Script) -> list[Placed]:
    """The phones of the slots between two others, and those two, which lend a little of their time."""
    unsaid = [
        (index, label)
        for index in range(before.slot + 1, after.slot)
        for label in script.slots[index].pronunciations[0]
    ]
    start = before.end - min(_BORROWED_FRAMES, (before.end - before.start) / 2)
    end = after.start + min(_BORROWED_FRAMES, (after.end - after.start) / 2)
    spans = pairwise(np.linspace(start, end, len(unsaid) + 1).tolist())
    squeezed = [Placed(*phone, *span, 0.0) for phone, span in zip(unsaid, spans, strict=True)]
    return [before._replace(end=start), *squeezed, after._replace(start=end)]


def stray_speech(spans_s: Iterable[tuple[float, float]], said_s: Sequence[float]) -> list[Interval]:
    """One doubt for all the spans that lie between two of the times at which something was said."""
    audible = [(start_s, end_s) for start_s, end_s in spans_s if end_s - start_s >= MIN_STRAY_S]
    runs = (list(run) for _, run in groupby(audible, lambda span: bisect(said_s, (span[0] + span[1]) / 2)))
    return [Interval(run[0][0], run[-1][1], _STRAY_SPEECH) for run in runs]


def merged(doubts: Iterable[Interval]) -> Iterator[Interval]:
    """In order of time, with those that overlap made one, as a tier needs them."""
    start = end = 0.0
    labels: dict[str, None] = {}
    for each in sorted(doubts, key=lambda each: each.start):
        if labels and round(each.start, 4) >= end:
            yield Interval(start, end, "; ".join(labels))
            labels = {}
        if not labels:
            start = round(each.start, 4)
        end = max(end, round(each.end, 4))
        labels[each.label] = None
    if labels:
        yield Interval(start, end, "; ".join(labels))
