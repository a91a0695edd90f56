"""The table of vowels, and what the terminal says about it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from phonoscope.formats.export import csv_line
from phonoscope.progress import printable
from phonoscope.voice.normalising import MIN_QUALITIES, MIN_VOWELS, SpeakerNorms
from phonoscope.vowel_meter import MIDDLE, PERCENTS, MeasuredVowels, vowel_and_stress
from phonoscope.vowel_space import VowelSpace

from .wording import aligned, counted

_TEXTS = ("file", "speaker", "word", "label", "vowel", "stress", "before", "after")
_POINTS = [f"f{formant}_{percent}" for formant in (1, 2, 3) for percent in PERCENTS]
_DECIMALS = {
    **dict.fromkeys(["start", "end", "duration"], 4),
    **dict.fromkeys(["f0", *_POINTS], 1),
    **{f"{point}_{method}": 4 for method in ("lobanov", "nearey") for point in _POINTS},
    "confidence": 3,
}
_NUMBERS = ",".join(f"%.{decimals}f" for decimals in _DECIMALS.values())
CSV_HEADER = csv_line([*_TEXTS, *_DECIMALS, "note"])
_SHOWN_SPEAKERS = 20
_FEW_VOWELS = 30


@dataclass(frozen=True, slots=True)
class SpeakerSummary:
    recording_count: int
    vowel_count: int
    usable_count: int
    medians_hz: list[float]  # f0, and F1 to F3 in the middle; none without a usable vowel
    norms: SpeakerNorms | None

    @classmethod
    def of(cls, space: VowelSpace, recording_count: int) -> "SpeakerSummary":
        count = len(space.names)
        medians = np.median(np.c_[space.f0, space.formants[:, :, MIDDLE]], axis=0).tolist() if count else []
        return cls(recording_count, count + space.left_out_count, count, medians, space.norms())


def csv_lines(
    source: Path, speaker: str, measured: MeasuredVowels, norms: SpeakerNorms | None
) -> Iterator[str]:
    formants = measured.formants
    normalised = [norms.lobanov(formants), norms.nearey(formants)] if norms else [formants * np.nan] * 2
    points = np.hstack([formants, *normalised]).reshape(len(formants), -1)
    for vowel, f0, hertz, is_overlapped in zip(
        measured.vowels, measured.f0, points, measured.is_overlapped, strict=True
    ):
        kind = vowel_and_stress(vowel.label)
        texts = csv_line([str(source), speaker, vowel.word, vowel.label, *kind, vowel.before, vowel.after])
        numbers = vowel.start, vowel.end, vowel.end - vowel.start, f0, *hertz.tolist(), vowel.confidence
        note = "overlap" if is_overlapped else "no voice" if np.isnan(hertz[MIDDLE]) else ""
        yield f"{texts[:-1]},{(_NUMBERS % numbers).replace('nan', '')},{note}\n"


def summary_lines(speakers: Mapping[str, SpeakerSummary], table: Path, chart_count: int) -> Iterator[str]:
    rows = [["speaker", "recordings", "vowels", "usable", "median f0", "F1", "F2", "F3"]]
    for name, each in islice(speakers.items(), _SHOWN_SPEAKERS):
        counts = [f"{count:,}" for count in (each.recording_count, each.vowel_count, each.usable_count)]
        rows.append([name, *counts, *([f"{hz:.0f}" for hz in each.medians_hz] or ["–"] * 4)])
    if speakers:
        yield from ("  ".join(cells) + "\n" for cells in aligned(rows, "<>>>>>>>"))
        yield "…\n" * (len(speakers) > _SHOWN_SPEAKERS) + "\n"
    vowels = counted(sum(each.vowel_count for each in speakers.values()), "vowel")
    charts = f", with {counted(chart_count, 'chart')} beside it" * bool(chart_count)
    yield f"{vowels} of {counted(len(speakers), 'speaker')} in {printable(str(table))}{charts}\n"


def cautions(speakers: Mapping[str, SpeakerSummary]) -> Iterator[str]:
    if not speakers:
        yield "no vowels were found"
    if names := [name for name, each in speakers.items() if not each.norms]:
        need = f"{MIN_VOWELS} usable vowels of {MIN_QUALITIES} kinds"
        yield f"not normalised, for lack of {need}: {_some(names)}"
    if names := [name for name, each in speakers.items() if each.norms and each.usable_count < _FEW_VOWELS]:
        yield f"normalised by under {_FEW_VOWELS} vowels, so compare only like word lists: {_some(names)}"


def _some(names: list[str]) -> str:
    return ", ".join(names[:3]) + f" and {len(names) - 3:,} more" * (len(names) > 3)
