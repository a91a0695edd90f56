"""What the trainer of either kind of network hands over to be written as a bundle."""

from dataclasses import dataclass, field
from typing import Any

import onnx

from phonoscope.manifest import NetworkSpec

NETWORK = "network"  # The name of the one that gives the features.


@dataclass(frozen=True)
class Trained:
    networks: dict[str, NetworkSpec]
    files: dict[str, onnx.ModelProto]  # By name.
    manifest_fields: dict[str, Any]
    export_differences: dict[str, float] = field(default_factory=dict)
