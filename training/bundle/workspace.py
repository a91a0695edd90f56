"""Where a training run keeps its checkpoints, and how its bundle takes the place of an earlier one."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from phonoscope.bundle import MANIFEST, Bundle
from phonoscope.errors import OutputError

from ..cache import digest
from ..corpora.corpus import Recording
from ..data.goals import Goals
from .config import TrainingConfig
from .model_card import MODEL_CARD

_BUNDLE_FILE = re.compile(
    rf"{MANIFEST}|{MODEL_CARD}|(network|phones|forecast|formants|scorer)(\.int8)?\.onnx"
)


def check_destination(out: Path) -> None:
    """Before training, not after: only an earlier bundle or an empty folder may be replaced."""
    if not out.exists():
        return
    names = {path.name for path in out.iterdir()} - {".DS_Store"} if out.is_dir() else {out.name}
    if not out.is_dir() or (names and not (MANIFEST in names and all(map(_BUNDLE_FILE.fullmatch, names)))):
        raise OutputError(f"{out}: holds something other than a bundle; choose another --out")


@contextmanager
def workspace(
    out: Path,
    recordings: Sequence[Recording],
    files: Sequence[Path],
    config: TrainingConfig,
    base: Bundle | None,
) -> Iterator[Path]:
    """A folder beside `out`, named for the data and settings, that stays until a run succeeds."""
    speech = [(each.speaker, each.audio, each.grid) for each in recordings]
    networks = sorted(base.folder.glob("*.onnx")) if base else []
    # Each network names its checkpoint for its own settings, so that a change to one loses no other's.
    shared = [getattr(config, name) for name in ("kind", "hold_out", *Goals.__struct_fields__)]
    folder = out.with_name(f"{out.name}.checkpoints") / digest(speech, files, networks, shared)[:16]
    folder.mkdir(parents=True, exist_ok=True)
    yield folder
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # Runs with other settings may still be there.
        folder.parent.rmdir()


def install(draft: Path, out: Path) -> None:
    """By renaming, so that a bundle is never a mix of two."""
    check_destination(out)
    replaced = draft.with_name("replaced")
    if out.exists():
        shutil.rmtree(replaced, ignore_errors=True)
        out.rename(replaced)
    draft.rename(out)
