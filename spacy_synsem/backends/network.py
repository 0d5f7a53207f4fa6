"""A PyTorch network inside a thinc model. It can be loaded and can predict where PyTorch is not installed."""

import os
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Protocol, TypeVar

import numpy as np
from thinc.api import Model, Optimizer, Shim, get_current_ops

from . import saved
from .saved import Saved

Value = TypeVar("Value")
_EXPORTED: dict[str, dict[str, Any]] = {}  # by architecture and sizes, since an export takes seconds
_IMPORTING_PROCESS = os.getpid()


class Runner(Protocol):
    """Runs a network's methods, from arrays to arrays."""

    def run(self, method: str, *arguments: np.ndarray) -> np.ndarray: ...

    def bind(self, method: str, inputs: np.ndarray, outputs: np.ndarray) -> Callable[[int], None]: ...


class Network(Shim):
    """Its weights are arrays, as loaded, until something needs the PyTorch module. From then on they are the module's.

    `module_name` is a class in `nn`, and is built from the settings and from sizes that the training data decides.
    """

    learn_rate_scale = 1.0
    table_rate_scale = 1.0  # a further factor for the n-gram tables
    trains_in_bf16 = True  # where the processor has it

    def __init__(self, module_name: str, **settings: Any) -> None:
        super().__init__(None)
        self.module_name, self.settings = module_name, settings
        self.host: dict[str, Any] = {}  # the architecture's settings for the code around the network
        self.config: dict[str, Any] = {}  # the block that made it
        self.is_compiled = True  # to ONNX; the encoder decides for its listeners
        self._saved: Saved | None = None
        self._stepper: Any = None
        # Chosen now, since the module may be built later, or in a thread that has other ops.
        self.device = _needs_torch("torch_runner").gpu_name() if get_current_ops().device_type == "gpu" else "cpu"
        self._by_structure: dict[Hashable, Any] = {}
        self._by_weights: dict[Hashable, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_by_structure": {}, "_by_weights": {}}

    @property
    def is_on_gpu(self) -> bool:
        return self.device != "cpu"

    @property
    def is_built(self) -> bool:
        return self._saved is not None

    @property
    def files(self) -> dict[str, bytes]:
        """Whatever else is saved with the weights."""
        return self._built().files

    @property
    def sizes(self) -> dict[str, Any]:
        return self._built().sizes

    def build(self, **sizes: Any) -> None:
        """With random weights."""
        self._replace(Saved(sizes, {}))
        self._module()

    def resize(self, weights: dict[str, np.ndarray], **sizes: Any) -> None:
        """Take these weights, which have other sizes."""
        same = self.sizes | sizes == self.sizes
        self._replace(Saved(self.sizes | sizes, weights, self._built().graphs if same else {}, self.files))

    def round_weights(self, names: Iterable[str]) -> None:
        """To half precision, which halves their size."""
        weights, own = self.weights(), self._built()
        rounded = {name: weights[name].astype(np.float16) for name in names if weights[name].dtype == np.float32}
        self._replace(replace(own, weights=own.weights | weights | rounded))

    def edit(self) -> Any:
        """The PyTorch module, for the caller to change."""
        self._stepper, self._by_structure, self._by_weights = None, {}, {}
        return self._module()

    def weights(self) -> dict[str, np.ndarray]:
        if self._model is None:
            return self._built().weights
        return self.derived("weights", lambda: self._read_weights())

    def derived(self, key: Hashable, make: Callable[[], Value], *, outlasts_training: bool = False) -> Value:
        """A value that is made from the weights once, and again when they have changed."""
        known = self._by_structure if outlasts_training else self._by_weights
        if key not in known:
            known[key] = make()
        return known[key]

    def runner(self) -> Runner:
        """ONNX Runtime where it can serve, or else PyTorch."""
        if self.is_compiled and not self.is_on_gpu and (self._built().graphs or find_spec("onnxscript")):
            return self.derived("onnx", self._onnx_runner)
        _limit_threads_after_fork()
        return self.derived("torch", lambda: _needs_torch("torch_runner").TorchRunner(self._predicting_module()))

    def __call__(self, inputs: tuple[Any, ...], is_train: bool) -> tuple[Any, Callable[..., None]]:
        """Call the method that `inputs` names first, on the rest. The callback takes the gradient of its tensor."""
        backend, module = _needs_torch("torch_runner"), self._module()
        if module.training != is_train:
            module.train(is_train)
        with backend.torch.set_grad_enabled(is_train), backend.mixed_precision(module, self.trains_in_bf16):
            output = getattr(module, inputs[0])(*backend.to_tensors(inputs[1:], module))
        output = output.float()
        return output, output.backward

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._model is not None and any(parameter.grad is not None for parameter in self._model.parameters()):
            if self._stepper is None:
                scales = self.learn_rate_scale, self.table_rate_scale
                self._stepper = _needs_torch("torch_runner").Stepper(self._model, *scales, optimizer)
            self._stepper.step(optimizer)
            self._by_weights = {}

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = _needs_torch("torch_runner").gpu_name(device_id) if device_type == "gpu" else "cpu"
        self._stepper, self._by_weights = None, {}  # the optimizer's state would stay behind
        if self._model is not None:
            self._on_device(self._model)

    def to_bytes(self) -> bytes:
        if not self.is_built:
            return saved.dump(None)
        graphs = self._graphs() if self.is_compiled else self._built().graphs
        return saved.dump(Saved(self.sizes, self.weights(), graphs, self._built().files))

    def from_bytes(self, data: bytes) -> "Network":
        if loaded := saved.load(data):
            self._replace(loaded)
        return self

    def _replace(self, new: Saved) -> None:
        self._saved, self._model, self._stepper, self._by_structure, self._by_weights = new, None, None, {}, {}

    def _built(self) -> Saved:
        if self._saved is None:
            raise ValueError("The pipeline has no weights yet. Call nlp.initialize(), or load a trained pipeline.")
        return self._saved

    def _module(self) -> Any:
        _limit_threads_after_fork()
        if self._model is None:
            self._model = self._on_device(self._create_module(self._built().weights))
        return self._model

    def _predicting_module(self) -> Any:
        return self._module()

    def _read_weights(self) -> dict[str, np.ndarray]:
        return _needs_torch("torch_runner").to_arrays(self._model.state_dict())

    def _create_module(self, weights: Mapping[str, np.ndarray]) -> Any:
        torch, (file, name) = _needs_torch("torch_runner").torch, self.module_name.split(".")
        module = getattr(import_module(f"..nn.{file}", __package__), name)(**self.settings, **self.sizes)
        if weights:
            module.load_state_dict({name: torch.tensor(weight) for name, weight in weights.items()})
        return module.eval()

    def _on_device(self, module: Any) -> Any:
        return module.to(self.device)

    def _graphs(self) -> dict[str, Any]:
        own, key = self._built(), repr((self.module_name, self.settings, sorted(self.sizes.items())))
        if not own.graphs:
            if key not in _EXPORTED:
                export = _needs_torch("export", "onnxscript")
                with export.torch.random.fork_rng([]):  # so that saving does not change the rest of a training run
                    _EXPORTED[key] = export.export(self._create_module({}))
            own.graphs = _EXPORTED[key]
        return own.graphs

    def _onnx_runner(self) -> Runner:
        from .onnx_runner import OnnxRunner

        return OnnxRunner(self._graphs(), self.weights())


def wrap(name: str, network: Network) -> Model:
    """A model whose input is a method's name and its arguments."""
    return Model(name, _forward, shims=[network])


def _forward(model: Model, inputs: tuple[Any, ...], is_train: bool) -> tuple[Any, Callable[..., None]]:
    return model.shims[0](inputs, is_train)


def _limit_threads_after_fork() -> None:
    """OpenMP's threads do not survive a fork, and a child that waits for them hangs, even in copying weights."""
    if os.getpid() != _IMPORTING_PROCESS and "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)


def _needs_torch(module: str, package: str = "torch") -> Any:
    if not (find_spec("torch") and find_spec(package)):
        raise ImportError(
            "Training, a GPU and pipelines saved in format 1 need the train extra: pip install 'spacy-synsem[train]'."
        )
    return import_module(f".{module}", __package__)
