"""Speakers who are one person in several languages, as some of Common Voice's are."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from .corpus import Recording

# Where more of a language's speaker names than this recur in others, they are a numbering, like s1 and s2.
MAX_RECURRING_SHARE = 0.25


def speaker_name(recording: Recording) -> str:
    return recording.speaker.removeprefix(f"{recording.language}/")


def recurring_names(recordings: Iterable[Recording]) -> tuple[dict[str, Counter[str]], set[str]]:
    """Recordings by language for each name that is in several; and those names that seem to be one person."""
    spoken: dict[str, Counter[str]] = defaultdict(Counter)
    for recording in recordings:
        spoken[speaker_name(recording)][recording.language] += 1
    shared = {name: counts for name, counts in spoken.items() if len(counts) > 1}
    speakers = Counter(language for counts in spoken.values() for language in counts)
    recurrences = Counter(language for counts in shared.values() for language in counts)
    numbered = {code for code, count in recurrences.items() if count > MAX_RECURRING_SHARE * speakers[code]}
    return shared, {name for name, counts in shared.items() if numbered.isdisjoint(counts)}
