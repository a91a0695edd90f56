"""A word of a transcript."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Word:
    text: str
    phones: tuple[str, ...]  # Empty where no pronunciation is known.
    variants: tuple[tuple[str, ...], ...] = ()  # Its other right pronunciations.
