"""Tiers of an annotation, and which of them hold whose phones and words."""

import os
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..errors import LabelError
from ..phonology import is_silence, is_unknown_word, sampa_to_ipa

# Both in order of preference.
_PHONE_KINDS = ("phones", "phone", "mau", "phonemes", "phoneme", "phon", "phn", "segments", "segment", "ipa")
_WORD_KINDS = ("words", "word", "ort-mau", "ort", "wrd")
_TEXT_KINDS = ("text", "sentence", "utterance", "utterances")
# "phones@Ann", "Ann_phones", "phones 2". MAUS's own tiers, such as "KAN-MAU", only look like these.
_LOOSE_KIND = "|".join(kind for kind in _PHONE_KINDS + _WORD_KINDS if "mau" not in kind)
_LOOSE_NAMES = (
    re.compile(rf"(?P<speaker>.+?)[\W_](?P<kind>{_LOOSE_KIND})", re.IGNORECASE),
    re.compile(rf"(?P<kind>{_LOOSE_KIND})(?P<speaker>[\W_\d].*)", re.IGNORECASE),
)


@dataclass(frozen=True, slots=True)
class Interval:
    """A labelled stretch of a recording, in seconds."""

    start: float
    end: float
    label: str


@dataclass(frozen=True, slots=True)
class SpokenPhone(Interval):
    speaker: str = ""
    word: str = ""  # the one that its middle lies in


@dataclass(frozen=True, slots=True)
class Tier:
    name: str
    intervals: list[Interval]
    number: int = 0  # as Praat counts them: from 1, point tiers included


def pick_tiers(path: str | os.PathLike[str], tiers: Sequence[Tier], wanted: str) -> list[Tier]:
    """What `--tier` means: a name, a position, or what follows the speaker in names like `Ann - phones`."""
    folded = wanted.strip().casefold()
    found = (
        [tier for tier in tiers if tier.name == wanted]
        or [tier for tier in tiers if tier.name.casefold() == folded]
        or [tier for tier in tiers if str(tier.number) == folded]
        or [tier for tier in tiers if _speaker_and_kind(tier)[1] == folded]
    )
    if not found:
        raise LabelError(f"{path}: has no interval tier {wanted!r}; it has {listed(tiers)}")
    return found


def find_phone_tiers(
    path: str | os.PathLike[str], tiers: Sequence[Tier], wanted: str | None = None
) -> dict[str, list[Tier]]:
    """By speaker, whose name may be empty. A speaker has several only if all have labels, and they differ."""
    found = phone_tiers(tiers) if wanted is None else pick_tiers(path, tiers, wanted)
    if not found:
        raise LabelError(
            f"{path}: has no interval tier named 'phones'; it has {listed(tiers)}: choose one with --tier"
        )
    by_speaker: dict[str, dict[tuple[Interval, ...], Tier]] = {}
    for tier in found:
        by_speaker.setdefault(speaker_of(tier), {}).setdefault(tuple(labelled(tier)), tier)
    return {
        speaker: [tier for labels, tier in rivals.items() if labels or len(rivals) == 1]
        for speaker, rivals in by_speaker.items()
    }


def phone_tiers(tiers: Sequence[Tier]) -> list[Tier]:
    """Those whose names say so, of each speaker's best kind. Else the only tier, unless it is one of text."""
    named = [tier for tier in tiers if _speaker_and_kind(tier)[1] in _PHONE_KINDS]
    # Beside a plain "phones", a name like "phones_old" is another version and not another speaker.
    named = [tier for tier in named if " - " in tier.name or not speaker_of(tier)] or named
    if not named and len(tiers) == 1 and _speaker_and_kind(tiers[0])[1] not in _WORD_KINDS + _TEXT_KINDS:
        return [*tiers]
    return _of_best_kind(named, _PHONE_KINDS)


def words_of(tier: Tier, tiers: Sequence[Tier]) -> list[Interval]:
    """The words that go with a tier of phones. Of tiers with one name, the second goes with the second."""
    own = [each for each in _of_best_kind(tiers, _WORD_KINDS) if speaker_of(each) == speaker_of(tier)]
    place = sum(each.name.casefold() == tier.name.casefold() and each.number < tier.number for each in tiers)
    return labelled(own[min(place, len(own) - 1)]) if own else []


def speaker_of(tier: Tier) -> str:
    return _speaker_and_kind(tier)[0]


def labelled(tier: Tier) -> list[Interval]:
    return [interval for interval in tier.intervals if not is_silence(interval.label)]


def spoken_phones(tier: Tier) -> list[Interval]:
    spoken = labelled(tier)
    # MAUS writes X-SAMPA unless told to write IPA. Its "?" is a glottal stop, not an unknown word.
    if _speaker_and_kind(tier)[1] != "mau" or not all(interval.label.isascii() for interval in spoken):
        return spoken
    return [
        each
        if is_unknown_word(each.label) and each.label != "?"
        else replace(each, label=sampa_to_ipa(each.label))
        for each in spoken
    ]


def in_words(phones: Sequence[Interval], words: Sequence[Interval], speaker: str = "") -> list[SpokenPhone]:
    """The phones in order of time, each with its speaker and its word."""
    words = sorted(words, key=lambda word: word.start)
    spoken = []
    for phone in sorted(phones, key=lambda phone: phone.start):
        middle_s = (phone.start + phone.end) / 2
        index = bisect_right(words, middle_s, key=lambda word: word.start) - 1
        word = words[index].label if index >= 0 and middle_s <= words[index].end else ""
        spoken.append(SpokenPhone(phone.start, phone.end, phone.label, speaker, word))
    return spoken


def listed(tiers: Sequence[Tier]) -> str:
    return ", ".join(f"{tier.name!r} ({tier.number})" for tier in tiers) or "none"


def _of_best_kind(tiers: Sequence[Tier], kinds: tuple[str, ...]) -> list[Tier]:
    names = [_speaker_and_kind(tier) for tier in tiers]
    best = {speaker: kind for kind in reversed(kinds) for speaker, own in names if own == kind}
    return [tier for tier, (speaker, kind) in zip(tiers, names, strict=True) if best.get(speaker) == kind]


def _speaker_and_kind(tier: Tier) -> tuple[str, str]:
    speaker, _, kind = tier.name.rpartition(" - ")
    if kind.strip().casefold() not in _PHONE_KINDS + _WORD_KINDS:
        for pattern in _LOOSE_NAMES:
            if match := pattern.fullmatch(tier.name):
                return match["speaker"].strip(" _-@:./()[]"), match["kind"].casefold()
    return speaker.strip(), kind.strip().casefold()
