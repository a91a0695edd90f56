"""Praat TextGrids, long or short.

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
from ..phonology import is_silence, is_unknown_word, sampa_to_ipa

MAX_TEXTGRID_BYTES = 128 << 20
TIER_LIST_LINE = "item []:\n"
# Tools that round their times leave overlaps as small as this.
_OVERLAP_TOLERANCE_S = 0.001
# A string, a comment, or a number that stands alone; so not the 1 of "item [1]:".
_TOKEN = re.compile(r'"[^"]*+(?:""[^"]*+)*+"|!.*|(?<![^\s=])[-+.\d][^\s"!\]]*+(?!\s*+\])')
# In order of preference.
_PHONE_TIER_NAMES = (
    "phones",
    "phone",
    "mau",
    "phonemes",
    "phoneme",
    "phon",
    "phn",
    "segments",
    "segment",
    "ipa",
)
_OTHER_TIER_NAMES = ("words", "word", "ort", "ort-mau", "text", "sentence", "utterance", "utterances")


@dataclass(frozen=True, slots=True)
class Interval:
    """A labelled stretch of a recording, in seconds."""

    start: float
    end: float
    label: str


@dataclass(frozen=True, slots=True)
class Tier:
    name: str
    intervals: list[Interval]


def read_tiers(path: str | os.PathLike[str]) -> list[Tier]:
    """The interval tiers of a TextGrid, with their empty intervals. Labels are trimmed and in NFC."""
    text = read_text(path, MAX_TEXTGRID_BYTES, LabelError)
    try:
        return _parse(token for match in _TOKEN.finditer(text) if (token := match[0])[0] != "!")
    except LabelError as error:
        raise LabelError(f"{path}: {error}") from error


def read_phones(path: str | os.PathLike[str], tier: str | None = None) -> list[Interval]:
    """The intervals of the phone tier, or of the tier named, that are not silence."""
    tiers = read_tiers(path)
    found = _phone_tiers(tiers) if tier is None else [each for each in tiers if each.name == tier]
    names = ", ".join(repr(each.name) for each in tiers) or "none"
    if not found:
        raise LabelError(f"{path}: has no interval tier named {tier or 'phones'!r}; it has {names}")
    # Tiers of one name are copies, of which the first with labels counts. Different names are speakers.
    by_name: dict[str, list[Interval]] = {}
    for each in found:
        if not by_name.get(each.name):
            by_name[each.name] = _spoken(each)
    return sorted((phone for phones in by_name.values() for phone in phones), key=lambda phone: phone.start)


def _spoken(tier: Tier) -> list[Interval]:
    spoken = [interval for interval in tier.intervals if not is_silence(interval.label)]
    # MAUS writes X-SAMPA unless told to write IPA. Its "?" is a glottal stop, not an unknown word.
    if _kind(tier) != "mau" or not all(interval.label.isascii() for interval in spoken):
        return spoken
    return [
        each
        if is_unknown_word(each.label) and each.label != "?"
        else replace(each, label=sampa_to_ipa(each.label))
        for each in spoken
    ]


def _kind(tier: Tier) -> str:
    return tier.name.rpartition(" - ")[2].strip().lower()  # "speaker - phones"


def _phone_tiers(tiers: list[Tier]) -> list[Tier]:
    kinds = [_kind(tier) for tier in tiers]
    for name in _PHONE_TIER_NAMES:
        if name in kinds:
            return [tier for tier, kind in zip(tiers, kinds, strict=True) if kind == name]
    return tiers if len(tiers) == 1 and kinds[0] not in _OTHER_TIER_NAMES else []


def _parse(tokens: Iterator[str]) -> list[Tier]:
    if not next(tokens, "").startswith('"ooTextFile') or next(tokens, "") != '"TextGrid"':
        raise LabelError("is not a TextGrid; in Praat, choose 'Save as text file'")

    def take() -> str:
        token = next(tokens, None)
        if token is None:
            raise LabelError("is cut off: it ends before its last tier does")
        return token

    def string() -> str:
        token = take()
        if token[0] != '"':
            raise LabelError(f"has {token[:40]!r} where a label in quotes should be")
        return unicodedata.normalize("NFC", token[1:-1].replace('""', '"').strip())

    def number() -> float:
        token = take()
        try:
            value = float(token.replace(",", "."))  # scripts write decimal commas in some locales
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise LabelError(f"has {token[:40]!r} where a number should be")
        return value + 0.0  # -0 becomes 0

    tiers = []
    number(), number()
    for _ in range(int(number())):
        kind, name, _, _, count = string(), string(), number(), number(), int(number())
        if kind == "IntervalTier":
            tiers.append(Tier(name, [Interval(number(), number(), string()) for _ in range(count)]))
        elif kind == "TextTier":
            for _ in range(count):
                number(), string()
        else:
            raise LabelError(f"has a tier of the unknown class {kind[:40]!r}")
    if next(tokens, None) is not None:
        raise LabelError("holds more intervals or tiers than its 'size' lines say")
    for tier in tiers:
        for interval in tier.intervals:
            if interval.end < interval.start - _OVERLAP_TOLERANCE_S:
                raise LabelError(
                    f"in tier {tier.name!r}, the interval at {interval.start:g} s ends before it starts"
                )
    return tiers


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
