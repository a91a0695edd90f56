"""A folder with a manifest and ONNX files, loaded once and shared by every stream."""

import os
from functools import cached_property, lru_cache
from pathlib import Path

import onnxruntime

from phonoscope import models

from .columns import FORECASTS, FORMANT_RETROFLEX, MEASURES
from .errors import BundleError
from .manifest import FORECAST_HEAD, PHONE_HEAD, read_manifest

MANIFEST = "manifest.json"
FLOAT_SUFFIX = ".onnx"
INT8_SUFFIX = ".int8.onnx"  # Such a file is run in place of the other, where there is one.
FORMANT_CLASSIFIER = "formants.onnx"
SCORER = "scorer.onnx"

onnxruntime.disable_telemetry_events()  # Windows has a channel of its own, which `offline` doesn't close.

Model = str | os.PathLike[str]


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = manifest = read_manifest(self.file(MANIFEST))
        self.columns: tuple[str, ...] = (
            "time",
            *manifest.features,
            *MEASURES,
            *(FORECASTS if manifest.has(FORECAST_HEAD) else ()),
            *([FORMANT_RETROFLEX] if manifest.formant_classifier else []),
        )
        self._sessions: dict[str, onnxruntime.InferenceSession] = {}
        if len(set(self.columns)) < len(self.columns) or "vowel" not in self.columns:
            raise BundleError(f"{folder}: the manifest's features must be distinct, and include `vowel`")

    def session(self, network: str) -> onnxruntime.InferenceSession:
        if network not in self._sessions:
            suffix = INT8_SUFFIX if (self.folder / (network + INT8_SUFFIX)).exists() else FLOAT_SUFFIX
            self._sessions[network] = open_session(self.file(network + suffix))
        return self._sessions[network]

    @cached_property
    def formant_classifier(self) -> onnxruntime.InferenceSession:
        return open_session(self.file(FORMANT_CLASSIFIER))

    @cached_property
    def scorer(self) -> onnxruntime.InferenceSession:
        return open_session(self.file(SCORER))

    def file(self, name: str) -> Path:
        path = self.folder / name
        if not path.is_file():
            raise BundleError(f"{self.folder}: the bundle has no {name}")
        # Installers may link a shipped bundle's files to their cache.
        if path.resolve().parent != self.folder and self.folder.parent != models.FOLDER:
            raise BundleError(f"{path}: is a link out of its bundle")
        return path


def load_bundle(model: Model = "live") -> Bundle:
    """A shipped bundle by its name, or any bundle by its folder."""
    folder = models.FOLDER / model if model in models.SHIPPED else Path(model).expanduser().resolve()
    try:
        written = (folder / MANIFEST).stat().st_mtime_ns
    except (FileNotFoundError, NotADirectoryError):
        names = ", ".join(models.SHIPPED)
        raise BundleError(f"{model}: is no shipped model ({names}) and no folder with a {MANIFEST}") from None
    return _cached_bundle(folder, written)


def aligning_model(model: Model) -> Model:
    """The model itself, or `live` in place of one that has no phone head."""
    return model if load_bundle(model).manifest.has(PHONE_HEAD) else "live"


@lru_cache(maxsize=8)
def _cached_bundle(folder: Path, written: int) -> Bundle:
    return Bundle(folder)


def open_session(source: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Work is shared out by stream or by file; one stream's steps are too small to split.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # A plan kept for each length of chunk would grow without bound.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"], enable_fallback=False)
    except Exception as error:  # ONNX Runtime's errors have no narrower base.
        name = source if isinstance(source, Path) else "the exported network"
        raise BundleError(f"{name}: can't be loaded: {str(error).splitlines()[0]}") from None
