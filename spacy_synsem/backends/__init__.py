"""Saved weights, and what runs them: ONNX Runtime on a CPU, or PyTorch."""

import os

# ONNX Runtime reads this as it is imported. Without it, it sends telemetry and writes a device id.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# PyTorch keeps a kernel for each layer and shape. Training meets more than the 1,024 that it keeps by default.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")
