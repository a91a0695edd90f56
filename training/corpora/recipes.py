"""The corpora that can be fetched, as `openslr.yaml` describes them."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from phonoscope.errors import SettingsError
from phonoscope.formats.settings import load_yaml

EVERYTHING = "paper"
CREDIT = "© Google"
CORPUS_LICENCE = "CC BY-SA 4.0"
LEXICON_LICENCE = "CC BY 4.0"


class Archive(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    sex: str = ""
    size_bytes: int | None = None
    sha256: str | None = None
    transcripts: str | None = None


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    resource: int
    archives: tuple[Archive, ...]
    lexicon: bool = False
    prompts: bool = False


def load_recipes() -> dict[str, Recipe]:
    return load_yaml(Path(__file__).with_name("openslr.yaml"), dict[str, Recipe])


def language_of(name: str) -> str:
    """Dialects share a language, so that holding it out holds out them all."""
    return name.partition("-")[0]


def choose_recipes(names: Sequence[str], female_only: bool = False) -> dict[str, Recipe]:
    """A name is a recipe's, a language's, or `paper` for all. An archive of unknown sex is always taken."""
    recipes = load_recipes()
    chosen = {}
    for asked in names:
        wanted = asked.lower().replace("_", "-")
        found = [name for name in recipes if wanted in (name.lower(), language_of(name), EVERYTHING)]
        if not found:
            raise SettingsError(f"there is no corpus {asked!r}; choose from {' '.join(recipes)} {EVERYTHING}")
        for name in found:
            archives = [each for each in recipes[name].archives if not (female_only and each.sex == "m")]
            chosen[name] = msgspec.structs.replace(recipes[name], archives=tuple(archives))
    return chosen
