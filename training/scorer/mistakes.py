"""Labels made wrong on purpose: a phone for a like one of the same language, or one that was never said."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np

from phonoscope.assessment.conventions import Conventions, conventions_of
from phonoscope.assessment.sounds import Sounds, distance
from phonoscope.phonology import Phone, parse_phone

from .takes import Take, Words

_WRONG_SHARES = 0.04, 0.25
_UNSAID_SHARE = 0.1  # Of the mistakes.
_USUAL_DISTANCE = 0.8


class Mistakes:
    def __init__(self, takes: Iterable[Take], sounds: Sounds, rng: np.random.Generator) -> None:
        self._sounds, self._rng = sounds, rng
        self._inventories: dict[str | None, Counter[Phone]] = defaultdict(Counter)
        for take in takes:
            self._inventories[take.language].update(take.phones)
        self._choices = cache(self._find_choices)

    def made_in(self, take: Take) -> Take:
        """Half of them lose their language, as when a user gives only IPA."""
        rng, phones = self._rng, take.phones
        told = take.language if rng.random() < 0.5 else None
        conventions = conventions_of(phones, told)
        is_wrong = rng.random(len(phones)) < rng.uniform(*_WRONG_SHARES)
        is_wrong[rng.integers(len(phones))] = True
        flags, words = iter(is_wrong), Words()
        for word in take.words:
            words.append([])
            for phone, goodness in word:
                choices, chances = self._choices(phone, take.language, conventions)
                if not next(flags) or goodness < 1 or not choices:
                    words[-1].append((phone, goodness))
                elif rng.random() < _UNSAID_SHARE:
                    others = [each for each in self._inventories[take.language] if distance(each, phone) > 2]
                    unsaid = [(others[rng.integers(len(others))], 0.0)] if others else []
                    words[-1] += [(phone, goodness), *unsaid]
                else:
                    words[-1].append((choices[rng.choice(len(choices), p=chances)], 0.0))
        return replace(take, words=words, language=told)

    def _find_choices(
        self, said: Phone, language: str | None, conventions: Conventions
    ) -> tuple[list[Phone], np.ndarray]:
        own = self._sounds.target(said, conventions, "anywhere").own
        inventory = self._inventories[language]
        choices = [
            each
            for each in inventory
            if each.is_vowel == said.is_vowel
            and not self._sounds.target(each, conventions, "anywhere").right @ own
        ]
        # By frequency, or a rare label would itself be the sign of a mistake.
        chances = np.array(
            [inventory[each] * np.exp(-distance(said, each) / _USUAL_DISTANCE) for each in choices]
        )
        return choices, chances / (chances.sum() or 1)


def as_from_text(take: Take) -> Take:
    """Text gives a diphthong as two phones."""
    words = [
        [
            (part, goodness)
            for phone, goodness in word
            for part in (map(parse_phone, phone.base) if "diphthong" in phone.traits else [phone])
        ]
        for word in take.words
    ]
    return replace(take, words=words)
