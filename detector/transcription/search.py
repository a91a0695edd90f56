"""Stretches of speech that match a description, such as `nasal` or `vowel, retroflex stop`."""

import heapq
import math
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from ..bundle import Bundle
from ..contrasts import Contrast, ContrastDefinition
from ..errors import LabelError, SettingsError
from ..frames import HeardPhone
from ..phone_scores import Labelled
from ..phonology import TRAITS, Phone, is_silence, is_unknown_word, parse_phone
from .scribe import edge_frame
from .transcriber import Transcriber

MAX_PHONES = 20
MAX_CHARACTERS = 2000
CONTEXT_PHONES = 3
LEAST_SCORE = 0.02
MAX_GAP_S = 0.05  # Phones that are further apart have a pause between them.
# A phone is scored by its best stretch of this length, since the best path may have run two into one.
_PEAK_FRAMES = 5
_KEPT_FRAMES = 1000  # Of a phone that is still going on.

_Scored = tuple[Labelled, Sequence[float]]  # A phone, and its chance of fitting each line.


@dataclass(frozen=True, slots=True)
class Hit:
    """`before` and `after` are the labels on each side, as far as the nearest pause."""

    source: str
    start: float
    end: float
    score: float  # From 0 to 1.
    phones: tuple[Labelled, ...]
    before: tuple[str, ...]
    after: tuple[str, ...]


class Search:
    """A description has a line of a contrast for each phone in turn, with commas between them.

    `not_understood` counts the labels in users' phones that could match nothing.
    """

    def __init__(self, description: str) -> None:
        self._texts = [" ".join(map(_as_trait, part.split())) for part in description.split(",")]
        if len(description) > MAX_CHARACTERS or len(self._texts) > MAX_PHONES:
            raise SettingsError(f"a description may have {MAX_PHONES} phones and {MAX_CHARACTERS} characters")
        if not all(self._texts):
            raise SettingsError("describe each phone, with commas between them: 'vowel, retroflex stop'")
        try:
            self._lines = Contrast.define("", ContrastDefinition(tuple(self._texts), "speech")).positive
        except SettingsError as error:
            raise SettingsError(str(error).replace("the contrast ''", "the description", 1)) from None
        self.not_understood: Counter[str] = Counter()

    def in_phones(self, phones: Iterable[Labelled], source: str = "") -> Iterator[Hit]:
        """In one speaker's phones, which are in order of time. Every hit scores 1."""
        known: dict[str, list[float] | None] = {}

        def scored(phone: Labelled) -> _Scored:
            if phone.label not in known:
                try:
                    known[phone.label] = self._fits(parse_phone(phone.label))
                except LabelError:
                    known[phone.label] = None
            if known[phone.label] is None and not is_unknown_word(phone.label):
                self.not_understood[phone.label] += 1
            return phone, known[phone.label] or [0.0] * len(self._lines)

        return self._hits((scored(phone) for phone in phones if not is_silence(phone.label)), source, 1)

    def in_audio(
        self, blocks: Iterable[np.ndarray], bundle: Bundle, source: str = "", least_score: float = LEAST_SCORE
    ) -> Iterator[Hit]:
        """In what is heard in blocks of 16 kHz samples, in order of time."""
        transcriber = Transcriber(bundle)
        classes = map(parse_phone, bundle.manifest.phones[1:])
        members = np.array([[0] * len(self._lines), *map(self._fits, classes)], np.float32)
        for text, is_heard in zip(self._texts, members.sum(0).tolist(), strict=True):
            if not is_heard:
                raise SettingsError(
                    f"the model hears no phone that is {text!r}: describe it more broadly, put commas "
                    "between successive phones, or search your own TextGrids"
                )
        return self._hits(_heard(transcriber, blocks, members), source, least_score)

    def _fits(self, phone: Phone) -> list[float]:
        return [float(line.closeness(phone) > 0) for line in self._lines]

    def _hits(self, scored: Iterable[_Scored], source: str, least_score: float) -> Iterator[Hit]:
        count, edge = len(self._lines), [None] * CONTEXT_PHONES
        window: deque[_Scored | None] = deque(edge, count + 2 * CONTEXT_PHONES)
        for newest in chain(scored, edge):
            window.append(newest)
            if len(window) < count + 2 * CONTEXT_PHONES:
                continue
            middle = (window[CONTEXT_PHONES + line] for line in range(count))
            score = math.prod(each[1][line] if each else 0 for line, each in enumerate(middle))
            if score and score >= least_score and (hit := _hit(window, count, source, score)):
                yield hit


def best_first(hits: Iterable[Hit], limit: int | None = None) -> list[Hit]:
    """Equal scores keep their order. With a limit, no more than that many are held at a time."""
    if limit is None:
        return sorted(hits, key=lambda hit: -hit.score)
    return heapq.nlargest(limit, hits, key=lambda hit: hit.score)


def _as_trait(word: str) -> str:
    return word.lower() if word.lower().removeprefix("-") in TRAITS else word


def _hit(window: Iterable[_Scored | None], count: int, source: str, score: float) -> Hit | None:
    """None if there is a pause inside it."""
    phones = [each[0] if each else None for each in window]
    breaks = [
        place
        for place, (one, other) in enumerate(pairwise(phones), 1)
        if one is None or other is None or other.start - one.end > MAX_GAP_S
    ]
    first = max((place for place in breaks if place <= CONTEXT_PHONES), default=0)
    last = min((place for place in breaks if place > CONTEXT_PHONES), default=len(phones))
    if last < CONTEXT_PHONES + count:
        return None
    run, lead = [phone for phone in phones[first:last] if phone], CONTEXT_PHONES - first
    found, labels = tuple(run[lead : lead + count]), tuple(phone.label for phone in run)
    return Hit(
        source, found[0].start, found[-1].end, round(score, 5), found, labels[:lead], labels[lead + count :]
    )


def _heard(transcriber: Transcriber, blocks: Iterable[np.ndarray], members: np.ndarray) -> Iterator[_Scored]:
    """`members` is [classes, lines]."""

    def readings() -> Iterator[list[HeardPhone]]:
        yield from map(transcriber.push, blocks)
        yield transcriber.finish()

    chances, first_frame = np.zeros((0, members.shape[1])), 0
    for phones in readings():
        logits = transcriber.phone_logits
        odds = np.exp(logits - logits.max(1, keepdims=True))
        first_frame += max(0, len(chances) - _KEPT_FRAMES)
        chances = np.vstack([chances[-_KEPT_FRAMES:], odds @ members / odds.sum(1, keepdims=True)])
        sums = np.vstack([np.zeros(members.shape[1]), chances.cumsum(0)])
        for phone in phones:
            own = sums[
                max(0, edge_frame(phone.start) - first_frame) : edge_frame(phone.end) - first_frame + 1
            ]
            width = min(_PEAK_FRAMES, len(own) - 1)
            yield phone, ((own[width:] - own[:-width]).max(0) / width).tolist()
