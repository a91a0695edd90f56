"""How unlike two phones sound. 0 is the same phone, and 1 is about one step of place, or voicing."""

from functools import lru_cache

from .phonology import Phone, parse_phone

# Roughly by how the place colours the sound, which is why the retroflexes lie beside the alveolars.
_PLACES = {
    "bilabial": 0.0,
    "labiovelar": 0.2,
    "labiodental": 0.3,
    "interdental": 1.0,
    "alveolar": 1.3,
    "retroflex": 1.9,
    "postalveolar": 2.2,
    "alveolopalatal": 2.4,
    "dorsopalatal": 2.7,
    "dorsovelar": 3.4,
    "uvular": 3.8,
    "pharyngeal": 4.3,
    "glottal": 4.6,
}
_FARTHEST_PLACE = 1.8
_HEIGHTS = {
    "high": 0,
    "near_high": 0.55,
    "high_mid": 1.3,
    "mid": 1.8,
    "low_mid": 2.3,
    "near_low": 3,
    "low": 3.5,
}
_BACKNESSES = {"front": 0, "central": 1.0, "back": 2.0}
_ROUNDING = 0.7
_VOWEL_TO_GLIDE, _VOWEL_TO_CONSONANT = 1.5, 6.0
# What it costs that one consonant has a trait and the other lacks it.
_CONSONANT_TRAITS = {
    "stop": 1.0,
    "nasal": 1.8,
    "delayed_release": 0.7,
    "approximant": 0.4,
    "lateral": 1.0,
    "rhotic": 1.0,
    "glide": 0.5,
    "sibilant": 0.8,
    "voiced": 1.0,
    "implosive": 0.3,
    "click": 1.0,
    "trill": 0.2,
}
_MARKS = frozenset(
    "aspirated breathy long nasalised palatalised labialised velarised pharyngealised ejective dentalised "  # noqa: SIM905
    "rhoticised syllabic non_syllabic devoiced revoiced prenasalised diphthong".split()
)
_OTHER_LETTER = 0.2


def marks(phone: Phone) -> frozenset[str]:
    """The traits that a phone has beyond those of its letter."""
    return phone.traits & _MARKS


@lru_cache(maxsize=1 << 16)
def letter_distance(first: Phone, second: Phone) -> float:
    """Without regard to length, aspiration and other marks that leave a sound in its class."""
    return _sound_distance(first, second) + _OTHER_LETTER * (first.base != second.base)


def _sound_distance(first: Phone, second: Phone) -> float:
    if first.is_vowel and second.is_vowel:
        rounding = _ROUNDING * ("round" in first.traits ^ second.traits)
        return _gap(first, second, _HEIGHTS) + _gap(first, second, _BACKNESSES) + rounding
    if first.is_vowel or second.is_vowel:
        vowel, consonant = (first, second) if first.is_vowel else (second, first)
        if "glide" not in consonant.traits:
            return _VOWEL_TO_CONSONANT
        nearest_vowel = parse_phone("i" if "palatal" in consonant.traits else "u")
        return _VOWEL_TO_GLIDE + _sound_distance(vowel, nearest_vowel)
    manner = sum(_CONSONANT_TRAITS.get(trait, 0) for trait in sorted(first.traits ^ second.traits))
    return manner + min(_gap(first, second, _PLACES), _FARTHEST_PLACE)


def _gap(first: Phone, second: Phone, scale: dict[str, float]) -> float:
    """A phone with two places, such as k͡p, counts by the nearer."""
    ones, others = ([scale[name] for name in phone.traits & scale.keys()] for phone in (first, second))
    return min((abs(one - other) for one in ones for other in others), default=0)
