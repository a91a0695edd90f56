"""What to change, in a learner's words, from the traits in which two phones differ."""

from functools import cache
from pathlib import Path

import msgspec

from ..formats.settings import load_yaml
from ..phonology import Phone
from .sounds import HEIGHTS

_BACKNESSES = ("front", "central", "back")
_MANNERS = (
    "vowel",
    "click",
    "nasal",
    "lateral",
    "affricate",
    "stop",
    "trill",
    "tap",
    "fricative",
    "approximant",
)
_MAX_STEPS = 2


class _Wording(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    traits: dict[str, tuple[str, str]]
    places: dict[str, str]
    height: tuple[str, str]
    backness: tuple[str, str]


def advice(meant: Phone, heard: Phone) -> str:
    """Empty if they differ in nothing that has words."""
    wording, differing = _wording(), meant.traits ^ heard.traits
    by_trait = {
        trait: words[trait in heard.traits]
        for trait, words in wording.traits.items()
        if trait in differing and words[trait in heard.traits]
    }
    # One change of manner implies the others, and what to do helps more than what to avoid.
    manners = sorted((each for each in _MANNERS if each in by_trait), key=lambda each: each in heard.traits)
    steps = [by_trait[each] for each in manners[:1]]
    qualities = ["longer" if "long" in meant.traits else "shorter"] * (
        "long" in differing and meant.is_vowel == heard.is_vowel
    )
    if meant.is_vowel and heard.is_vowel:
        lower, further = (_rank(meant, scale) - _rank(heard, scale) for scale in (HEIGHTS, _BACKNESSES))
        if differing >= {"high", "near_high"} and not further:
            qualities.append("looser" if lower > 0 else "tenser")
        elif lower:
            steps.append(wording.height[lower < 0])
        if further:
            steps.insert(0 if 2 * abs(further) > abs(lower) else len(steps), wording.backness[further < 0])
        if "diphthong" in meant.traits:
            steps.insert(0, f"glide from {meant.base[0]} to {meant.base[-1]}")
    elif not meant.is_vowel:
        steps += [words for place, words in wording.places.items() if place in meant.traits - heard.traits]
    if meant.is_vowel == heard.is_vowel:
        steps += [words for trait, words in by_trait.items() if trait not in _MANNERS]
    if qualities:
        steps.insert(min(len(steps), _MAX_STEPS - 1), f"make it {' and '.join(qualities)}")
    return ", and ".join(steps[:_MAX_STEPS])


def _rank(phone: Phone, scale: tuple[str, ...]) -> int:
    return next(rank for rank, name in enumerate(scale) if name in phone.traits)


@cache
def _wording() -> _Wording:
    return load_yaml(Path(__file__).parents[1] / "data" / "advice.yaml", _Wording)
