"""Running a network's exported graphs on ONNX Runtime."""

import platform
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnxruntime
from llvmlite.binding import get_host_cpu_features

_DECISIVE_FEATURES = ("avx2", "avx512f", "avx512bf16")


class OnnxRunner:
    """A graph's inputs are the method's arguments, named by their numbers, and the embedding tables.

    Its other weights are named as external data, and are filled in when its session starts. So ONNX Runtime folds
    whatever the graph computes from them, such as their integers, into constants.
    """

    def __init__(self, graphs: Mapping[str, tuple[bytes, list[str]]], weights: Mapping[str, np.ndarray]) -> None:
        self._graphs, self._weights = graphs, weights
        self._sessions: dict[str, tuple[Any, dict[str, int], dict[str, np.ndarray]]] = {}

    def run(self, method: str, *arguments: np.ndarray) -> np.ndarray:
        session, numbers, tables = self._session(method)
        return session.run(None, {name: arguments[number] for name, number in numbers.items()} | tables)[0]

    def bind(self, method: str, inputs: np.ndarray, outputs: np.ndarray) -> Callable[[int], None]:
        """A function that runs the method on so many first rows of these matrices, with no copy."""
        session, bound = self._session(method)[0], 0
        binding = session.io_binding()

        def run(count: int) -> None:
            nonlocal bound
            if count != bound:
                bound = count
                binding.bind_input("input0", "cpu", 0, np.float32, (count, inputs.shape[1]), inputs.ctypes.data)
                binding.bind_output("output", "cpu", 0, np.float32, (count, outputs.shape[1]), outputs.ctypes.data)
            session.run_with_iobinding(binding)

        return run

    def _session(self, method: str) -> tuple[Any, dict[str, int], dict[str, np.ndarray]]:
        if method not in self._sessions:
            onnxruntime.disable_telemetry_events()  # in case it was imported before us
            options = onnxruntime.SessionOptions()
            # With no threads of its own, a session survives a fork and stays within the cores that the host allows.
            options.intra_op_num_threads = options.inter_op_num_threads = 1
            # An arena would never shrink, and a memory plan is kept for each shape: only the step has few of those.
            options.enable_cpu_mem_arena, options.enable_mem_pattern = False, method == "step"
            options.log_severity_level = 3
            graph, names = self._graphs[method]
            arrays = [np.ascontiguousarray(self._weights[name], np.float32) for name in names]
            values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays]
            options.add_external_initializers(names, values)
            session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
            session.kept_alive = arrays, values
            inputs = [own.name for own in session.get_inputs()]
            numbers = {name: int(name.removeprefix("input")) for name in inputs if name not in self._weights}
            tables = {name: self._weights[name] for name in inputs if name in self._weights}
            self._sessions[method] = session, numbers, tables
        return self._sessions[method]


def processor_fingerprint() -> tuple[str, ...]:
    """What decides which kernels run, and so how their results are rounded."""
    features = get_host_cpu_features()
    return onnxruntime.__version__, platform.machine(), *(own for own in _DECISIVE_FEATURES if features.get(own))
