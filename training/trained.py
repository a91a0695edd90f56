"""What the trainer of either kind of network hands over to be written as a bundle."""

from dataclasses import dataclass, field
from typing import Any

import onnx


@dataclass(frozen=True)
class Trained:
    networks: dict[str, onnx.ModelProto]  # By file name.
    manifest_fields: dict[str, Any]
    export_differences: dict[str, float] = field(default_factory=dict)
