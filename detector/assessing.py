"""Pronunciation feedback: a score for each phone, word and sentence, and advice on what was wrong."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from .alignment.aligner import align_evidence, transcript_words
from .alignment.phone_evidence import Evidence, StoredEvidence
from .assessment.columns import by_contrast, from_features, own_contrasts
from .assessment.measurements import Hearing
from .assessment.verdicts import Judge, Verdict
from .bundle import Model, aligning_model, load_bundle
from .columns import FORECASTS, FORMANT_RETROFLEX
from .detection import Audio, speech_blocks
from .formats.json_events import rounded
from .formats.tiers import Interval, SpokenPhone
from .frames import Frames
from .phone_scores import OUTSIDE, Labelled, PhoneScore, measure_phones
from .phonology import is_silence
from .stream import Stream
from .text.words import Word
from .timing import SAMPLE_RATE


@dataclass(frozen=True)
class WordScore:
    """`score` is NaN for a word with no known pronunciation."""

    label: str
    start: float
    end: float
    score: float
    phones: list[PhoneScore]


@dataclass(frozen=True)
class Assessment:
    """Scores are from 0 to 1. `doubtful` has the stretches where the speech and the target part ways."""

    score: float
    words: list[WordScore]
    phones: list[PhoneScore]
    doubtful: list[Interval]
    confidences: list[float]  # The aligner's, for each phone.

    def as_json(self) -> dict[str, Any]:
        """A word's `phones` are places in the list of all."""
        places = iter(range(len(self.phones)))
        phones = zip(self.phones, self.confidences, strict=True)
        return rounded(
            {
                "score": self.score,
                "words": [
                    vars(word) | {"phones": [next(places) for _ in word.phones]} for word in self.words
                ],
                "phones": [asdict(phone) | {"confidence": confidence} for phone, confidence in phones],
                "doubtful": [*map(asdict, self.doubtful)],
            }
        )


def assess(
    audio: Audio,
    sample_rate: int | None = None,
    *,
    ipa: str | None = None,
    text: str | None = None,
    language: str | None = None,
    lexicon: str | os.PathLike[str] | None = None,
    model: Model = "live",
    channel: int | None = None,
) -> Assessment:
    """Takes what `align` takes. With `ipa`, a `language` says which differences are mistakes."""
    words = transcript_words(ipa, text, language, lexicon)
    return assess_words(speech_blocks(audio, sample_rate, channel), words, language, model)


def assess_words(
    blocks: Iterable[np.ndarray], words: Sequence[Word], language: str | None, model: Model
) -> Assessment:
    """`blocks` are at 16 kHz."""
    bundle = load_bundle(aligning_model(model))
    columns = [name for name in load_bundle(model).columns if name not in (*FORECASTS, FORMANT_RETROFLEX)]
    stream, pieces = Stream(SAMPLE_RATE, model, columns), []

    def detected() -> Iterator[np.ndarray]:
        for block in blocks:
            pieces.append(stream.push(block))
            yield block

    with StoredEvidence(bundle, detected()) as evidence:
        alignment = align_evidence(evidence, words, bundle, must_fit=False)
        said = [
            pair
            for pair in zip(alignment.phones, alignment.phone_words, strict=True)
            if not is_silence(pair[0].label)
        ]
        phones = [SpokenPhone(each.start, each.end, each.label, word=words[word].text) for each, word in said]
        verdicts = judge_phones(evidence, phones, language, model)
    frames = Frames.concatenate([*pieces, stream.finish()])
    rows = list(with_verdicts(measure_phones(frames, phones), verdicts, model))
    scored = []
    for _, members in groupby(zip(said, rows, strict=True), lambda member: member[0][1]):
        own = [row for _, row in members]
        scores = [row.score for row in own if not np.isnan(row.score)]
        # One wrong sound can make it another word, however long it is.
        score = (float(np.mean(scores)) + min(scores)) / 2 if scores else np.nan
        scored.append(WordScore(own[0].word, own[0].start, own[-1].end, score, own))
    known = [word.score for word in scored if not np.isnan(word.score)]
    score = float(np.mean(known)) if known else np.nan
    return Assessment(score, scored, rows, alignment.doubtful, [each.confidence for each, _ in said])


def score_phones(frames: Frames, phones: Iterable[Labelled], language: str | None = None) -> list[PhoneScore]:
    """A row for each phone that is not silence. A phone is anything with `label`, `start` and `end`."""
    spoken = [phone for phone in phones if not is_silence(phone.label)]
    rows, source = measure_phones(frames, spoken), frames.source
    if source is None:
        judge, hearing = from_features(frames)
        return list(with_verdicts(rows, judge.verdicts(hearing, spoken, language), None))
    with StoredEvidence(load_bundle(aligning_model(source.model)), source.blocks) as evidence:
        verdicts = judge_phones(evidence, spoken, language, source.model, source.first_sample / SAMPLE_RATE)
    return list(with_verdicts(rows, verdicts, source.model))


def judge_phones(
    evidence: Evidence, phones: Sequence[Labelled], language: str | None, model: Model, start_s: float = 0
) -> list[Verdict]:
    """`evidence` is from `aligning_model(model)`, for audio from `start_s` on."""
    hearing = Hearing(lambda first, last: evidence.cut(first, last).phones, len(evidence), start_s)
    return Judge.of(load_bundle(aligning_model(model))).verdicts(hearing, phones, language)


def with_verdicts(
    rows: Iterable[PhoneScore], verdicts: Iterable[Verdict], model: Model | None
) -> Iterator[PhoneScore]:
    """The model's own contrasts have the last word on phones that are otherwise right."""
    contrasts = own_contrasts(load_bundle(model)) if model else []
    for row, verdict in zip(rows, verdicts, strict=True):
        if row.note == OUTSIDE:
            yield row
            continue
        for contrast in contrasts:
            if model and not verdict.note:
                sounds = Judge.of(load_bundle(aligning_model(model))).sounds
                verdict = by_contrast(row, contrast, sounds) or verdict
        yield replace(row, **verdict._asdict())
