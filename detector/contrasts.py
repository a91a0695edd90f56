"""Two classes of phones to tell apart, defined in YAML."""

from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec

from .errors import LabelError, SettingsError
from .formats.settings import load_yaml
from .phonology import TRAITS, Phone, fits, parse_phone

BUILT_IN = Path(__file__).parent / "data" / "contrasts.yaml"


class ContrastDefinition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each side is a line or a list of lines. A line names phones, traits or both: `p t k -aspirated`."""

    positive: str | tuple[str, ...]
    negative: str | tuple[str, ...]


@dataclass(frozen=True)
class _Line:
    phones: tuple[Phone, ...]
    terms: tuple[str, ...]

    def closeness(self, phone: Phone) -> int:
        """0 if the phone doesn't fit. A named phone is closer than a class, and `pʰ` is closer than `p`."""
        if not fits(phone.traits, self.terms):
            return 0
        if not self.phones:
            return 1
        return max(
            (
                1 + len(named.traits)
                for named in self.phones
                if named.base == phone.base and named.traits <= phone.traits
            ),
            default=0,
        )


@dataclass(frozen=True)
class Contrast:
    name: str
    positive: tuple[_Line, ...]
    negative: tuple[_Line, ...]

    @classmethod
    def define(cls, name: str, definition: ContrastDefinition) -> "Contrast":
        return cls(name, _lines(name, definition.positive), _lines(name, definition.negative))

    def classify(self, phone: Phone) -> bool | None:
        """The side that fits the phone more closely; None if neither does, or both alike."""
        positive = max(line.closeness(phone) for line in self.positive)
        negative = max(line.closeness(phone) for line in self.negative)
        return None if positive == negative else positive > negative


def load_contrasts(user_yaml: Path | None = None) -> dict[str, Contrast]:
    definitions = load_yaml(BUILT_IN, dict[str, ContrastDefinition])
    if user_yaml is not None:
        definitions |= read_definitions(user_yaml)
    return {name: Contrast.define(name, definition) for name, definition in definitions.items()}


class _Sections(msgspec.Struct):
    """Where the settings of `train` and `evaluate` define contrasts. A list only chooses among them."""

    contrasts: dict[str, ContrastDefinition] | list[str] = {}
    define: dict[str, ContrastDefinition] = {}


def read_definitions(path: Path) -> dict[str, ContrastDefinition]:
    """Those at the top of a file, or else under its `contrasts` and `define`."""
    content = load_yaml(path, dict[str, Any])
    if any(map(_is_definition, content.values())) or content.keys().isdisjoint(_Sections.__struct_fields__):
        return load_yaml(path, dict[str, ContrastDefinition])
    sections = load_yaml(path, _Sections)
    return sections.define | (sections.contrasts if isinstance(sections.contrasts, dict) else {})


def only_defines_contrasts(path: Path) -> bool:
    """Such a file serves every command, whereas one with further settings is one command's own."""
    content = load_yaml(path, dict[str, Any])
    return any(map(_is_definition, content.values())) or all(
        key in _Sections.__struct_fields__ and isinstance(value, dict) for key, value in content.items()
    )


def _is_definition(value: object) -> bool:
    sides = ContrastDefinition.__struct_fields__
    return isinstance(value, dict) and any(isinstance(value.get(side), str | list) for side in sides)


def _lines(name: str, side: str | tuple[str, ...]) -> tuple[_Line, ...]:
    texts = (side,) if isinstance(side, str) else side
    lines = [text.replace(",", " ").split() for text in texts]
    if not lines or not all(lines):
        raise SettingsError(f"the contrast {name!r} has an empty side")
    return tuple(
        _Line(
            phones=tuple(_phone(name, word) for word in words if word.removeprefix("-") not in TRAITS),
            terms=tuple(word for word in words if word.removeprefix("-") in TRAITS),
        )
        for words in lines
    )


def _phone(name: str, word: str) -> Phone:
    try:
        return parse_phone(word)
    except LabelError:
        hint = "".join(f"; did you mean {trait!r}?" for trait in get_close_matches(word, TRAITS, 1))
        raise SettingsError(f"in the contrast {name!r}, {word!r} is no phone and no trait{hint}") from None
