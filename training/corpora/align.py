"""TextGrids for the recordings of a corpus that have a text and no TextGrid yet."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from phonoscope.alignment.aligner import align_audio
from phonoscope.bundle import load_bundle
from phonoscope.errors import AudioError, CorpusError, LabelError, SettingsError
from phonoscope.files import find_files, read_text
from phonoscope.formats.textgrids import Interval
from phonoscope.text.lexicon import LEXICON_NAME
from phonoscope.text.pronunciation import Pronouncer, can_pronounce
from phonoscope.text.words import Word
from phonoscope.workers import core_count, run_jobs

from .check import problem_with
from .corpus import (
    UNKNOWN_LANGUAGE,
    Problem,
    Recording,
    is_file_inside,
    survey_corpus,
)

MAX_TRANSCRIPT_BYTES = 4 << 20
TRANSCRIPT_SUFFIXES = (".lab", ".txt")  # In the Montreal Forced Aligner's order.


@dataclass(frozen=True)
class Job:
    audio: Path
    grid: Path
    words: list[Word]
    model: str
    size: int  # Of the audio file, in bytes.


@dataclass(frozen=True)
class Outcome:
    audio: Path
    skipped: str = ""  # Why, if so.
    doubtful: list[Interval] = field(default_factory=list)


@dataclass(frozen=True)
class Plan:
    already_aligned: int
    unaligned: int
    jobs: list[Job] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unknown_words: Counter[tuple[str, str]] = field(default_factory=Counter)  # By language and word.
    languages: Counter[str] = field(default_factory=Counter)  # The jobs in each.


def plan_alignment(folder: Path, language: str | None, lexicon: Path | None, model: str) -> Plan:
    """Reads and pronounces every text.

    `language` is that of every recording, unless the index names another, or the corpus has a folder for it
    beside others. `lexicon` is for that language, or the only one.
    """
    load_bundle(model)  # So that a wrong one is refused once, and first.
    survey = survey_corpus(folder)
    named = {recording.language for recording in survey.recordings + survey.unaligned}
    if not named:
        raise CorpusError(f"{folder}: holds no recordings")
    if lexicon and not language and len(named) > 1:
        raise SettingsError("the corpus has several languages: say with --language which the lexicon is for")
    codes = (
        _codes(survey.recordings + survey.unaligned, language) if language else {name: name for name in named}
    )
    plan = Plan(len(survey.recordings), len(survey.unaligned), problems=list(survey.problems))

    texts: dict[str, dict[Recording, str]] = defaultdict(dict)
    for recording, text in _texts(folder, survey.unaligned, plan.problems):
        texts[codes[recording.language]][recording] = text
    for code, own_texts in texts.items():
        found = _corpus_lexicon(folder, code, is_only_language=len(set(codes.values())) == 1)
        try:
            pronouncer = _pronouncer(code, lexicon if lexicon and language in (code, None) else found)
        except SettingsError as error:
            if len(texts) == 1:
                raise
            plan.problems.append(Problem(folder, f"{len(own_texts):,} recordings are left out, as {error}"))
            continue
        for recording, words in zip(own_texts, pronouncer.words_of_each(own_texts.values()), strict=True):
            audio = recording.audio
            plan.unknown_words.update((code, word.text) for word in words if not word.phones)
            if any(word.phones for word in words):
                plan.jobs.append(Job(audio, recording.grid, words, model, audio.stat().st_size))
                plan.languages[code] += 1
            else:
                plan.problems.append(Problem(audio, f"its text has no word with a pronunciation in {code}"))
    return plan


def _codes(recordings: list[Recording], language: str) -> dict[str, str]:
    """The code to pronounce by, for each name. A folder such as `ms` may only look like a language's."""
    named = {recording.language for recording in recordings}
    base = _without_region(language)
    if base in map(_without_region, named):  # So the names are languages.
        meant = {name for name in named if name.lower() in (language.lower(), base, UNKNOWN_LANGUAGE)}
    else:
        meant = {each.language for each in recordings if not each.is_language_indexed}
        meant |= {name for name in named - meant if not can_pronounce(name)}
    if not meant:
        raise SettingsError(
            f"no recording is in {language!r}: folders or index say {', '.join(sorted(named))}"
        )
    return {name: language if name in meant else name for name in named}


def _without_region(code: str) -> str:
    return code.lower().replace("_", "-").partition("-")[0]


def _pronouncer(code: str, lexicon: Path | None) -> Pronouncer:
    if code == UNKNOWN_LANGUAGE and lexicon is None:
        raise SettingsError("neither folders nor an index name the language: give it with --language")
    return Pronouncer(code, lexicon)


def _corpus_lexicon(folder: Path, code: str, is_only_language: bool) -> Path | None:
    places = [folder / code, folder / _without_region(code), *[folder] * is_only_language]
    paths = (place / LEXICON_NAME for place in places)
    return next(
        (path for path in paths if path.resolve().is_relative_to(folder.resolve()) and path.is_file()), None
    )


def _texts(
    folder: Path, recordings: list[Recording], problems: list[Problem]
) -> Iterator[tuple[Recording, str]]:
    transcripts = {
        path.with_suffix(""): path
        for suffix in reversed(TRANSCRIPT_SUFFIXES)
        for path in find_files(folder, [suffix])
        if is_file_inside(path, folder)
    }
    for recording in recordings:
        transcript = transcripts.get(recording.audio.with_suffix(""))
        if recording.text:
            yield recording, recording.text
        elif transcript:
            try:
                yield recording, read_text(transcript, MAX_TRANSCRIPT_BYTES, CorpusError)
            except CorpusError as error:
                problems.append(problem_with(transcript, error))
        else:
            problems.append(
                Problem(recording.audio, "has no text, in index.tsv or in a .txt or .lab beside it")
            )


def run_alignment(plan: Plan, process_count: int | None = None) -> Iterator[Outcome]:
    with run_jobs(_align_recording, plan.jobs, process_count or core_count(), "Aligning") as outcomes:
        yield from outcomes


def _align_recording(job: Job, advance: Callable[[float], None]) -> Outcome:
    try:
        alignment = align_audio(job.audio, None, job.words, job.model, channel=None, must_fit=True)
    except (AudioError, LabelError) as error:
        return Outcome(job.audio, skipped=problem_with(job.audio, error).cause)
    finally:
        advance(job.size)
    if os.path.lexists(job.grid):  # Someone saved one since the run began.
        return Outcome(job.audio, skipped=f"{job.grid.name} is already there")
    alignment.write(job.grid)
    return Outcome(job.audio, doubtful=alignment.doubtful)
