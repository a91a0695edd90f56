"""Tables whose keys are lists of language codes."""

from collections.abc import Mapping
from typing import TypeVar

Value = TypeVar("Value")


def for_language(table: Mapping[str, Value], code: str) -> list[Value]:
    """The values whose key holds the lower-case code, the code without its region, or `all`."""
    names = {code, code.partition("-")[0], "all"}
    return [value for key, value in table.items() if names.intersection(key.split())]
