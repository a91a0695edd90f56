"""A bundle that is being put together, which each later part can run."""

import shutil
from pathlib import Path
from typing import Any

import msgspec

from phonoscope.bundle import MANIFEST, Bundle
from phonoscope.manifest import FORMAT_VERSION, Manifest, write_manifest

from ..export.trained import Trained


class Draft:
    def __init__(self, folder: Path, kept: Bundle | None, **fields: Any) -> None:
        """Starts empty, or as a copy of `kept`."""
        self.folder = folder
        self._fields: dict[str, Any] = {"networks": {}, "scores": {}}
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        if kept is not None:
            for path in kept.folder.glob("*.onnx"):
                shutil.copyfile(kept.file(path.name), folder / path.name)
            self._fields = msgspec.structs.asdict(kept.manifest)
        self._fields |= {"format_version": FORMAT_VERSION, **fields}

    @property
    def manifest(self) -> Manifest:
        return Manifest(**self._fields)

    @property
    def bundle(self) -> Bundle:
        return Bundle(self.folder)

    def add(self, trained: Trained) -> None:
        for name in trained.networks:
            for stale in self.folder.glob(f"{name}.*onnx"):
                stale.unlink()
        for name, model in trained.files.items():
            (self.folder / name).write_bytes(model.SerializeToString())
        self.update(networks=self._fields["networks"] | trained.networks, **trained.manifest_fields)
        if trained.export_differences:
            self.add_scores(export=trained.export_differences)

    def add_scores(self, **scores: Any) -> None:
        self.update(scores=self._fields["scores"] | msgspec.to_builtins(scores))

    def update(self, **fields: Any) -> None:
        self._fields |= fields
        write_manifest(self.folder / MANIFEST, self.manifest)
