"""Saved weights, and what runs them: ONNX Runtime on a CPU, or PyTorch."""

import os

# ONNX Runtime reads this as it is imported. Without it, it sends telemetry and writes a device id.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
