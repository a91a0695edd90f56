"""Praat TextGrids, long, short or chronological.

They are read as Praat reads them, as a run of strings and numbers. praatio goes by lines, and so fails on
exponents, loses minus signs and takes a cut-off file for a whole one.
"""

import math
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import LabelError
from ..files import atomic_write, read_text
from .tiers import Interval, Tier, find_phone_tiers, spoken_phones
from .trigraphs import without_trigraphs

# Where NAME.TextGrid is the user's own, of utterances, the phones are in NAME.aligned.TextGrid.
ALIGNED_MARK = ".aligned"
MAX_TEXTGRID_BYTES = 128 << 20
TIER_LIST_LINE = "item []:\n"
# Tools that round their times leave overlaps as small as this.
_OVERLAP_TOLERANCE_S = 0.001
# A string, a comment, or a number that stands alone; so not the 1 of "item [1]:".
_TOKEN = re.compile(r'"[^"]*+(?:""[^"]*+)*+"|!.*|(?<![^\s=])[-+.\d][^\s"!\]]*+(?!\s*+\])')
_CHRONOLOGICAL = '"Praat chronological TextGrid text file"'
# How far an excerpt's length may be from its audio's: codecs pad, and annotators round.
_AGREEMENT_S = 0.1
# A grid from 0 may run on past its audio by this share of the audio, within these bounds.
_OVERHANG, _OVERHANG_S = 0.25, (0.25, 1.0)


@dataclass(frozen=True, slots=True)
class TextGrid:
    """`tiers` are the interval tiers, with their empty intervals. Labels are trimmed and in NFC."""

    path: str
    start_s: float
    end_s: float
    tiers: list[Tier]

    def offset_s(self, duration_s: float) -> float | None:
        """The time of the grid at which audio of this length begins; None if it is of other audio."""
        end_gap_s, length_gap_s = self.end_s - duration_s, self.end_s - self.start_s - duration_s
        if abs(length_gap_s) <= _AGREEMENT_S and abs(length_gap_s) < abs(end_gap_s):
            return self.start_s  # an excerpt that has kept the times of the whole
        overhang_s = _AGREEMENT_S
        if abs(self.start_s) <= _AGREEMENT_S:
            overhang_s = min(max(_OVERHANG * duration_s, _OVERHANG_S[0]), _OVERHANG_S[1])
        return 0.0 if self.start_s >= -_AGREEMENT_S and end_gap_s <= overhang_s else None

    def in_audio(self, duration_s: float) -> "TextGrid":
        """With its times counted from the start of audio of this length."""
        offset_s = self.offset_s(duration_s)
        if offset_s is None:
            raise LabelError(
                f"{self.path}: runs from {self.start_s:.2f} to {self.end_s:.2f} s, "
                f"so it is not of a recording that lasts {duration_s:.2f} s"
            )
        if not offset_s:
            return self

        def moved(each: Interval) -> Interval:
            return Interval(round(each.start - offset_s, 7), round(each.end - offset_s, 7), each.label)

        tiers = [replace(tier, intervals=[*map(moved, tier.intervals)]) for tier in self.tiers]
        return TextGrid(self.path, 0.0, self.end_s - offset_s, tiers)


def read_textgrid(path: str | os.PathLike[str]) -> TextGrid:
    text = read_text(path, MAX_TEXTGRID_BYTES, LabelError)
    try:
        return _parse(str(path), _Tokens(text))
    except LabelError as error:
        raise LabelError(f"{path}: {error}") from error


def read_tiers(path: str | os.PathLike[str]) -> list[Tier]:
    return read_textgrid(path).tiers


def read_phones(
    path: str | os.PathLike[str], tier: str | None = None, duration_s: float | None = None
) -> list[Interval]:
    """The phones of all speakers in order of time, without silence. See also `speakers.read_speakers`.

    Given the audio's `duration_s`, times are in the audio, and a grid that doesn't fit it is refused.
    Of two tiers with one name, the first with labels counts.
    """
    grid = read_textgrid(path)
    return all_phones(grid if duration_s is None else grid.in_audio(duration_s), tier)


def all_phones(grid: TextGrid, tier: str | None = None) -> list[Interval]:
    chosen = find_phone_tiers(grid.path, grid.tiers, tier).values()
    phones = (phone for tiers in chosen for phone in spoken_phones(tiers[0]))
    return sorted(phones, key=lambda phone: phone.start)


