"""Results kept on disk, under names that change whenever what they were computed from does."""

import hashlib
from collections.abc import Callable
from pathlib import Path

import msgspec
import numpy as np

from phonoscope.files import atomic_write

# Part of every name. Raise it when a change to the code changes what is stored.
CACHE_VERSION = 1


def digest(*parts: object) -> str:
    """A name for the parts: what JSON can hold, structs, arrays, and paths, which stand for their content."""
    encoded = msgspec.json.encode([CACHE_VERSION, *parts], order="sorted", enc_hook=content_digest)
    return hashlib.sha256(encoded).hexdigest()[:32]


def content_digest(content: Path | np.ndarray) -> str:
    if isinstance(content, np.ndarray):
        return hashlib.sha256(np.ascontiguousarray(content).data).hexdigest()
    with content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def cached_array(folder: Path, name: str, compute: Callable[[], np.ndarray]) -> Path:
    """The .npy file of this name, which `compute` fills unless it is there already."""
    if not holds_array(path := folder / f"{name}.npy"):
        array = compute()
        with atomic_write(path, "wb") as file:
            np.save(file, array)
    return path


def holds_array(path: Path) -> bool:
    """A power cut can leave a file with its name but not its content."""
    try:
        np.load(path, mmap_mode="r")
    except (FileNotFoundError, EOFError, ValueError):
        return False
    return True
