"""From spelled text to phones: by the user's lexicon, else by spelling rules, else by eSpeak NG."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import regex

from ..errors import SettingsError
from . import espeak
from .lexicon import Lexicon
from .segments import segment
from .spelling import SPELLED_LANGUAGES, load_spelling
from .transcripts import fold, split_compound, split_words
from .words import Word

MAX_WORD_CHARACTERS = 100

_LANGUAGE_CODE = regex.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8}){0,3}")


class Pronouncer:
    """`language` is a code such as `kn` or `pt-BR`. With a lexicon, any code will do."""

    def __init__(self, language: str, lexicon: Path | None = None) -> None:
        self._code = language.strip().lower().replace("_", "-")
        if not _LANGUAGE_CODE.fullmatch(self._code):
            raise SettingsError(f"{language[:40]!r} is not a language code such as en, kn or pt-BR")
        self._language, _, region = self._code.partition("-")
        self._lexicon = Lexicon(lexicon, self._language) if lexicon else None
        self._spelling = (
            load_spelling(self._language, region) if self._language in SPELLED_LANGUAGES else None
        )
        self._known: dict[str, tuple[str, ...]] = {}
        if not (self._lexicon or self._spelling or self._espeak):
            raise SettingsError(
                f"there are no pronunciations for the language {language!r}: "
                "check its two-letter code, or give a lexicon"
                if espeak.is_installed()
                else f"text in {language!r} needs a lexicon, or eSpeak NG: {espeak.HOW_TO_INSTALL}"
            )

    def words(self, text: str) -> list[Word]:
        """The words of a text. One with no known pronunciation has no phones."""
        return self.words_of_each([text])[0]

    def words_of_each(self, texts: Iterable[str]) -> list[list[Word]]:
        """Like `words`, but eSpeak NG starts once for all the texts."""
        spelled = [[part for word in split_words(text) for part in self._parts(word)] for text in texts]
        self._learn({word for words in spelled for word in words} - self._known.keys())
        return [[Word(word, self._known[word]) for word in words] for words in spelled]

    def _parts(self, word: str) -> list[str]:
        parts = split_compound(word)
        return (
            [word] if len(parts) > 1 and self._lexicon and self._lexicon.phones(word) is not None else parts
        )

    def _learn(self, words: set[str]) -> None:
        unread = {}
        for word in words:
            phones = self._listed_or_spelled(word)
            self._known[word] = phones or ()
            if phones is None:
                unread[word] = fold(word, self._language)
        if unread and self._espeak:
            spoken = self._espeak.pronounce(sorted(set(unread.values())))
            self._known |= {word: spoken.get(folded, ()) for word, folded in unread.items()}

    def _listed_or_spelled(self, word: str) -> tuple[str, ...] | None:
        if self._lexicon and (phones := self._lexicon.phones(word)) is not None:
            return phones
        if len(word) > MAX_WORD_CHARACTERS:
            return ()
        symbols = self._spelling.read(fold(word, self._language)) if self._spelling else None
        return None if symbols is None else segment(symbols)

    @cached_property
    def _espeak(self) -> espeak.Espeak | None:
        voice = espeak.Espeak(self._code)
        return voice if voice.has_voice() else None


def can_pronounce(language: str) -> bool:
    """Whether the language has spelling rules, or a voice in eSpeak NG."""
    try:
        Pronouncer(language)
    except SettingsError:
        return False
    return True
