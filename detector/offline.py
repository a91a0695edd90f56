"""Settings that keep dependencies from reporting to their makers. Imported before any of them."""

import os

# Child processes inherit it. Without it ONNX Runtime keeps a device id, and queues events to send.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
