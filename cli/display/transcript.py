"""A transcription as text: a line for each phrase, after its times."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from phonoscope.frames import HeardPhone
from phonoscope.progress import printable
from phonoscope.transcription.phrases import phrases

from .lane_style import BOLD, FAINT, styled

SURE_CONFIDENCE = 0.5  # A phone below it is likelier wrong than right, and is shown faint.


def phrase_lines(
    phones: Iterable[HeardPhone], title: str | None, width: int | None, colour: bool
) -> Iterator[str]:
    """`width` is a terminal's. There, long phrases are wrapped and silence is remarked on."""
    if title:
        yield styled(printable(title), BOLD, colour) + "\n"
    phrase = None
    for phrase in phrases(phones):
        times = f"{phrase[0].start:7.2f} {phrase[-1].end:7.2f} "
        line, used = styled(times, FAINT, colour), len(times)
        for phone in phrase:
            cells = 1 + cell_len(phone.label)
            if width and used + cells > width:
                yield line + "\n"
                line, used = " " * len(times), len(times)
            line += " " + styled(phone.label, FAINT, colour and phone.confidence < SURE_CONFIDENCE)
            used += cells
        yield line + "\n"
    if width and phrase is None:
        yield styled("no speech was heard", FAINT, colour) + "\n"
