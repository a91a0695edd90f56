"""Pronunciation by eSpeak NG, run as a program of its own, with its IPA put right."""

import shutil
import subprocess
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import msgspec
import regex

from ..errors import LabelError
from ..formats.settings import load_yaml
from .rewriting import Rules
from .segments import segment

PROGRAM = "espeak-ng"
HOW_TO_INSTALL = (
    "`apt install espeak-ng`, `brew install espeak-ng`, or on Windows the installer at "
    "github.com/espeak-ng/espeak-ng/releases"
)

_SETTINGS = Path(__file__).parents[1] / "data" / "espeak.yaml"
_LANGUAGE_SWITCH = regex.compile(r"\([a-z-]+\)", regex.IGNORECASE)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    voices: dict[str, str]
    scripts: dict[str, str]
    symbols: dict[str, str]
    rules: dict[str, tuple[str, ...]]


def is_installed() -> bool:
    return shutil.which(PROGRAM) is not None


class Espeak:
    def __init__(self, code: str) -> None:
        """`code` is a language's, in lower case, with or without a region."""
        settings = load_yaml(_SETTINGS, Settings)
        language = code.partition("-")[0]
        self._voice = settings.voices.get(code, code)
        scripts = [script for script, languages in settings.scripts.items() if language in languages.split()]
        letters = "".join(rf"\p{{scx={script}}}" for script in ("Latin", *scripts))
        # Of other scripts it says the names of the letters, which nobody does.
        self._readable = regex.compile(rf"[{letters}\p{{M}}\p{{Sc}}0-9'.,·%&+=@°]+")
        self._symbols = settings.symbols
        self._symbol = regex.compile(r"\L<symbols>", symbols=settings.symbols)
        rules = [lines for languages, lines in settings.rules.items() if language in languages.split()]
        self._rules = Rules(chain.from_iterable(rules), {})

    def has_voice(self) -> bool:
        return is_installed() and self._run([]) is not None

    def pronounce(self, words: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """The phones of each lower-case word that it can read, said alone."""
        words = [word for word in words if self._readable.fullmatch(word)]
        return dict(zip(words, map(self._phones, self._transcribe(words)), strict=True))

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

    def _phones(self, line: str) -> tuple[str, ...]:
        plain, switches = _LANGUAGE_SWITCH.subn("", line.replace("ˈ", "").replace("ˌ", ""))
        symbols = self._symbol.sub(lambda match: self._symbols[match[0]], plain).replace("_", " ").split()
        try:
            # A word that it took for another language's has that language's sounds.
            return segment(symbols if switches else self._rules.apply(symbols))
        except LabelError:
            return ()
