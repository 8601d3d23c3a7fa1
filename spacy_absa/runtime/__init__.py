"""The Thinc wrapper, saving, ONNX export and inference."""
