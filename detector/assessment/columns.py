"""Verdicts from a table's columns: those of a user's own contrasts, and features where no audio is left."""

from functools import lru_cache

import msgspec
import numpy as np

from ..bundle import Bundle
from ..contrasts import Contrast, ContrastDefinition
from ..errors import BundleError
from ..frames import Frames
from ..phone_scores import Difference, PhoneScore
from ..phonology import FEATURES, parse_phone
from ..timing import FRAME_S, HOP_S
from .measurements import Hearing
from .sounds import Sounds, distance, sounds_of
from .verdicts import Judge, Verdict, mistaken

# One sound for each common bundle of features.
_PLAIN_SOUNDS = (
    "",
    *"p b t d ʈ ɖ c ɟ k ɡ ʔ ts dz tʃ dʒ ʈʂ f v θ ð s z ʂ ʐ ʃ ʒ ç x ɣ h ɦ m n ɳ ɲ ŋ l ɭ ʎ ɾ ɽ j w".split(),  # noqa: SIM905
    *"pʰ tʰ ʈʰ kʰ tʃʰ bʱ dʱ ɡʱ i y ɨ ɯ u e ø ə ʌ o æ a ɑ ɒ".split(),  # noqa: SIM905
)
# A column's other side is all other speech, so a low value says less than a high one.
_SURELY_NEGATIVE, _SURELY_POSITIVE = 0.1, 0.7
_MAX_ERROR_PERCENT = 15.0


def from_features(frames: Frames) -> tuple[Judge, Hearing]:
    """What the phone head might have said, going by the features that the table has."""
    sounds = sounds_of(_PLAIN_SOUNDS, (1.0,) * len(_PLAIN_SOUNDS), ())
    names = [name for name in FEATURES if name in frames.columns]
    has = np.array(
        [[False] * len(names), *([name in each.features for name in names] for each in sounds.phones)]
    )
    places, times = [frames.columns.index(name) for name in names], frames["time"]
    start_s = float(times[0]) if len(times) else 0.0

    def read(first: int, last: int) -> np.ndarray:
        # Rows may have been left out.
        rows = times.searchsorted(start_s + (np.arange(first, last) - 0.5) * HOP_S).clip(0, len(times) - 1)
        heard = np.nan_to_num(frames.table[rows][:, places], nan=0.5).clip(1e-3, 1 - 1e-3)
        fits = np.exp(np.log(heard) @ has.T + np.log(1 - heard) @ ~has.T)
        return fits / fits.sum(1, keepdims=True)

    count = round((times[-1] - start_s) / HOP_S) + 1 if len(times) else 0
    return Judge(sounds), Hearing(read, count, start_s - FRAME_S / 2)


@lru_cache(maxsize=8)
def own_contrasts(bundle: Bundle) -> list[Contrast]:
    """Those that were trained into the bundle, unless its own test shows that it can't hear them."""
    manifest = bundle.manifest
    try:
        definitions = msgspec.convert(
            manifest.training.config.get("contrasts", {}), dict[str, ContrastDefinition]
        )
    except msgspec.ValidationError as error:
        raise BundleError(f"{bundle.folder}: its contrasts are not understood: {error}") from None
    tested = manifest.scores.get("features", {})
    return [
        Contrast.define(name, definition)
        for name, definition in definitions.items()
        if (tested.get(name, {}).get("aoc_percent") or 0) <= _MAX_ERROR_PERCENT
    ]


def by_contrast(row: PhoneScore, contrast: Contrast, sounds: Sounds) -> Verdict | None:
    """None unless the contrast's column is surely on the other side than the label."""
    meant, probability = parse_phone(row.label), row.features.get(contrast.name, np.nan)
    side = contrast.classify(meant)
    if side is None or not (probability < _SURELY_NEGATIVE if side else probability > _SURELY_POSITIVE):
        return None
    score = probability if side else 1 - probability
    named = [phone for line in (*contrast.positive, *contrast.negative) for phone in line.phones]
    others = [phone for phone in (*named, *sounds.phones) if contrast.classify(phone) is (not side)]
    difference = Difference(contrast.name, not side, 1 - score)
    if not others:
        return Verdict(
            score, "?", f"{'sounded' if difference.heard else 'did not sound'} {contrast.name}", (difference,)
        )
    nearest = min(others, key=lambda phone: (distance(meant, phone), len(meant.traits ^ phone.traits)))
    return mistaken(meant, nearest.ipa, score, {})._replace(differences=(difference,))
