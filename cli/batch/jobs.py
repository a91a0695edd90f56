"""Which recordings a command reads, and a name for each result that no other result or input has."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from phonoscope.files import find_files
from phonoscope.formats.audio import AUDIO_SUFFIXES
from phonoscope.formats.textgrids import ALIGNED_MARK

_MAX_NAME_BYTES = 160


@dataclass(frozen=True, slots=True)
class Job:
    source: Path
    place: Path  # within the folder that it was found in
    stem: Path  # for naming its results: no other job has the same
    size: int  # bytes, as the measure of work
    result: Path | None = None  # None is standard output
    plot: Path | None = None

    def grid_in(self, grids: Path) -> Path:
        """Its TextGrid, where `--phones` is that file or a folder laid out like the recordings."""
        if not grids.is_dir():
            return grids
        suffixes = f"{ALIGNED_MARK}.TextGrid", ".TextGrid", ".textgrid", ".TEXTGRID"
        names = (grids / self.place.with_suffix(suffix) for suffix in suffixes)
        return next(filter(os.path.exists, names), grids / self.place.with_suffix(".TextGrid"))


def find_jobs(paths: Sequence[Path]) -> tuple[list[Job], list[str]]:
    """With a line for each folder that fails."""
    sources, faults = find_sources(paths)
    stems = result_stems([*sources.values()])
    return [
        Job(*found, stem, _size(found[0])) for found, stem in zip(sources.items(), stems, strict=True)
    ], faults


def find_sources(paths: Sequence[Path]) -> tuple[dict[Path, Path], list[str]]:
    """Each recording once, with its place in the output folder; and a line for each folder that fails."""
    sources: dict[Path, Path] = {}
    seen: set[str] = set()
    faults: list[str] = []
    folders = set(filter(os.path.isdir, paths))  # Path.is_dir raises where it may not look
    for path in paths:
        if path in folders:
            found = find_files(
                path,
                AUDIO_SUFFIXES,
                lambda error: faults.append(f"{error.filename}: {str(error.strerror).lower()}"),
            )
            if not found:
                faults.append(f"{path}: holds no audio files")
            # A lone folder is mirrored as the output folder itself; several each keep their name.
            top = [] if len(folders) == 1 else _absolute(path).parts[1:][-1:]
            places = [Path(*top, *source.parts[len(path.parts) :]) for source in found]
        else:
            found, places = [path], [Path(path.name or "audio")]
        for source, place in zip(found, places, strict=True):
            if (key := os.path.abspath(source)) not in seen:  # noqa: PTH100
                seen.add(key)
                sources[source] = place
    if len(paths) > 1 and len(set(sources.values())) < len(sources):
        sources = _below_common_folder(list(sources))
    return sources, faults


def result_stems(places: Sequence[Path]) -> list[Path]:
    """Without the audio's suffix, unless that is what tells two apart. Distinct on any file system."""
    counts = Counter(_folded(place.parent / place.stem) for place in places)
    stems = []
    taken = set()
    for place in places:
        stem = place.parent / place.stem
        if counts[_folded(stem)] > 1:
            stem = place
        copy = 1
        while _folded(stem) in taken:
            copy += 1
            stem = place.with_name(f"{place.name}-{copy}")
        taken.add(_folded(stem))
        stems.append(stem)
    return stems


def file_name(text: str) -> str:
    """A user's text as part of a file's name: no path, not hidden, and short enough on any system."""
    plain = re.sub(r'[\0-\x1f\x7f<>:"/\\|?*]', "_", text)
    return plain.encode(errors="replace")[-_MAX_NAME_BYTES:].decode(errors="ignore").lstrip(". ")


def _below_common_folder(sources: list[Path]) -> dict[Path, Path]:
    parts = [_absolute(source).parts[1:] for source in sources]  # without the root, or the drive
    shared = len(os.path.commonprefix([each[:-1] for each in parts]))  # noqa: RUF071 (of parts, not letters)
    return {source: Path(*each[shared:]) for source, each in zip(sources, parts, strict=True)}


def _size(source: Path) -> int:
    try:
        return source.stat().st_size
    except OSError:
        return 0  # opening it will say why


def _absolute(path: Path) -> Path:
    """Links keep the names that the user sees."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _folded(path: Path) -> str:
    return unicodedata.normalize("NFC", str(path)).casefold()
