"""The formant study from end to end: a corpus or a table in, each language's results out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from phonoscope.errors import CorpusError, SettingsError

from ..corpora.corpus import read_corpus
from ..phone_table import NOT_UNDERSTOOD, not_understood_note
from .experiments import LanguageStudy, study_language
from .folds import retroflex_or_dental
from .measure import measure_vowels, phonoscope_track, praat_track
from .table import read_vowel_table
from .vowels import read_phone_table, vowels_before_consonants


@dataclass
class Study:
    source: Path
    tracker: str  # praat, phonoscope, or table where the formants came measured
    seed: int
    label_warning: str = ""
    measured: pd.DataFrame | None = None
    languages: list[LanguageStudy] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # The reason, by language.


def run_study(
    source: Path,
    languages: Sequence[str] = (),
    tracker: str = "praat",
    seed: int = 0,
    cache: Path | None = None,
    worker_count: int = 1,
) -> Study:
    """Studies each language, or each one named. Raises CorpusError, with the counts, if none has enough."""
    if source.is_dir():
        study = Study(source, tracker, seed)
        vowels = study.measured = _measure_corpus(study, languages, cache, worker_count)
    else:
        study = Study(source, "table", seed)
        vowels = read_vowel_table(source)
        vowels = vowels[vowels["language"].isin(_chosen(languages, set(vowels["language"])))]
        study.label_warning = _label_warning(vowels["next"], vowels["next_kind"])
    for language, own in vowels.groupby("language"):
        try:
            study.languages.append(study_language(language, own, seed, worker_count))
        except CorpusError as error:
            study.skipped[language] = str(error)
    if not study.languages:
        reasons = [f"{language!r}: {reason}" for language, reason in study.skipped.items()]
        raise CorpusError(f"{source}: " + "; ".join(filter(None, [*reasons, study.label_warning])))
    return study


def _measure_corpus(
    study: Study, languages: Sequence[str], cache: Path | None, worker_count: int
) -> pd.DataFrame:
    recordings = read_corpus(study.source)
    chosen = _chosen(languages, {recording.language for recording in recordings})
    recordings = [recording for recording in recordings if recording.language in chosen]
    phones = read_phone_table(recordings)
    study.label_warning = _label_warning(phones["label"], phones["kind"])
    vowels = vowels_before_consonants(phones)
    for language in chosen:  # Counted first, since measuring is the slow part.
        try:
            retroflex_or_dental(vowels[vowels["language"] == language].dropna(subset="retroflex"))
        except CorpusError as error:
            study.skipped[language] = str(error)
    vowels = vowels[~vowels["language"].isin(study.skipped)]
    files = [recordings[index].audio.relative_to(study.source).as_posix() for index in vowels["recording"]]
    trackers = {"praat": partial(praat_track, cache=cache), "phonoscope": partial(phonoscope_track)}
    return measure_vowels(recordings, vowels.assign(file=files), trackers[study.tracker], worker_count)


def _chosen(languages: Sequence[str], present: set[str]) -> list[str]:
    if missing := set(languages) - present:
        raise SettingsError(f"there is no language {min(missing)!r}, only {str(sorted(present))[1:-1]}")
    return sorted(set(languages) or present)


def _label_warning(labels: pd.Series, kinds: pd.Series) -> str:
    return not_understood_note(Counter(labels[kinds == NOT_UNDERSTOOD]))
