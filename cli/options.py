"""What the commands that read recordings have in common on the command line."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from phonoscope.models import SAMPLE

Paths = Annotated[
    list[Path] | None, Argument(readable=False, metavar="PATH", help="Recordings, or folders of them.")
]
Sample = Annotated[bool, Option("--sample", help="Use the built-in synthesised recording.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Also replace files that are your own, or edited.")]
Model = Annotated[str, Option(help="live, or a bundle's folder.")]
Channel = Annotated[int | None, Option(min=1, help="Use only this channel, counted from 1.")]
Jobs = Annotated[int | None, Option(min=1, help="Processes. By default one a core.")]
Inventory = Annotated[
    str | None, Option(metavar="PHONES|FILE", help='Write only these phones, such as "p t k a i u".')
]
Grids = Annotated[
    Path | None,
    Option(metavar="TEXTGRID", help="Use these phones, not those heard. A folder holds one per recording."),
]
Tier = Annotated[str | None, Option(metavar="NAME|N", help="The TextGrid's tier of phones.")]


def recordings(paths: list[Path] | None, sample: bool) -> list[Path]:
    if not (paths or sample):
        raise BadParameter("give a recording, a folder or --sample", param_hint="PATH")
    return [*(paths or []), *[SAMPLE] * sample]
