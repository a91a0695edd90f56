"""YAML files, checked against a msgspec type."""

import os
import re
from typing import TypeVar

import msgspec
import yaml

from ..errors import SettingsError
from ..files import read_text

MAX_YAML_BYTES = 1 << 20
MAX_YAML_DEPTH = 32
MAX_YAML_VALUES = 100_000

Settings = TypeVar("Settings")


def load_yaml(path: str | os.PathLike[str], kind: type[Settings]) -> Settings:
    """A YAML file as a `kind`: a Struct with `forbid_unknown_fields`, or a container of them.

    An empty file is an empty mapping. Plain values are read as the type asks, so that the language `no` is
    text and `1e-3` a number.
    """
    text = read_text(path, MAX_YAML_BYTES, SettingsError).replace("\xa0", " ")  # as pasted from web pages
    try:
        _check_size(text)
        content = yaml.load(text, _Loader)
        return msgspec.convert({} if content is None else content, kind, strict=False)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        hint = " (is it a tab, a backtick or an @?)" if "cannot start any token" in str(error.problem) else ""
        raise SettingsError(f"{path}: {line}{error.problem}{hint}") from error
    except (yaml.YAMLError, msgspec.ValidationError, ValueError) as error:
        message = str(error).splitlines()[0].replace("Object contains unknown field", "unknown key")
        message = message.replace("Expected `bool`", "Expected true or false")
        raise SettingsError(f"{path}: {message.replace('`$.', '`')}") from error


class _Loader(yaml.CSafeLoader):
    """Refuses a key given twice, and reads only true and false as booleans, as YAML 1.2 does."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        None, None, f"the key {key.value!r} is given twice", key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_boolean(self, node: yaml.ScalarNode) -> bool | str:
        text = self.construct_yaml_str(node)
        return {"true": True, "false": False}.get(text.lower(), text)


_Loader.add_constructor("tag:yaml.org,2002:bool", _Loader.construct_boolean)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?\d+[eE][-+]?\d+$"), "-+0123456789"
)


def _check_size(text: str) -> None:
    """Counts values as if aliases were written out, since a few lines of them can stand for billions."""
    count = 0
    sizes: dict[str, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            if any(anchor == event.anchor for anchor, _ in open_collections):
                raise SettingsError(f"the alias *{event.anchor} holds itself")
            count += sizes.get(event.anchor or "", 1)
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, count))
            count += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, count_before = open_collections.pop()
            sizes[anchor or ""] = count - count_before
        else:
            count += 1
        if len(open_collections) > MAX_YAML_DEPTH:
            raise SettingsError(f"is nested deeper than the limit of {MAX_YAML_DEPTH} levels")
        if count > MAX_YAML_VALUES:
            raise SettingsError(f"holds more than the limit of {MAX_YAML_VALUES:,} values")
