"""Forced alignment: when each phone of a known transcript was said."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..bundle import Bundle, Model, load_bundle
from ..detection import Audio, speech_blocks
from ..errors import LabelError, SettingsError
from ..formats.textgrids import Interval, write_textgrid
from ..phonology import is_silence, is_unknown_word, parse_phone
from ..text.words import Word
from ..timing import HOP_S, SAMPLE_RATE, frame_time
from .phone_evidence import PhoneEvidence, label_scores, likeness_matrix, phone_evidence
from .viterbi import STATES_PER_UNIT, best_starts, refined_edges

UNKNOWN_WORD = "spn"
WORD_BREAK = "|"
# Costs and scores are natural logarithms of probability.
PAUSE_COST = 4.0
PAUSE_IN_WORD_COST = 30.0
UNKNOWN_SPEECH_SCORE = -1.0  # For each frame of a word with no pronunciation.
STRAY_SPEECH_SCORE = -4.0  # For each frame of speech that a pause takes in, as the transcript lacks it.
BOUNDARY_WEIGHT = 2.0
TEMPERATURE = 3.0
DOUBTFUL_CONFIDENCE = 0.2
MISFIT_CONFIDENCE = 0.26
_MIN_PHONES_TO_JUDGE = 6
_MIN_STRAY_SPEECH_S = 0.2
_PAUSE, _UNKNOWN = 0, 1  # The first columns of the scores; each distinct label follows.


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
    doubtful: list[Interval]  # Words that don't sound as written, and speech that the transcript lacks.
    duration_s: float

    def write(self, path: str | os.PathLike[str]) -> None:
        """A TextGrid with the tiers `words`, `phones`, `confidence` and `doubtful`."""
        tiers = {
            "words": [Interval(each.start, each.end, each.label) for each in self.words],
            "phones": [Interval(each.start, each.end, each.label) for each in self.phones],
            "confidence": [Interval(each.start, each.end, f"{each.confidence:.2f}") for each in self.phones],
            "doubtful": self.doubtful,
        }
        write_textgrid(path, tiers, self.duration_s)


class _Unit(NamedTuple):
    label: str  # Empty for a pause that may be left out.
    word: int
    cost: float = 0.0


def align(
    audio: Audio,
    sample_rate: int | None = None,
    *,
    ipa: str | None = None,
    text: str | None = None,
    language: str | None = None,
    lexicon: str | os.PathLike[str] | None = None,
    model: Model = "live",
    channel: int | None = None,
) -> list[AlignedPhone]:
    """One phone for each space-separated label of `ipa`, as typed, or for each phone of `text`."""
    words = transcript_words(ipa, text, language, lexicon)
    return align_audio(audio, sample_rate, words, model, channel, must_fit=ipa is None).phones


def transcript_words(
    ipa: str | None, text: str | None, language: str | None, lexicon: str | os.PathLike[str] | None
) -> list[Word]:
    """In IPA, `|` stands between words."""
    if ipa is not None and text is None:
        return [
            Word(" ".join(part.split()), tuple(part.split()))
            for part in ipa.split(WORD_BREAK)
            if part.split()
        ]
    if ipa is not None or text is None or language is None:
        raise SettingsError("give either IPA, or text with its language")
    from ..text.pronunciation import Pronouncer  # Not before: IPA needs no spelling rules.

    return Pronouncer(language, None if lexicon is None else Path(lexicon)).words(text)


def align_words(samples: np.ndarray, words: Sequence[Word], model: Model = "live") -> Alignment:
    """For samples at 16 kHz. A transcript that doesn't fit them raises LabelError."""
    return align_audio(samples, SAMPLE_RATE, words, model, None, must_fit=True)


def align_audio(
    audio: Audio,
    sample_rate: int | None,
    words: Sequence[Word],
    model: Model,
    channel: int | None,
    must_fit: bool,
) -> Alignment:
    """Without `must_fit`, labels that sound wrong are aligned all the same, so that they can be scored."""
    units = list(_units(words))
    if len(units) == 1:
        raise LabelError("the transcript has nothing to align")
    bundle = load_bundle(model)
    evidence = phone_evidence(bundle, speech_blocks(audio, sample_rate, channel))
    needed = sum(bool(unit.label) for unit in units)
    if needed * STATES_PER_UNIT > len(evidence.phones):
        raise LabelError(f"{needed} phones can't be said in {evidence.duration_s:.2f} s of audio")
    alignment = _collect(words, *_place(units, evidence, bundle), evidence)
    confidences = [each.confidence for each in alignment.phones if not is_unknown_word(each.label)]
    if must_fit and len(confidences) >= _MIN_PHONES_TO_JUDGE and np.mean(confidences) < MISFIT_CONFIDENCE:
        raise LabelError(f"the transcript doesn't fit the audio (mean confidence {np.mean(confidences):.2f})")
    return alignment


