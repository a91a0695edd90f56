"""Phones in runs between pauses, and the tiers that a transcription is saved as."""

from collections.abc import Iterable, Iterator, Sequence

from ..formats.tiers import Interval
from ..frames import HeardPhone

PAUSE_S = 0.2
# Where there is no such pause, a phrase this long ends at any gap, and one twice as long at any phone.
LONG_S = 8.0


def phrases(phones: Iterable[HeardPhone]) -> Iterator[list[HeardPhone]]:
    """Each comes as soon as the phone after it does."""
    phrase: list[HeardPhone] = []
    for phone in phones:
        if phrase:
            gap_s, length_s = phone.start - phrase[-1].end, phrase[-1].end - phrase[0].start
            if gap_s > (PAUSE_S - 1e-6 if length_s < LONG_S else 0) or length_s >= 2 * LONG_S:
                yield phrase
                phrase = []
        phrase.append(phone)
    if phrase:
        yield phrase


def transcription_tiers(phones: Sequence[HeardPhone]) -> dict[str, list[Interval]]:
    """For a TextGrid or an EAF file. A phrase's label is its phones with spaces, as `align` takes them."""
    return {
        "phrases": [
            Interval(phrase[0].start, phrase[-1].end, " ".join(phone.label for phone in phrase))
            for phrase in phrases(phones)
        ],
        "phones": [Interval(phone.start, phone.end, phone.label) for phone in phones],
        "confidence": [Interval(phone.start, phone.end, f"{phone.confidence:.2f}") for phone in phones],
    }
