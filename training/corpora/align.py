"""TextGrids for the recordings of a corpus that have a transcript and no phones yet."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from phonoscope.alignment.conversation import TIERED_SUFFIXES, Said, align_conversation, read_transcript
from phonoscope.bundle import load_bundle
from phonoscope.errors import AudioError, CorpusError, LabelError, SettingsError
from phonoscope.files import atomic_write, find_files
from phonoscope.formats.textgrids import read_tiers
from phonoscope.formats.tiers import Interval, Tier, labelled, phone_tiers, spoken_phones
from phonoscope.formats.utterances import Utterance
from phonoscope.phonology import is_unknown_word, parse_phone
from phonoscope.progress import track
from phonoscope.text.lexicon import LEXICON_NAME
from phonoscope.text.pronunciation import Pronouncer, can_pronounce
from phonoscope.workers import core_count, run_jobs

from .check import problem_with
from .corpus import (
    ALIGNED_MARK,
    UNKNOWN_LANGUAGE,
    Problem,
    Recording,
    is_file_inside,
    survey_corpus,
)

_TIMED_SUFFIXES = (*TIERED_SUFFIXES, ".vtt", ".srt")
# In order of preference, which for the last two is the Montreal Forced Aligner's.
TRANSCRIPT_SUFFIXES = (*_TIMED_SUFFIXES, ".lab", ".txt")


@dataclass(frozen=True)
class AlignmentTask:
    audio: Path
    grid: Path
    transcript: list[Said]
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
    jobs: list[AlignmentTask] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unknown_words: Counter[tuple[str, str]] = field(default_factory=Counter)  # By language and word.
    languages: Counter[str] = field(default_factory=Counter)  # The jobs in each.


def plan_alignment(
    folder: Path, language: str | None, lexicon: Path | None, model: str, tiers: Sequence[str] = ()
) -> Plan:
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
    unaligned = survey.unaligned + [
        replace(each, grid=each.audio.with_suffix(f"{ALIGNED_MARK}.TextGrid"))
        for each in track(survey.recordings, "Reading TextGrids")
        if _lacks_phones(each.grid)
    ]
    total = len(survey.recordings) + len(survey.unaligned)
    plan = Plan(total - len(unaligned), len(unaligned), problems=list(survey.problems))

    texts: dict[str, dict[Recording, list[Utterance]]] = defaultdict(dict)
    for recording, text in _transcripts(folder, unaligned, tiers, plan.problems):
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
        pronounced = iter(pronouncer.words_of_each(each.text for own in own_texts.values() for each in own))
        for recording, utterances in own_texts.items():
            audio, transcript = recording.audio, [Said(each, next(pronounced)) for each in utterances]
            words = [word for each in transcript for word in each.words]
            plan.unknown_words.update((code, word.text) for word in words if not word.phones)
            if any(word.phones for word in words):
                plan.jobs.append(
                    AlignmentTask(audio, recording.grid, transcript, model, audio.stat().st_size)
                )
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


def _lacks_phones(grid: Path) -> bool:
    """A damaged TextGrid is for `corpus check` to name."""
    try:
        tiers = read_tiers(grid)
    except LabelError:
        return False
    # A lone tier is taken for phones whatever its name, so only its labels can tell.
    named = phone_tiers(tiers) if len(tiers) > 1 else []
    return not any(map(labelled, named)) and not any(map(_holds_phones, tiers))


def _holds_phones(tier: Tier) -> bool:
    intervals, phones = spoken_phones(tier), 0
    for each in intervals:
        with suppress(LabelError):
            phones += is_unknown_word(each.label) or bool(parse_phone(each.label))
    return phones > len(intervals) / 2


def _transcripts(
    folder: Path, recordings: list[Recording], tiers: Sequence[str], problems: list[Problem]
) -> Iterator[tuple[Recording, list[Utterance]]]:
    beside = sorted(
        find_files(folder, TRANSCRIPT_SUFFIXES),
        key=lambda path: -TRANSCRIPT_SUFFIXES.index(path.suffix.lower()),
    )
    transcripts = defaultdict(list)
    for path in beside:
        if is_file_inside(path, folder):
            transcripts[_name(path)].append(path)
    for recording in recordings:
        own = [path for path in transcripts[_name(recording.audio)] if not _is_blank_grid(path)]
        if recording.text and not (own and own[-1].suffix.lower() in _TIMED_SUFFIXES):
            yield recording, [Utterance(recording.text)]
        elif own:
            try:
                wanted = tiers if own[-1].suffix.lower() in TIERED_SUFFIXES else ()
                yield recording, read_transcript(own[-1], recording.audio, wanted)
            except LabelError as error:
                problems.append(problem_with(own[-1], error))
            except AudioError as error:
                problems.append(problem_with(recording.audio, error))
        else:
            problems.append(
                Problem(recording.audio, "has no text, in index.tsv or in a transcript beside it")
            )


def _name(path: Path) -> str:
    return unicodedata.normalize("NFC", str(path.with_suffix("")))


def _is_blank_grid(path: Path) -> bool:
    with suppress(LabelError):
        return path.suffix.lower() == ".textgrid" and not any(map(labelled, read_tiers(path)))
    return False


def run_alignment(plan: Plan, process_count: int | None = None) -> Iterator[Outcome]:
    with run_jobs(_align_recording, plan.jobs, process_count or core_count(), "Aligning") as outcomes:
        yield from outcomes


def _align_recording(job: AlignmentTask, advance: Callable[[float], None]) -> Outcome:
    try:
        conversation = align_conversation(
            job.audio, job.transcript, job.model, None, True, lambda seconds: None
        )
    except (AudioError, LabelError) as error:
        return Outcome(job.audio, skipped=problem_with(job.audio, error).cause)
    finally:
        advance(job.size)
    if os.path.lexists(job.grid):  # Someone saved one since the run began.
        return Outcome(job.audio, skipped=f"{job.grid.name} is already there")
    with atomic_write(job.grid) as grid:
        grid.writelines(conversation.textgrid_lines())
    return Outcome(job.audio, doubtful=conversation.doubtful)
