"""`manifest.json`: what a bundle holds, what it was trained on and how well it did."""

from codecs import BOM_UTF8
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from phonoscope.errors import BundleError
from phonoscope.timing import FRAME_SAMPLES, HOP_SAMPLES, SAMPLE_RATE

FORMAT_VERSION = 1
MAX_MANIFEST_BYTES = 16 << 20
COLUMN_NAME = r"\A[A-Za-z][A-Za-z0-9_-]{0,63}\Z"


class FrontEnd(msgspec.Struct, frozen=True):
    name: Literal["bands-64", "mfcc-39"]
    sample_rate: int = SAMPLE_RATE
    frame_samples: int = FRAME_SAMPLES
    hop_samples: int = HOP_SAMPLES


class HeldOut(msgspec.Struct, frozen=True):
    """What was kept from training and calibration, within the languages trained on."""

    speakers: tuple[str, ...] = ()
    # Digests, for languages whose speakers are too few or too large to hold one out.
    sentences: tuple[str, ...] = ()


class TrainingData(msgspec.Struct, frozen=True):
    languages: tuple[str, ...]
    sources: tuple[str, ...]
    speakers: int
    minutes: float
    held_out: HeldOut
    config: dict[str, Any]


class Manifest(msgspec.Struct, frozen=True):
    format_version: int
    kind: Literal["live", "paper"]
    front_end: FrontEnd
    # The network's first outputs. A `live` one goes on with the forecast, the boundary and the phones.
    features: tuple[Annotated[str, msgspec.Meta(pattern=COLUMN_NAME)], ...]
    delay_frames: Annotated[int, msgspec.Meta(ge=4, le=100)]
    lookahead_ms: float
    training: TrainingData
    phones: tuple[str, ...] = ()
    phone_shares: tuple[float, ...] = ()  # Of training frames; the first of both is silence.
    forecast_threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1.0
    formant_classifier: dict[str, str | float] | None = None
    scores: dict[str, Any] = {}


class _Version(msgspec.Struct):
    format_version: int


def read_manifest(path: Path) -> Manifest:
    if path.stat().st_size > MAX_MANIFEST_BYTES:
        raise BundleError(f"{path}: is larger than the limit of {MAX_MANIFEST_BYTES >> 20} MB")
    text = path.read_bytes().removeprefix(BOM_UTF8)
    try:
        version = msgspec.json.decode(text, type=_Version).format_version
        if version > FORMAT_VERSION:
            raise BundleError(
                f"{path.parent}: the bundle has format version {version}, newer than the {FORMAT_VERSION} "
                "that this Phonoscope reads; upgrade Phonoscope"
            )
        manifest = msgspec.json.decode(text, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BundleError(f"{path}: is not a bundle's manifest: {error}") from None
    if manifest.front_end != FrontEnd("bands-64" if manifest.kind == "live" else "mfcc-39"):
        raise BundleError(f"{path}: asks for front-end settings that Phonoscope doesn't have")
    return manifest
