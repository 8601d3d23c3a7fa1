"""The Thinc wrapper, saving, ONNX export and inference."""

import os

# From its import on, ONNX Runtime keeps a device id in the home folder and reports usage to its
# publisher, unless this is set.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
