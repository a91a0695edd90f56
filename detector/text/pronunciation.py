"""From spelled text to phones: by the user's lexicon, else by what is built in, else by eSpeak NG."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import regex

from ..errors import SettingsError
from . import chinese, espeak
from .common_words import CommonWords
from .lexicon import Lexicon
from .segments import segment
from .spelling import SPELLED_LANGUAGES, load_spelling, spelled_language_names
from .transcripts import APOSTROPHES, fold, is_annotation, split_compound, split_words
from .unspaced import UNSPACED, split_by_lexicon
from .words import Word

MAX_WORD_CHARACTERS = 100

_LANGUAGE_CODE = regex.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8}){0,3}")
_MAX_CHINESE_WORD_CHARACTERS = 4

Phones = tuple[str, ...]


class Pronouncer:
    """`language` is a code such as `kn` or `pt-BR`. With a lexicon, any code will do."""

    def __init__(self, language: str, lexicon: Path | None = None) -> None:
        code = language.strip().lower().replace("_", "-")
        if not _LANGUAGE_CODE.fullmatch(code):
            raise SettingsError(f"{language[:40]!r} is not a language code such as en, kn or pt-BR")
        chinese_language = chinese.chinese_language(code)
        self._code = chinese_language or code
        self._language, _, region = self._code.partition("-")
        self._lexicon = Lexicon(lexicon, self._language) if lexicon else None
        self._chinese = chinese.Chinese(chinese_language) if chinese_language else None
        self._spelling = (
            load_spelling(self._language, region) if self._language in SPELLED_LANGUAGES else None
        )
        self._common = CommonWords(self._code)
        self._known: dict[str, Word] = {}
        if not (self._lexicon or self._chinese or self._spelling or self._espeak):
            raise SettingsError(_why_not(language, code))

    def words(self, text: str) -> list[Word]:
        """The words of a text. One with no known pronunciation has no phones."""
        return self.words_of_each([text])[0]

    def words_of_each(self, texts: Iterable[str]) -> list[list[Word]]:
        """Like `words`, but eSpeak NG starts once for all the texts."""
        split = [list(self._split(text)) for text in texts]
        self._learn({word for words in split for word in words if isinstance(word, str)} - self._known.keys())
        return [[self._known[word] if isinstance(word, str) else word for word in words] for words in split]

    def _split(self, text: str) -> Iterator[str | Word]:
        """A Word where its neighbours decide how it is said, and otherwise its spelling."""
        parts = [part for word in split_words(text) for part in self._parts(word)]
        if self._chinese:
            yield from self._split_chinese(parts, self._chinese)
            return
        for part in parts:
            yield from self._listed_pieces(part)

    def _parts(self, word: str) -> list[str]:
        parts = [word] if self._is_listed(self._unquoted(word)) else split_compound(word)
        return [self._unquoted(part) for part in parts]

    def _unquoted(self, word: str) -> str:
        """An apostrophe at a word's edge is a quotation mark, unless the word is known to have it."""
        bare = word.strip(APOSTROPHES)
        if bare == word:
            return word
        if self._language == "haw":  # There it is a consonant, which ends no word.
            return word if word[-1] not in APOSTROPHES else bare
        return word if self._is_listed(word) or self._fold(word) in self._common.fixed else bare

    def _is_listed(self, word: str) -> bool:
        return self._lexicon is not None and word in self._lexicon

    def _listed_pieces(self, word: str) -> list[str]:
        if self._lexicon and UNSPACED.search(word) and not is_annotation(word):
            return split_by_lexicon(word, self._lexicon)
        return [word]

    def _split_chinese(self, parts: list[str], reader: chinese.Chinese) -> Iterator[str | Word]:
        """A character is a word, unless the writer or the lexicon has grouped them."""
        runs = [part for part in parts if chinese.HAN.search(part) and not is_annotation(part)]
        is_spaced = all(len(run) <= _MAX_CHINESE_WORD_CHARACTERS for run in runs)
        for part in chinese.with_percent_signs(parts):
            if is_annotation(part):
                yield part
            elif not runs and not self._is_listed(part) and (said := reader.read_romanised(self._fold(part))):
                yield Word(part, said)
            else:
                pieces = self._listed_pieces(part)
                units = [chinese.split_units(piece) for piece in pieces]
                readings = iter(reader.read([unit for own in units for unit in own]))
                for piece, own in zip(pieces, units, strict=True):
                    phones = list(islice(readings, len(own)))
                    if self._is_listed(piece):
                        yield piece
                        continue
                    words = [self._word(unit, [said]) for unit, said in zip(own, phones, strict=True)]
                    if is_spaced and all(phones):
                        yield _joined(words)
                    else:
                        yield from (word if word.phones else word.text for word in words)

    def _learn(self, words: set[str]) -> None:
        found = {word: self._listed_or_spelled(word) for word in words}
        unread = {self._fold(word) for word, pronunciations in found.items() if not pronunciations}
        spoken = self._espeak.pronounce(sorted(unread)) if unread and self._espeak else {}
        for word, pronunciations in found.items():
            self._known[word] = self._word(word, pronunciations or [spoken.get(self._fold(word), ())])

    def _listed_or_spelled(self, word: str) -> list[Phones]:
        if self._lexicon and word in self._lexicon:
            return self._lexicon.pronunciations(word)
        if len(word) > MAX_WORD_CHARACTERS or is_annotation(word):
            return [()]
        folded = self._fold(word)
        if folded in self._common.fixed:
            return self._common.fixed.pronunciations(folded)
        symbols = self._spelling.read(folded) if self._spelling else None
        return [] if symbols is None else [segment(symbols)]

    def _word(self, text: str, pronunciations: list[Phones]) -> Word:
        phones, *others = pronunciations
        others += self._common.weak.pronunciations(self._fold(text))
        if not self._is_listed(text):
            others += self._common.alternatives.pronunciations(self._fold(text))
        variants = tuple(each for each in dict.fromkeys(others) if phones and each and each != phones)
        return Word(text, phones, variants)

    def _fold(self, word: str) -> str:
        return fold(word, self._language)

    @cached_property
    def _espeak(self) -> espeak.Espeak | None:
        voice = espeak.Espeak("en" if self._chinese else self._code)
        return voice if voice.has_voice() else None


def _joined(words: list[Word]) -> Word:
    """Each variant differs in one of the parts."""
    parts = [word.phones for word in words]
    variants = (
        sum([*parts[:index], variant, *parts[index + 1 :]], ())
        for index, word in enumerate(words)
        for variant in word.variants
    )
    return Word("".join(word.text for word in words), sum(parts, ()), tuple(variants))


def _why_not(language: str, code: str) -> str:
    if reason := espeak.refusal(code):
        return f"text in the language {language!r} can't be pronounced, as {reason}: give a lexicon, or IPA"
    if espeak.is_installed():
        return (
            f"there are no pronunciations for the language {language!r}: "
            "check its two-letter code, or give a lexicon, or IPA"
        )
    return f"text in {language!r} needs a lexicon, or eSpeak NG: {espeak.HOW_TO_INSTALL}"


def can_pronounce(language: str) -> bool:
    """Whether the language is built in, or has a usable voice in eSpeak NG."""
    try:
        Pronouncer(language)
    except SettingsError:
        return False
    return True


def available_languages() -> dict[str, str]:
    """The English name of each language that can be pronounced here, by code, in order of name."""
    names = espeak.voice_names() | {"es-es": "Spanish (Spain)"} | spelled_language_names() | chinese.NAMES
    return dict(sorted(names.items(), key=lambda entry: entry[1]))
