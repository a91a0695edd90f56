"""How often the spelling rules agree with Google's lexicons, beside eSpeak NG and, if installed, Epitran.

    python benchmarks/pronunciation.py DATA

DATA/lexicons holds bn.tsv, si.tsv, jv.tsv and su.tsv. The rules were written with an eye on the words whose
CRC-32 is even. The others are scored here.
"""

import random
import time
import unicodedata
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import regex
import typer
from rich.console import Console
from rich.table import Table

from phonoscope.errors import LabelError
from phonoscope.phonology import parse_phone
from phonoscope.text.espeak import Espeak
from phonoscope.text.lexicon import Lexicon
from phonoscope.text.segments import segment
from phonoscope.text.spelling import load_spelling
from phonoscope.text.transcripts import fold

# eSpeak NG has no Javanese or Sundanese, so its nearest voice stands in.
ESPEAK_VOICES = {"bn": "bn", "si": "si", "jv": "id", "su": "id"}
EPITRAN_CODES = {"bn": "ben-Beng", "si": "sin-Sinh", "jv": "jav-Latn"}
LATIN_SCRIPT = ("jv", "su")

# Letters that the systems choose between by habit, and that these lexicons don't contrast.
ALIKE = {"ɾ": "r", "ɽ": "r", "ɦ": "h", "ɪ": "i", "j": "i", "ʊ": "u", "ʋ": "u", "w": "u", "ɛ": "e"}
ALIKE |= {"ɐ": "a", "ɑ": "a", "c": "tʃ", "tɕ": "tʃ", "ɟ": "dʒ", "dʑ": "dʒ", "ʂ": "ʃ", "ɕ": "ʃ", "ɨ": "ɤ"}

System = Callable[[list[str]], list[tuple[str, ...]]]


def broad(phones: Sequence[str], language: str) -> list[str]:
    """Letters, aspiration and length. Of these languages only Sinhala has long vowels."""
    result = []
    for phone in map(parse_phone, phones):
        is_long = "long" in phone.traits and (language == "si" or not phone.is_vowel)
        result.append(
            ALIKE.get(phone.base, phone.base) + "ʰ" * ("aspirated" in phone.features) + "ː" * is_long
        )
    return result


def edit_distance(first: Sequence[str], second: Sequence[str]) -> int:
    row = list(range(len(second) + 1))
    for one in first:
        above, row = row, [row[0] + 1]
        for index, other in enumerate(second):
            row.append(min(above[index] + (one != other), above[index + 1] + 1, row[index] + 1))
    return row[-1]


def sample_words(path: Path, count: int) -> list[str]:
    """Held-out lower-case words in the language's own script."""
    letter = r"\p{Ll}" if path.stem in LATIN_SCRIPT else r"\p{Lo}"
    words = set(regex.findall(rf"(?m)^({letter}[{letter}\p{{M}}\p{{Cf}}]+)\t\S", path.read_text("utf-8")))
    half = sorted(word for word in words if zlib.crc32(word.encode()) % 2)
    return [unicodedata.normalize("NFC", word) for word in random.Random(0).sample(half, count)]


def by_rules(language: str) -> System:
    spelling = load_spelling(language)
    return lambda words: [segment(spelling.read(word) or []) for word in words]


def by_espeak(language: str) -> System:
    def pronounce(words: list[str]) -> list[tuple[str, ...]]:
        spoken = Espeak(ESPEAK_VOICES[language]).pronounce(words)
        return [spoken.get(word, ()) for word in words]

    return pronounce


def by_epitran(language: str) -> System:
    from epitran import Epitran

    transliterator = Epitran(EPITRAN_CODES[language])

    def pronounce(word: str) -> tuple[str, ...]:
        with suppress(LabelError):
            return segment(transliterator.trans_list(word))
        return ()

    return lambda words: list(map(pronounce, words))


def error_rates(
    guesses: Sequence[Sequence[str]], truths: Sequence[Sequence[str]], language: str
) -> tuple[float, float]:
    """The share of words that are wrong, and edits per phone."""
    edits = [
        edit_distance(broad(guess, language), broad(truth, language))
        for guess, truth in zip(guesses, truths, strict=True)
    ]
    return sum(map(bool, edits)) / len(edits), sum(edits) / sum(map(len, truths))


def main(data: Path, words: int = 4000) -> None:
    table = Table("Language", "System", "Words wrong", "Phones wrong", "Time")
    for language in ESPEAK_VOICES:
        path = data / "lexicons" / f"{language}.tsv"
        lexicon = Lexicon(path, language)
        sample = sample_words(path, words)
        truths = [lexicon.pronunciations(word)[0] for word in sample]
        systems = {"rules": by_rules(language), f"eSpeak NG {ESPEAK_VOICES[language]}": by_espeak(language)}
        if language in EPITRAN_CODES and find_spec("epitran"):
            systems["Epitran"] = by_epitran(language)
        seconds = {}
        for name, system in systems.items():
            start = time.perf_counter()
            guesses = system([fold(word, language) for word in sample])
            seconds[name] = time.perf_counter() - start
            rates = (f"{rate:.1%}" for rate in error_rates(guesses, truths, language))
            table.add_row(language, name, *rates, f"{seconds[name] / seconds['rules']:.1f}×")
    Console().print(table)


if __name__ == "__main__":
    typer.run(main)
