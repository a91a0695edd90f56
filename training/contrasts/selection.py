"""The recordings that an evaluation uses, and the families of their languages."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

import langcodes

from phonoscope.errors import CorpusError
from phonoscope.formats.settings import load_yaml

from ..corpora.corpus import Recording
from ..corpora.people import recurring_names, speaker_name
from .config import Config


@cache
def common_code(language: str) -> str:
    """One code for `ben`, `bn` and `bn-IN`. A name that is no code stays as it is."""
    try:
        return langcodes.Language.get(language).language or language
    except ValueError:
        return language


def group_by_family(languages: Collection[str], own: dict[str, tuple[str, ...]]) -> dict[str, list[str]]:
    """The user's families come before the built-in ones. Languages of no known family are under ""."""
    known = load_yaml(Path(__file__).parent / "families.yaml", dict[str, tuple[str, ...]])
    families: dict[str, list[str]] = {name: [] for name in (*own, *known, "")}
    for language in sorted(languages):
        named = (name for name, codes in own.items() if language in codes)
        built_in = (name for name, codes in known.items() if common_code(language) in codes)
        families[next(named, next(built_in, ""))].append(language)
    return {name: members for name, members in families.items() if members}


def select_recordings(recordings: Sequence[Recording], config: Config) -> tuple[list[Recording], list[str]]:
    """Those of the chosen languages and sex, with notes on what else was left out."""
    present = {recording.language for recording in recordings}
    for language in (*config.languages, *config.hold_out):
        if language not in present:
            raise CorpusError(f"the corpus has no language {language!r}; it has {', '.join(sorted(present))}")
    wanted = {*config.languages, *config.hold_out} if config.languages else present
    chosen = [each for each in recordings if each.language in wanted and config.sex in (None, each.sex)]
    chosen, notes = _one_language_each(chosen, config.recurring_speakers)

    if lost := wanted - {recording.language for recording in chosen}:
        who = f"of sex {config.sex!r}" if config.sex else "of its own"
        if not chosen or lost.intersection(config.hold_out):
            names = sorted(lost.intersection(config.hold_out) or lost)
            raise CorpusError(f"the corpus lists no speaker {who} for {', '.join(names)}")
        notes.append(f"Left out, having no speaker {who}: {', '.join(sorted(lost))}.")
    return chosen, notes


def _one_language_each(recordings: list[Recording], recurring: str) -> tuple[list[Recording], list[str]]:
    """Keeps a person who speaks several languages in the one with most recordings, or in none at a tie."""
    if recurring == "different":
        return recordings, []
    shared, guessed = recurring_names(recordings)
    people = set(shared) if recurring == "same" else guessed
    dropped = set()
    for name in people:
        (main, most), (_, second) = shared[name].most_common(2)
        dropped |= {(name, language) for language in shared[name] if language != main or most == second}
    kept = [each for each in recordings if (speaker_name(each), each.language) not in dropped]
    notes = []
    if people:
        notes.append(
            f"Speakers found in more than one language: {len(people)}. So that none is on both sides, "
            f"{len(recordings) - len(kept)} of their recordings are left out."
        )
    if len(people) < len(shared):
        notes.append(
            "Speaker names recur across languages, and are taken for different people. "
            "If they are not, set `recurring_speakers: same`."
        )
    return kept, notes
