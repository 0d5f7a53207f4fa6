"""PyTorch networks as thinc models."""

from collections.abc import Callable
from typing import Any

import safetensors.torch
import srsly
import torch
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device
from torch import Tensor, nn

from ..nn.ngrams import NgramTable

FORMAT_VERSION = 1


class NetworkShim(PyTorchShim):
    """Builds its network once the sizes are known: from the training data, or from saved bytes.

    It steps with PyTorch's optimizers, at the settings of thinc's. Thinc's own has one learning
    rate for all layers, cannot take sparse gradients, and is slow on large networks.
    """

    def __init__(self, build: Callable[..., nn.Module], learn_rate_scale: float = 1.0) -> None:
        super().__init__(None)
        self._build, self._learn_rate_scale = build, learn_rate_scale
        self._steppers: list[torch.optim.Optimizer] = []
        self.compiled: Any = None  # made from the weights, and dropped when they change

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"compiled": None}

    @property
    def is_built(self) -> bool:
        return self._model is not None

    @property
    def network(self) -> Any:
        if self._model is None:
            raise ValueError("The pipeline has no weights yet. Call nlp.initialize(), or load a trained pipeline.")
        return self._model

    def build(self, **sizes: Any) -> None:
        self.cfg = sizes
        self._model = self._build(**sizes).to(get_torch_default_device()).eval()
        self.forget_derived()

    def forget_derived(self) -> None:
        """For when parameters have been replaced."""
        self._steppers, self.compiled = [], None

    def resize(self, weights: dict[str, Tensor], **sizes: Any) -> None:
        self.build(**{**self.cfg, **sizes})
        self.network.load_state_dict(weights)

    def to_device(self, device_type: str, device_id: int) -> None:
        if self.is_built:
            super().to_device(device_type, device_id)

    def finish_update(self, optimizer: Optimizer) -> None:
        learning = [parameter for parameter in self.network.parameters() if parameter.grad is not None]
        if not learning:
            return
        self.compiled = None
        if optimizer.grad_clip:
            nn.utils.clip_grad_norm_([p for p in learning if not p.grad.is_sparse], optimizer.grad_clip, foreach=True)
        self._steppers = self._steppers or self._create_steppers()
        for stepper in self._steppers:
            stepper.param_groups[0].update(
                lr=optimizer.learn_rate * self._learn_rate_scale,
                betas=(optimizer.b1, optimizer.b2),
                eps=optimizer.eps,
                weight_decay=optimizer.L2,
            )
            stepper.step()
            stepper.zero_grad()

    def _create_steppers(self) -> list[torch.optim.Optimizer]:
        tables = [module.weight for module in self.network.modules() if isinstance(module, NgramTable)]
        dense = [p for p in self.network.parameters() if p.requires_grad and not any(p is table for table in tables)]
        return [torch.optim.AdamW(dense, fused=True), *([torch.optim.SparseAdam(tables)] if tables else [])]

    def to_bytes(self) -> bytes:
        weights = self._dump_weights() if self.is_built else None
        return srsly.msgpack_dumps({"format": FORMAT_VERSION, "sizes": self.cfg, "weights": weights})

    def from_bytes(self, bytes_data: bytes) -> "NetworkShim":
        saved = srsly.msgpack_loads(bytes_data)
        if saved["format"] > FORMAT_VERSION:
            raise ValueError(f"These weights have format {saved['format']}. Upgrade spacy-synsem to read them.")
        if saved["weights"] is not None:
            self._load_weights(saved["weights"], saved["sizes"])
        return self

    def _dump_weights(self) -> bytes:
        return safetensors.torch.save({name: value.cpu().clone() for name, value in self.network.state_dict().items()})

    def _load_weights(self, weights: bytes, sizes: dict[str, Any]) -> None:
        self.build(**sizes)
        self.network.load_state_dict(safetensors.torch.load(weights))


def wrap(name: str, shim: NetworkShim, *, train: Callable[..., Tensor], predict: Callable[..., Any]) -> Model:
    """A model whose input is a tuple of arguments for `train(network, ...)` or `predict(network, ...)`."""
    return Model(name, _forward, shims=[shim], attrs={"calls": _Calls(train, predict)})


def shim_of(model: Model) -> NetworkShim:
    shim = model.shims[0]
    assert isinstance(shim, NetworkShim)
    return shim


class _Calls:
    """Not a tuple or a dict, so that thinc leaves it out when it saves a model's attributes."""

    def __init__(self, train: Callable[..., Tensor], predict: Callable[..., Any]) -> None:
        self.train, self.predict = train, predict


def _forward(model: Model, arguments: tuple[Any, ...], is_train: bool) -> tuple[Any, Callable[..., None]]:
    network, calls = shim_of(model).network, model.attrs["calls"]
    if network.training != is_train:
        network.train(is_train)
    with torch.set_grad_enabled(is_train):
        output = (calls.train if is_train else calls.predict)(network, *arguments)
    return output, lambda gradient: output.backward(gradient)
