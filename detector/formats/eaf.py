"""ELAN's annotation format, version 3.0, linked to its recording."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from html import escape
from pathlib import Path

import numpy as np

from ..errors import LabelError
from ..files import atomic_write
from .tiers import Interval

_MEDIA_TYPES = {".wav": "audio/x-wav", ".wave": "audio/x-wav", ".mp4": "video/mp4", ".mov": "video/quicktime"}
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Written plainly, these would be read back as a space or a line feed.
_SPACES = {code: f"&#{code};" for code in b"\t\n\r"}


def write_eaf(
    path: str | os.PathLike[str], tiers: Mapping[str, Sequence[Interval]], recording: str | os.PathLike[str]
) -> None:
    """Each tier's intervals are in order of time."""
    with atomic_write(path) as file:
        file.writelines(eaf_lines(tiers, recording, Path(path).parent))


def eaf_lines(
    tiers: Mapping[str, Sequence[Interval]], recording: str | os.PathLike[str], folder: Path
) -> Iterator[str]:
    """The file that is to lie in `folder`, a few lines at a time. No tier depends on another."""
    times_ms = np.concatenate([np.zeros(0, int), *map(_times_ms, tiers.values())])
    order = times_ms.argsort(kind="stable")
    slots = (order.argsort() + 1).reshape(-1, 2)
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<ANNOTATION_DOCUMENT AUTHOR="" DATE="{datetime.now(UTC).isoformat(timespec="seconds")}" '
        'FORMAT="3.0" VERSION="3.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
        'xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">\n'
        '  <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">\n'
        f"    <MEDIA_DESCRIPTOR {_media_attributes(Path(recording), folder)}/>\n"
        f'    <PROPERTY NAME="lastUsedAnnotationId">{len(slots)}</PROPERTY>\n'
        "  </HEADER>\n  <TIME_ORDER>\n"
    )
    for slot, time_ms in enumerate(times_ms[order], 1):
        yield f'    <TIME_SLOT TIME_SLOT_ID="ts{slot}" TIME_VALUE="{time_ms}"/>\n'
    yield "  </TIME_ORDER>\n"
    numbered = enumerate(slots, 1)
    for name, intervals in tiers.items():
        yield f'  <TIER LINGUISTIC_TYPE_REF="default-lt" TIER_ID="{_escaped(name)}">\n'
        for interval, (number, (start, end)) in zip(intervals, numbered, strict=False):
            yield (
                f'    <ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{number}" '
                f'TIME_SLOT_REF1="ts{start}" TIME_SLOT_REF2="ts{end}">'
                f"<ANNOTATION_VALUE>{_escaped(interval.label)}</ANNOTATION_VALUE>"
                "</ALIGNABLE_ANNOTATION></ANNOTATION>\n"
            )
        yield "  </TIER>\n"
    yield (
        '  <LINGUISTIC_TYPE GRAPHIC_REFERENCES="false" LINGUISTIC_TYPE_ID="default-lt" '
        'TIME_ALIGNABLE="true"/>\n</ANNOTATION_DOCUMENT>\n'
    )


def _times_ms(intervals: Sequence[Interval]) -> np.ndarray:
    """Each interval's start and end in turn. Halves go up, so that equal lengths stay equal."""
    times_s = np.fromiter((time for each in intervals for time in (each.start, each.end)), float)
    times_ms = np.floor(1000 * times_s + 0.500001).astype(int)
    faults = np.flatnonzero(np.diff(times_ms, prepend=0) < np.arange(len(times_ms)) % 2)
    if len(faults):
        interval = intervals[faults[0] // 2]
        raise LabelError(
            f"the interval {interval.label!r} at {interval.start:g} s overlaps another, or has no length"
        )
    return times_ms


def _media_attributes(recording: Path, folder: Path) -> str:
    """ELAN's addresses are plain paths: it doesn't undo percent escapes."""
    path = recording.parent.resolve() / recording.name
    attributes = {
        "MEDIA_URL": ("file:" if path.drive.startswith("\\\\") else "file:///" if path.drive else "file://")
        + path.as_posix(),
        "MIME_TYPE": _MEDIA_TYPES.get(path.suffix.lower(), "audio/*"),
    }
    with suppress(ValueError):  # There is no way from one drive to another.
        way = Path(os.path.relpath(path, folder.resolve())).as_posix()
        attributes["RELATIVE_MEDIA_URL"] = way if way.startswith("../") else f"./{way}"
    return " ".join(f'{name}="{_escaped(value)}"' for name, value in attributes.items())


def _escaped(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", text)).translate(_SPACES)
