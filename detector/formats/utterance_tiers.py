"""Utterances from the tiers of ELAN and Praat: which tiers hold speech, and whose."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from ..errors import LabelError
from ..files import read_text
from .textgrids import MAX_TEXTGRID_BYTES
from .tiers import Interval, Tier, labelled, listed, pick_tiers
from .utterances import Utterance, with_named_speakers

_SLACK_S = 0.1  # People cut close, and now and then into a word.
_MAX_DEPTH = 32
# What a tier's name may say that it holds, beside whose it is: "Ann - utterances", "tx@Ann".
_KINDS = {
    "speech": r"utterances?|utts?|sentences?|phrases?|te?xt?|transcript(?:ion)?s?|speech|default"
    r"|orthograph(?:y|ic)",
    "words": r"words?|ort|wrd",
    "other": r"translations?|ft[a-z]?|gloss(?:es)?|gls|g[el]|mb|morph\w*|pos|notes?|comments?|ref|segnum"
    r"|noises?|gestures?|phon(?:es?|emes?|etic)?|phn|ipa|mau|confidence|doubtful",
}
_KIND_PATTERNS = {
    kind: re.compile(rf"(?<![^\W_])(?:{names})(?![^\W\d_])", re.IGNORECASE) for kind, names in _KINDS.items()
}


@dataclass(frozen=True, slots=True)
class ElanTier(Tier):
    participant: str = ""
    has_parent: bool = False


def tier_utterances(
    path: str | os.PathLike[str], tiers: Sequence[Tier], wanted: Sequence[str]
) -> list[Utterance]:
    """Each tier is a speaker's. Without any `wanted`, names tell speech from translations and notes."""
    chosen = [tier for name in wanted for tier in pick_tiers(path, tiers, name)] or _speech_tiers(tiers)
    chosen = list({tier.number: tier for tier in chosen if labelled(tier)}.values())
    if not chosen:
        raise LabelError(f"{path}: no utterances found; its tiers are {listed(tiers)}: choose with --tier")
    spans = {tier.number: [(each.start, each.end) for each in labelled(tier)] for tier in chosen}
    for one, other in combinations(chosen, 2):
        if _speaker(one) == _speaker(other) or (
            not wanted and len(spans[one.number]) > 1 and spans[one.number] == spans[other.number]
        ):
            raise LabelError(
                f"{path}: the tiers {listed([one, other])} seem to be of the same speech: choose with --tier"
            )
    return with_named_speakers(
        Utterance(each.label, _speaker(tier), each.start, each.end, _SLACK_S)
        for tier in chosen
        for each in labelled(tier)
    )


def _speech_tiers(tiers: Sequence[Tier]) -> list[Tier]:
    """Each speaker's best: one named for speech, else one with no telling name, else one of words."""
    ranks = {"speech": 0, "": 1, "words": 2}
    usable = [
        tier
        for tier in tiers
        if labelled(tier)
        and _kind(tier) in ranks
        and (_kind(tier) or not (isinstance(tier, ElanTier) and tier.has_parent))
    ]
    if any(_kind(tier) != "words" for tier in usable):
        usable = [tier for tier in usable if _kind(tier) != "words" or _speaker(tier)]
    return [
        tier
        for tier in usable
        if ranks[_kind(tier)]
        == min(ranks[_kind(each)] for each in usable if _speaker(each) == _speaker(tier))
    ]


def _kind(tier: Tier) -> str:
    return next((kind for kind, pattern in reversed(_KIND_PATTERNS.items()) if pattern.search(tier.name)), "")


def _speaker(tier: Tier) -> str:
    if isinstance(tier, ElanTier) and tier.participant:
        return tier.participant
    name = tier.name
    for pattern in _KIND_PATTERNS.values():
        name = pattern.sub("", name)
    return name.strip(" _-@:./()[]") if name != tier.name else name


def read_elan_tiers(path: str | os.PathLike[str], audio_name: str) -> list[Tier]:
    """With times in the audio of that name. Parts that have no times of their own are joined."""
    try:
        root = ElementTree.fromstring(read_text(path, MAX_TEXTGRID_BYTES, LabelError).lstrip())
        if root.tag != "ANNOTATION_DOCUMENT":
            raise ValueError(f"it begins with <{root.tag[:40]}>")
        origin_ms = _origin_ms(root, audio_name)
        times_s = {
            slot.get("TIME_SLOT_ID"): (int(value) + origin_ms) / 1000
            for slot in root.iter("TIME_SLOT")
            if (value := slot.get("TIME_VALUE"))
        }
    except (ElementTree.ParseError, ValueError) as error:
        if isinstance(error, LabelError):
            raise
        raise LabelError(f"{path}: is not a whole ELAN file: {error}") from error
    annotations = {each.get("ANNOTATION_ID"): each for each in root.iterfind("TIER/ANNOTATION/*")}

    def intervals(tier: ElementTree.Element) -> Iterator[Interval]:
        held: Interval | None = None
        for annotation in tier.iterfind("ANNOTATION/*"):
            text = unicodedata.normalize("NFC", annotation.findtext("ANNOTATION_VALUE", "").strip())
            for _ in range(_MAX_DEPTH):
                annotation = annotations.get(annotation.get("ANNOTATION_REF", ""), annotation)
            start_s, end_s = (times_s.get(annotation.get(f"TIME_SLOT_REF{end}")) for end in (1, 2))
            if held and start_s in (None, held.start):
                held = replace(held, end=end_s or held.end, label=f"{held.label} {text}".strip())
            elif start_s is None or (end_s is not None and end_s < start_s):
                raise LabelError(
                    f"{path}: {text[:40]!r} in the tier {tier.get('TIER_ID')!r} has no valid times"
                )
            else:
                yield from [held] if held else []
                held = Interval(start_s, end_s or start_s, text)
        yield from [held] if held else []

    return [
        ElanTier(
            tier.get("TIER_ID", ""),
            [*intervals(tier)],
            number,
            tier.get("PARTICIPANT", "").strip(),
            "PARENT_REF" in tier.attrib,
        )
        for number, tier in enumerate(root.iter("TIER"), 1)
    ]


def _origin_ms(root: ElementTree.Element, audio_name: str) -> int:
    """ELAN's time 0 may lie within a recording that was synchronised with another."""
    media = [*root.iter("MEDIA_DESCRIPTOR")]
    stems = [Path(unquote(each.get("MEDIA_URL", ""))).stem for each in media]
    named = [each for each, stem in zip(media, stems, strict=True) if stem == Path(audio_name).stem] or media
    exact = [each for each in named if unquote(each.get("MEDIA_URL", "")).endswith(audio_name)] or named
    return int(exact[0].get("TIME_ORIGIN") or 0) if exact else 0
