"""The formant study from end to end: a corpus or a table in, each language's results out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pandas as pd

from phonoscope.errors import CorpusError, SettingsError

from ..corpora.corpus import read_corpus
from .experiments import LanguageStudy, study_language
from .folds import retroflex_or_dental
from .measure import measure_vowels, phonoscope_track, praat_track
from .table import read_vowel_table
from .vowels import NOT_UNDERSTOOD, read_phone_table, vowels_before_consonants

MAX_LABELS_SHOWN = 20


@dataclass
class Study:
    source: Path
    tracker: str  # praat, phonoscope, or table where the formants came measured
    seed: int
    not_understood: dict[str, int] = field(default_factory=dict)
    measured: pd.DataFrame | None = None
    languages: list[LanguageStudy] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # The reason, by language.

    @property
    def label_warning(self) -> str:
        if not self.not_understood:
            return ""
        shown = list(self.not_understood.items())[:MAX_LABELS_SHOWN]
        listed = ", ".join(f"{label[:40]!r} × {count}" for label, count in shown)
        return f"{sum(self.not_understood.values())} labels are not understood and are left out: {listed}"


def run_study(
    source: Path,
    languages: Sequence[str] = (),
    tracker: str = "praat",
    seed: int = 0,
    cache: Path | None = None,
) -> Study:
    """Studies each language, or each one named. Raises CorpusError, with the counts, if none has enough."""
    if source.is_dir():
        study = Study(source, tracker, seed)
        vowels = study.measured = _measure_corpus(study, languages, cache)
    else:
        study = Study(source, "table", seed)
        vowels = read_vowel_table(source)
        vowels = vowels[vowels["language"].isin(_chosen(languages, set(vowels["language"])))]
        study.not_understood = _count_not_understood(vowels["next"], vowels["next_kind"])
    for language, own in vowels.groupby("language"):
        try:
            study.languages.append(study_language(language, own, seed))
        except CorpusError as error:
            study.skipped[language] = str(error)
    if not study.languages:
        reasons = [f"{language!r}: {reason}" for language, reason in study.skipped.items()]
        raise CorpusError(f"{source}: " + "; ".join(filter(None, [*reasons, study.label_warning])))
    return study


def _measure_corpus(study: Study, languages: Sequence[str], cache: Path | None) -> pd.DataFrame:
    recordings = read_corpus(study.source)
    chosen = _chosen(languages, {recording.language for recording in recordings})
    recordings = [recording for recording in recordings if recording.language in chosen]
    phones = read_phone_table(recordings)
    study.not_understood = _count_not_understood(phones["label"], phones["kind"])
    vowels = vowels_before_consonants(phones)
    for language in chosen:  # Counted first, since measuring is the slow part.
        try:
            retroflex_or_dental(vowels[vowels["language"] == language].dropna(subset="retroflex"))
        except CorpusError as error:
            study.skipped[language] = str(error)
    vowels = vowels[~vowels["language"].isin(study.skipped)]
    files = [recordings[index].audio.relative_to(study.source).as_posix() for index in vowels["recording"]]
    trackers = {"praat": partial(praat_track, cache=cache), "phonoscope": partial(phonoscope_track)}
    return measure_vowels(recordings, vowels.assign(file=files), trackers[study.tracker])


def _chosen(languages: Sequence[str], present: set[str]) -> list[str]:
    if missing := set(languages) - present:
        raise SettingsError(f"there is no language {min(missing)!r}, only {str(sorted(present))[1:-1]}")
    return sorted(set(languages) or present)


def _count_not_understood(labels: pd.Series, kinds: pd.Series) -> dict[str, int]:
    return labels[kinds == NOT_UNDERSTOOD].value_counts().to_dict()
