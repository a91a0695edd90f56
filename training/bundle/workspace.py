"""Where a training run keeps its checkpoints, and how its bundle takes the place of an earlier one."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from phonoscope.bundle import FLOAT_SUFFIX, FORMANT_CLASSIFIER, INT8_SUFFIX, MANIFEST, Bundle
from phonoscope.errors import OutputError

from ..corpora.corpus import Recording
from ..export.trained import NETWORK
from .config import TrainingConfig
from .model_card import MODEL_CARD

CHECKPOINT_VERSION = 1
_BUNDLE_FILES = {MANIFEST, NETWORK + FLOAT_SUFFIX, NETWORK + INT8_SUFFIX, FORMANT_CLASSIFIER, MODEL_CARD}


def check_destination(out: Path) -> None:
    """Before training, not after: only an earlier bundle or an empty folder may be replaced."""
    if not out.exists():
        return
    names = {path.name for path in out.iterdir()} - {".DS_Store"} if out.is_dir() else {out.name}
    if not out.is_dir() or (names and not (MANIFEST in names and names <= _BUNDLE_FILES)):
        raise OutputError(f"{out}: holds something other than a bundle; choose another --out")


@contextmanager
def workspace(
    out: Path,
    recordings: Sequence[Recording],
    noises: Sequence[Path],
    config: TrainingConfig,
    base: Bundle | None,
) -> Iterator[Path]:
    """A folder beside `out`, named for the data and settings, that stays until a run succeeds."""
    digest = hashlib.sha256(msgspec.json.encode([CHECKPOINT_VERSION, config]))
    for recording in recordings:
        digest.update(recording.speaker.encode(errors="replace"))
    files = [path for each in recordings for path in (each.audio, each.grid)]
    for path in [*files, *noises, *([base.file(NETWORK + FLOAT_SUFFIX)] if base else [])]:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    folder = out.with_name(f"{out.name}.checkpoints") / digest.hexdigest()[:16]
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