def _units(words: Iterable[Word]) -> Iterator[_Unit]:
    yield _Unit("", -1)
    for index, word in enumerate(words):
        labels = word.phones or (UNKNOWN_WORD,)
        for position, label in enumerate(labels, 1):
            if not is_silence(label) and not is_unknown_word(label):
                parse_phone(label)  # A mistake shows before any audio is read.
            yield _Unit(label, index)
            yield _Unit("", -1, PAUSE_COST if position == len(labels) else PAUSE_IN_WORD_COST)


def _place(
    units: list[_Unit], evidence: PhoneEvidence, bundle: Bundle
) -> tuple[list[_Unit], np.ndarray, list[float]]:
    """The units that were said, their [units + 1] edges in frames, and their confidences."""
    classes, shares = bundle.manifest.phones, np.array(bundle.manifest.phone_shares, np.float32)
    labels = dict.fromkeys(unit.label for unit in units)
    phones = [label for label in labels if not is_silence(label) and not is_unknown_word(label)]
    column_of = {label: _PAUSE if is_silence(label) else _UNKNOWN for label in labels}
    column_of |= {label: column for column, label in enumerate(phones, _UNKNOWN + 1)}
    matrix = likeness_matrix(phones, classes)
    probabilities = evidence.phones @ matrix
    scores = label_scores(probabilities, shares, matrix)
    scores[:, _UNKNOWN] += UNKNOWN_SPEECH_SCORE
    scores[:, _PAUSE] = np.maximum(scores[:, _PAUSE], STRAY_SPEECH_SCORE)
    # An edge lies between two frames.
    changes = BOUNDARY_WEIGHT * (evidence.boundaries + np.roll(evidence.boundaries, 1)) / 2

    columns = np.array([column_of[unit.label] for unit in units])
    optional, costs = np.array([not unit.label for unit in units]), np.array([unit.cost for unit in units])
    costs[-1] = 0
    starts = best_starts(scores, columns, optional, costs, changes)
    said = np.flatnonzero(starts >= 0)
    if not len(said):
        raise LabelError("the transcript doesn't fit the audio")
    edges = np.append(starts[said], len(scores))
    confidences = [
        min(1.0, float(probabilities[first:last, column].mean()))
        for first, last, column in zip(edges, edges[1:], columns[said], strict=False)
    ]
    return (
        [units[index] for index in said],
        refined_edges(scores, columns[said], edges, changes, TEMPERATURE),
        confidences,
    )


def _collect(
    words: Sequence[Word],
    units: list[_Unit],
    edges: np.ndarray,
    confidences: list[float],
    evidence: PhoneEvidence,
) -> Alignment:
    times_s = (frame_time(edges) - HOP_S / 2).round(4)
    times_s[0], times_s[-1] = 0, evidence.duration_s
    placed = [
        AlignedPhone(unit.label, float(start), float(end), round(confidence, 3))
        for unit, start, end, confidence in zip(units, times_s, times_s[1:], confidences, strict=False)
    ]
    aligned_words, doubtful = [], []
    spoken = [(unit.word, each) for unit, each in zip(units, placed, strict=True) if unit.label]
    for index, members in groupby(spoken, lambda member: member[0]):
        phones = [phone for _, phone in members]
        confidence = round(sum(phone.confidence for phone in phones) / len(phones), 3)
        word = AlignedPhone(words[index].text, phones[0].start, phones[-1].end, confidence)
        aligned_words.append(word)
        if not words[index].phones or confidence < DOUBTFUL_CONFIDENCE:
            cause = "doesn't sound as written" if words[index].phones else "has no known pronunciation"
            doubtful.append(Interval(word.start, word.end, f"{word.label} {cause}"))
    for each in placed:
        is_stray = not each.label and (1 - each.confidence) * (each.end - each.start) >= _MIN_STRAY_SPEECH_S
        if is_stray and not any(other.start <= each.start < other.end for other in doubtful):
            doubtful.append(Interval(each.start, each.end, "speech that the transcript lacks"))
    doubtful.sort(key=lambda each: each.start)
    return Alignment(aligned_words, [phone for _, phone in spoken], doubtful, evidence.duration_s)
