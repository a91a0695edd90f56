"""A transcript as the search reads it: slots to fill in order, and the labels that need a score."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..errors import BundleError, LabelError
from ..manifest import Manifest
from ..phonology import is_silence, is_unknown_word, parse_phone
from ..text.words import Word
from .phone_evidence import as_dental, likeness, likeness_matrix

UNKNOWN_WORD = "spn"
# The first columns of the scores. The model's own sounds follow, and then the transcript's labels.
PAUSE, UNKNOWN, STRAY, FIRST_SOUND = range(4)
_MAX_WORD_PHONES = 40


class Slot(NamedTuple):
    """A word; or one phone, where IPA doesn't say where its words end."""

    word: int
    pronunciations: tuple[tuple[str, ...], ...]
    ends_word: bool = True


class Script:
    def __init__(self, words: Sequence[Word], manifest: Manifest, whole: bool) -> None:
        """`whole` is for scoring: no word is taken to be unsaid, short of a long stretch."""
        if not words:
            raise LabelError("the transcript has nothing to align")
        if not manifest.phones:
            raise BundleError("this model has no phones to align by; use a `live` bundle")
        self.words, self.whole = words, whole
        self.slots = list(_slots(words, whole))
        # [slots + 1] the phones before each.
        self.offsets = np.cumsum([0, *(len(slot.pronunciations[0]) for slot in self.slots)])
        self.phone_count = int(self.offsets[-1])

        labels = dict.fromkeys(label for slot in self.slots for way in slot.pronunciations for label in way)
        phones = [label for label in labels if not is_silence(label) and not is_unknown_word(label)]
        for label in phones:
            parse_phone(label)  # A mistake is named as it was typed.
        sounds = _sounds_matrix(manifest.phones)
        self.sounds = range(FIRST_SOUND, sounds.shape[1])
        self.column_of = {label: PAUSE if is_silence(label) else UNKNOWN for label in labels}
        self.column_of |= {label: column for column, label in enumerate(phones, self.sounds.stop)}
        self.matrix = np.column_stack([sounds, *(likeness(label, manifest.phones) for label in phones)])
        # Of the first pronunciations, end to end.
        self.columns = np.array(
            [self.column_of[each] for slot in self.slots for each in slot.pronunciations[0]]
        )
        self.shares = np.array(manifest.phone_shares, np.float32)

    def phones_in(self, slot: int) -> int:
        return len(self.slots[slot].pronunciations[0])


def _slots(words: Sequence[Word], whole: bool) -> Iterator[Slot]:
    for index, word in enumerate(words):
        labels = word.phones or (UNKNOWN_WORD,)
        if not word.variants and (len(labels) > _MAX_WORD_PHONES or (whole and len(words) == 1)):
            for position, label in enumerate(labels, 1):
                yield Slot(index, ((label,),), position == len(labels))
        else:
            yield Slot(index, (labels, *filter(None, word.variants)))


@lru_cache(maxsize=8)
def _sounds_matrix(classes: Sequence[str]) -> np.ndarray:
    """[classes, columns] up to the labels'. A sound is a class without length, aspiration and the like."""
    matrix = likeness_matrix({as_dental(name).base: name for name in reversed(classes[1:])}.values(), classes)
    return np.insert(matrix, STRAY, matrix[:, UNKNOWN], 1)
