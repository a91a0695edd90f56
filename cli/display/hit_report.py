"""The hits of a search: as CSV, or as a concordance for the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from phonoscope.formats.export import csv_line
from phonoscope.transcription.search import Hit

from .lane_style import BOLD, FAINT, styled
from .transcript import SURE_CONFIDENCE
from .wording import aligned


class HitRow(NamedTuple):
    start: float
    end: float
    score: float
    before: str
    label: str
    after: str
    speaker: str
    word: str
    channel: int | None

    @classmethod
    def of(cls, hit: Hit, channel: int | None) -> "HitRow":
        """Phones from a TextGrid bring their speaker and their words."""
        labels = (" ".join(each) for each in (hit.before, [phone.label for phone in hit.phones], hit.after))
        before, label, after = labels
        words = " ".join(filter(None, dict.fromkeys(getattr(phone, "word", "") for phone in hit.phones)))
        speaker = getattr(hit.phones[0], "speaker", "")
        return cls(hit.start, hit.end, hit.score, before, label, after, speaker, words, channel)


def csv_lines(hits: Iterable[tuple[Path, HitRow, Path | None]], has_clips: bool) -> Iterator[str]:
    """Each hit comes with its recording and its clip."""
    yield csv_line(["file", *HitRow._fields[:-1], *["clip"] * has_clips])
    for source, row, clip in hits:
        numbers = f"{max(0, row.start):.4f}", f"{row.end:.4f}", f"{row.score:.5f}"
        texts = row.before, row.label, row.after, row.speaker, row.word
        yield csv_line([str(source), *numbers, *texts, *[str(clip)] * has_clips])


def table_lines(hits: Sequence[tuple[Path, HitRow]], with_files: bool, colour: bool) -> Iterator[str]:
    """Words and speakers have a column only if there are any."""
    if not hits:
        return
    extras = {
        "word": [row.word for _, row in hits],
        "speaker": [row.speaker for _, row in hits],
        "file": [str(source) for source, _ in hits if with_files],
    }
    extras = {name: cells for name, cells in extras.items() if any(cells)}
    rows = [
        [f"{row.score:.2f}", f"{row.start:.2f}", f"{row.end:.2f}", row.before, row.label, row.after, *extra]
        for (_, row), *extra in zip(hits, *extras.values(), strict=True)
    ]
    header = ["score", "start", "end", "before", "hit", "after", *extras]
    lines = aligned([header, *rows], ">>>><<" + "<" * len(extras))
    yield styled("  ".join(next(lines)).rstrip(), FAINT, colour) + "\n"
    for (_, row), cells in zip(hits, lines, strict=True):
        is_likely, place = row.score >= SURE_CONFIDENCE, header.index("hit")
        cells[place] = styled(cells[place], BOLD, colour and is_likely)
        yield styled("  ".join(cells).rstrip(), FAINT, colour and not is_likely) + "\n"