class _Tokens:
    def __init__(self, text: str) -> None:
        self._tokens = (token for match in _TOKEN.finditer(text) if (token := match[0])[0] != "!")
        self.next = next(self._tokens, "")  # empty at the end

    def take(self) -> str:
        if not self.next:
            raise LabelError("is cut off: it ends before its last tier does")
        token, self.next = self.next, next(self._tokens, "")
        return token

    def string(self) -> str:
        token = self.take()
        if token[0] != '"':
            raise LabelError(f"has {token[:40]!r} where a label in quotes should be")
        return unicodedata.normalize("NFC", without_trigraphs(token[1:-1].replace('""', '"').strip()))

    def number(self) -> float:
        token = self.take()
        try:
            value = float(token.replace(",", "."))  # scripts write decimal commas in some locales
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise LabelError(f"has {token[:40]!r} where a number should be")
        return value + 0.0  # -0 becomes 0

    def tier(self, number: int) -> Tier | None:
        """A tier's heading. None is a point tier."""
        kind, name, _, _ = self.string(), self.string(), self.number(), self.number()
        if kind not in ("IntervalTier", "TextTier"):
            raise LabelError(f"has a tier of the unknown class {kind[:40]!r}")
        return Tier(name, [], number) if kind == "IntervalTier" else None

    def add_entry(self, tier: Tier | None) -> None:
        if tier is None:
            self.number(), self.string()
            return
        interval = Interval(self.number(), self.number(), self.string())
        if interval.end < interval.start - _OVERLAP_TOLERANCE_S:
            raise LabelError(
                f"in tier {tier.name!r}, the interval at {interval.start:g} s ends before it starts"
            )
        tier.intervals.append(interval)


def _parse(path: str, tokens: _Tokens) -> TextGrid:
    form = tokens.next and tokens.take()
    if form != _CHRONOLOGICAL and not (form.startswith('"ooTextFile') and tokens.take() == '"TextGrid"'):
        raise LabelError("is not a TextGrid; in Praat, choose 'Save as text file'")
    start_s, end_s = tokens.number(), tokens.number()
    tiers = []
    for number in range(1, int(tokens.number()) + 1):
        tiers.append(tokens.tier(number))
        for _ in range(0 if form == _CHRONOLOGICAL else int(tokens.number())):
            tokens.add_entry(tiers[-1])
    while tokens.next:
        if form != _CHRONOLOGICAL:
            raise LabelError("holds more intervals or tiers than its 'size' lines say")
        if not 1 <= (number := int(tokens.number())) <= len(tiers):
            raise LabelError(f"has an entry for tier {number}, but {len(tiers)} tiers")
        tokens.add_entry(tiers[number - 1])
    return TextGrid(path, start_s, end_s, [tier for tier in tiers if tier])


def textgrid_lines(tiers: Mapping[str, Iterable[Interval]], duration_s: float) -> Iterator[str]:
    """A TextGrid in the long form, a few lines at a time. Gaps become empty intervals."""
    end_s = duration_s or _OVERLAP_TOLERANCE_S  # Praat refuses a grid of no length
    yield 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
    yield f"xmin = 0\nxmax = {_seconds(end_s)}\ntiers? <exists>\nsize = {len(tiers)}\n"
    yield TIER_LIST_LINE
    for tier_number, (name, intervals) in enumerate(tiers.items(), 1):
        filled = list(_without_gaps(intervals, end_s))
        yield (
            f'    item [{tier_number}]:\n        class = "IntervalTier"\n        name = {_quoted(name)}\n'
            f"        xmin = 0\n        xmax = {_seconds(end_s)}\n        intervals: size = {len(filled)}\n"
        )
        for number, (start, end, label) in enumerate(filled, 1):
            yield (
                f"        intervals [{number}]:\n            xmin = {_seconds(start)}\n"
                f"            xmax = {_seconds(end)}\n            text = {_quoted(label)}\n"
            )


def write_textgrid(
    path: str | os.PathLike[str], tiers: Mapping[str, Sequence[Interval]], duration_s: float
) -> None:
    """Write interval tiers as UTF-8. Each tier's intervals are in order of time."""
    end_s = max([duration_s, *(intervals[-1].end for intervals in tiers.values() if intervals)])
    with atomic_write(path) as file:
        file.writelines(textgrid_lines(tiers, end_s))


def _without_gaps(intervals: Iterable[Interval], end_s: float) -> Iterator[tuple[float, float, str]]:
    reached = 0.0
    for interval in intervals:
        start, end = round(interval.start, 7), round(interval.end, 7)
        if start < reached - _OVERLAP_TOLERANCE_S or end <= max(start, reached):
            raise LabelError(
                f"the interval {interval.label!r} at {start:g} s overlaps another, or has no length"
            )
        if start > reached:
            yield reached, start, ""
        yield max(start, reached), end, interval.label
        reached = end
    if reached < round(end_s, 7):
        yield reached, end_s, ""


def _seconds(time_s: float) -> str:
    return f"{time_s:.7f}".rstrip("0").rstrip(".")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
