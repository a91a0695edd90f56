"""Settings that keep dependencies from reporting to their makers. Imported before any of them."""

import os
import sys

# Child processes inherit these. Without the first, ONNX Runtime keeps a device id and queues events to send.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Where a program has imported it first, that setting comes too late, but our sessions can still go untold.
if "onnxruntime" in sys.modules:
    sys.modules["onnxruntime"].disable_telemetry_events()
