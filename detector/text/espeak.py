"""Pronunciation by eSpeak NG, run as a program of its own, with its IPA put right."""

import shutil
import subprocess
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path

import msgspec
import regex

from ..errors import LabelError
from ..formats.settings import load_yaml
from .codes import for_language
from .rewriting import Rules
from .segments import segment

PROGRAM = "espeak-ng"
HOW_TO_INSTALL = (
    "`apt install espeak-ng`, `brew install espeak-ng`, or on Windows the installer at "
    "github.com/espeak-ng/espeak-ng/releases"
)

_SETTINGS = Path(__file__).parents[1] / "data" / "espeak.yaml"
_LANGUAGE_SWITCH = regex.compile(r"\([a-z-]+\)", regex.IGNORECASE)
_LATIN = regex.compile(r"\p{Latin}")
# A letter that ends a clause is said as its name, so a pause in eSpeak's own notation follows it.
_NOT_THE_END = " [[_]]"
_ROMAN_NUMERAL = regex.compile(r"[ivxlc]{2,}")
_SAID_ROMAN = regex.compile(r"^ɹ\S+m_ə_n_? ")
_STRESS = regex.compile("[ˈˌ]")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A key of `respellings`, `symbols` or `rules` is a list of languages, or `all`."""

    voices: dict[str, str]
    refused: dict[str, str]
    scripts: dict[str, str]
    respellings: dict[str, dict[str, str]]
    symbols: dict[str, dict[str, str]]
    classes: dict[str, str]
    rules: dict[str, tuple[str, ...]]


@cache
def _settings() -> Settings:
    return load_yaml(_SETTINGS, Settings)


def is_installed() -> bool:
    return shutil.which(PROGRAM) is not None


def refusal(code: str) -> str | None:
    """Why the language's voice is not used, if so."""
    return next(iter(for_language(_settings().refused, code)), None)


def voice_names() -> dict[str, str]:
    """The name of each usable voice, by the code that chooses it."""
    if not is_installed():
        return {}
    listing = subprocess.run([PROGRAM, "--voices"], capture_output=True, encoding="utf-8", errors="replace")
    codes = {voice: code for code, voice in _settings().voices.items()}
    rows = map(str.split, listing.stdout.splitlines()[1:])
    return {codes.get(row[1], row[1]): row[3].replace("_", " ") for row in rows if not refusal(row[1])}


class Espeak:
    def __init__(self, code: str) -> None:
        """`code` is a language's, in lower case, with or without a region."""
        settings = _settings()
        self._code, self._voice = code, settings.voices.get(code, code)
        language = code.partition("-")[0]
        scripts = [script for script, languages in settings.scripts.items() if language in languages.split()]
        letters = "".join(rf"\p{{scx={script}}}" for script in ("Latin", *scripts))
        # Of other scripts it says the names of the letters, which nobody does.
        self._readable = regex.compile(rf"[{letters}\p{{M}}\p{{Sc}}0-9'.,·%&+=@°]+")
        self._respell = _replacer(for_language(settings.respellings, code))
        self._correct = _replacer(for_language(settings.symbols, code))
        self._rules = Rules(chain.from_iterable(for_language(settings.rules, code)), settings.classes)

    def has_voice(self) -> bool:
        return not refusal(self._code) and is_installed() and self._run([]) is not None

    def pronounce(self, words: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """The phones of each lower-case word that it can read, said alone."""
        words = [word for word in words if self._readable.fullmatch(word)]
        lines = self._transcribe(
            [
                word + _NOT_THE_END if len(word) == 1 and word.isalpha() else self._respell(word)
                for word in words
            ]
        )
        return dict(zip(words, map(self._phones, words, lines), strict=True))

    def _transcribe(self, words: Sequence[str]) -> list[str]:
        """A line for each word. The rare word that gives several lines, or a crash, is found by halving."""
        lines = (self._run(words) or []) if words else []
        if len(lines) == len(words):
            return lines
        if len(words) == 1:
            return [" ".join(lines)]
        return self._transcribe(words[: len(words) // 2]) + self._transcribe(words[len(words) // 2 :])

    def _run(self, words: Sequence[str]) -> list[str] | None:
        command = [PROGRAM, "-q", "-b", "1", "--ipa", "--sep=_", "-v", self._voice]
        text = "".join(f"{word}\n" for word in words)
        result = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", errors="replace")
        return None if result.returncode else result.stdout.splitlines()

    def _phones(self, word: str, line: str) -> tuple[str, ...]:
        plain, switches = _LANGUAGE_SWITCH.subn("", _STRESS.sub("", line))
        if switches and not _LATIN.search(word):
            return ()  # It fell back on English names for the letters.
        if _ROMAN_NUMERAL.fullmatch(word):
            plain = _SAID_ROMAN.sub("", plain)
        symbols = self._correct(plain).replace("_", " ").split()
        # A word that it took for another language's has that language's sounds.
        symbols = symbols if switches else self._rules.apply(symbols)
        # A capital is a name of its own for a sound, and would pass for ARPAbet.
        if regex.search("[A-Z]", "".join(symbols)):
            return ()
        try:
            return segment(
                symbol for symbol in symbols if symbol != "ʲ"
            )  # Alone, a faint link between vowels.
        except LabelError:
            return ()


def _replacer(tables: Sequence[dict[str, str]]) -> Callable[[str], str]:
    """Replaces the longest key that fits. A later table overrules an earlier one."""
    table = {old: new for each in tables for old, new in each.items()}
    pattern = regex.compile(r"\L<keys>", keys=table)
    return partial(pattern.sub, lambda match: table[match[0]]) if table else str
