"""What a corpus holds, and what is wrong with it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from phonoscope.contrasts import Contrast
from phonoscope.errors import AudioError, CorpusError, LabelError
from phonoscope.formats.audio import AudioFile
from phonoscope.formats.textgrids import read_textgrid
from phonoscope.phonology import parse_phone
from phonoscope.progress import track

from ..phone_table import NOT_UNDERSTOOD, UNKNOWN_WORD, PhoneRow, phone_table
from .corpus import Problem, Recording, survey_corpus

# Codecs pad and annotators round, so a TextGrid is often a little longer or shorter than its audio.
MISMATCH_S = 0.25


@dataclass
class LanguageSummary:
    recordings: int = 0
    unaligned: int = 0
    seconds: float = 0
    speakers: dict[str, str] = field(default_factory=dict)  # The sex of each.
    phones: Counter[str] = field(default_factory=Counter)
    unknown_words: int = 0

    def examples(self, contrast: Contrast) -> tuple[int, int]:
        """How many phones are on the positive and on the negative side."""
        sides: Counter[bool | None] = Counter()
        for label, count in self.phones.items():
            sides[contrast.classify(parse_phone(label))] += count
        return sides[True], sides[False]


@dataclass(frozen=True)
class Findings:
    languages: Mapping[str, LanguageSummary]
    unknown_labels: Mapping[str, list[Path]]  # A TextGrid for each time that the label occurs.
    problems: list[Problem]

    @property
    def is_sound(self) -> bool:
        return not self.unknown_labels and not self.problems


def check_corpus(folder: Path) -> Findings:
    survey = survey_corpus(folder)
    if not (survey.recordings or survey.unaligned or survey.problems):
        raise CorpusError(f"{folder}: holds no recordings")
    languages: dict[str, LanguageSummary] = defaultdict(LanguageSummary)
    unknown_labels: dict[str, list[Path]] = defaultdict(list)
    problems = list(survey.problems)
    unaligned = set(survey.unaligned)
    for recording in track(survey.recordings + survey.unaligned, "Checking"):
        summary = languages[recording.language]
        summary.recordings += 1
        summary.speakers[recording.speaker] = recording.sex or summary.speakers.get(recording.speaker, "")
        phones: list[PhoneRow] = []
        grid_s = None
        if recording in unaligned:
            summary.unaligned += 1
            problems.append(Problem(recording.audio, "has no TextGrid"))
        else:
            try:
                phones, grid_s = _read_grid(recording)
            except LabelError as error:
                problems.append(problem_with(recording.grid, error))
        try:
            audio_s = _duration_s(recording.audio, grid_s)
            summary.seconds += audio_s
            if grid_s is not None and abs(grid_s - audio_s) > MISMATCH_S:
                problems.append(
                    Problem(recording.grid, f"lasts {grid_s:.2f} s, but its audio {audio_s:.2f} s")
                )
        except AudioError as error:
            problems.append(problem_with(recording.audio, error))
        for phone in phones:
            if phone.kind == UNKNOWN_WORD:
                summary.unknown_words += 1
            elif phone.kind == NOT_UNDERSTOOD:
                unknown_labels[phone.label].append(recording.grid)
            else:
                summary.phones[phone.label] += 1
    return Findings(dict(sorted(languages.items())), dict(unknown_labels), problems)


def problem_with(path: Path, error: Exception) -> Problem:
    return Problem(path, str(error).removeprefix(f"{path}: "))


def _read_grid(recording: Recording) -> tuple[list[PhoneRow], float]:
    if not (phones := phone_table(recording.grid, None)):
        raise LabelError("has no phones")
    grid = read_textgrid(recording.grid)
    return phones, grid.end_s - grid.start_s  # An excerpt may keep the times of the whole.


def _duration_s(path: Path, expected_s: float | None) -> float:
    """The header's, unless that is missing or in doubt: decoding everything would take far longer."""
    with AudioFile(path) as audio:
        if audio.duration_s and (expected_s is None or abs(audio.duration_s - expected_s) <= MISMATCH_S):
            return audio.duration_s
        return sum(map(len, audio.blocks())) / audio.sample_rate
