"""Whether a transcript belongs to a recording at all."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from .anchors import Anchor
from .frame_scores import FrameScores
from .script import FIRST_SOUND, STRAY, Script
from .window import Path, search

_MIN_PHONES_TO_JUDGE = 6
_USUAL_PHONE_FRAMES = 8
_CLEAR_SHARE = 0.6  # Of the tolerance. Phones that fall short by less need no trial.
_MIN_ANCHORED_SHARE = 0.05
_ANCHOR_FRAMES = 400
_DECOYS = 4
_LENIENCE = 1.5
# How far the text must beat its decoys, in tolerances a frame.
_SURE_LEAD, _CLEAR_AUDIO_LEAD = 0.2, 0.3
# The less that even decoys fall short, the less the audio can tell, and the smaller a lead it takes.
_MUFFLED_SHORTFALL, _LEAD_PER_SHORTFALL = 0.67, 0.7


class Fit(Enum):
    RIGHT = auto()
    UNSURE = auto()
    WRONG = auto()


class Jury:
    """Hears each window of an alignment, and keeps the one with most phones in case a trial is needed."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._speech_frames = self._clear_frames = 0
        self._most_phones = -1

    def hear(self, heard: FrameScores, slots: Sequence[int], path: Path) -> None:
        known = path.columns >= FIRST_SOUND
        frames = int(np.diff(path.edges)[known].sum())
        self._speech_frames += int(heard.speech.sum())
        if path.scores[known].sum() > -_CLEAR_SHARE * heard.tolerance * frames:
            self._clear_frames += frames
        if known.sum() > self._most_phones:
            self._most_phones, self._fullest = known.sum(), (heard, slots)

    def verdict(self, anchors: Sequence[Anchor]) -> Fit:
        phones = int((self._script.columns >= FIRST_SOUND).sum())
        # Either may hold far more than the other.
        shared_frames = min(self._speech_frames, _USUAL_PHONE_FRAMES * phones)
        links = sum(later.follows(earlier) for earlier, later in pairwise(anchors))
        if (
            phones < _MIN_PHONES_TO_JUDGE
            or self._clear_frames > shared_frames / 2
            or (links - 1) * _ANCHOR_FRAMES > _MIN_ANCHORED_SHARE * shared_frames
        ):
            return Fit.RIGHT
        return _trial(self._script, *self._fullest)


def _trial(script: Script, heard: FrameScores, indices: Sequence[int]) -> Fit:
    """The text against its own phones out of order: echo and noise lower the scores of both alike."""
    speech_frames = int(heard.speech.sum())
    if not speech_frames or not indices:
        return Fit.WRONG
    scores = heard.scores.copy()
    scores[heard.speech, STRAY] *= _LENIENCE
    # Any phones at all can be made to change where boundaries are heard.
    lenient = replace(heard, scores=scores, changes=np.zeros_like(heard.changes))
    slots = {index: script.slots[index] for index in indices}
    labels = [label for slot in slots.values() for label in slot.pronunciations[0]]

    def score(order: Sequence[str]) -> float:
        rest = iter(order)
        filled = {
            index: slot._replace(pronunciations=(tuple(next(rest) for _ in slot.pronunciations[0]),))
            for index, slot in slots.items()
        }
        return float(search(lenient, script, filled, due=0).scores.sum())

    # Backwards, consonants and vowels still take turns as in speech.
    turns = [len(labels) * number // _DECOYS for number in range(_DECOYS)]
    decoy = sum(score((labels[turn:] + labels[:turn])[::-1]) for turn in turns) / _DECOYS
    lead = (score(labels) - decoy) / heard.tolerance / min(speech_frames, _USUAL_PHONE_FRAMES * len(labels))
    if lead < min(_CLEAR_AUDIO_LEAD, _LEAD_PER_SHORTFALL * (-decoy / speech_frames - _MUFFLED_SHORTFALL)):
        return Fit.WRONG
    return Fit.RIGHT if lead >= _SURE_LEAD else Fit.UNSURE
