"""Numba, with a cache on disk that is never stale and never required."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Like `numba.njit`, without Python's lock, and dividing by zero as NumPy does."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
        if not options.get("no_cpython_wrapper"):  # Such a function is cached within its callers.
            with suppress(RuntimeError):  # No folder can be written, as in many containers.
                dispatcher._cache = _Cache(function)
        return dispatcher

    return decorate


class _Cache(FunctionCache):
    """Numba watches a function's own file, but compiles in the constants and functions of others."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _source_digest(Path(function.__code__.co_filename))


@cache
def _source_digest(path: Path) -> bytes:
    """Of a module and of all that it imports from its own package."""
    source = path.read_text(encoding="utf-8")
    digest = hashlib.sha256(source.encode())
    for dots, module, names in _RELATIVE_IMPORT.findall(source):
        place = path.parents[len(dots) - 1].joinpath(*module.split("."))
        for each in [place / name for name in re.findall(r"\w+", names)] if place.is_dir() else [place]:
            if each.with_suffix(".py").exists():
                digest.update(_source_digest(each.with_suffix(".py")))
    return digest.digest()
