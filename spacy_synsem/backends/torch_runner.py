"""Running and training a network on PyTorch, on any device."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from thinc.api import Optimizer
from torch import Tensor, nn

from ..nn.layers import has_bf16
from ..nn.tables import NgramTable


class TorchRunner:
    """Arrays in and arrays out, as with ONNX Runtime."""

    def __init__(self, module: nn.Module) -> None:
        self._module = module

    def run(self, method: str, *arguments: np.ndarray) -> np.ndarray:
        if self._module.training:
            self._module.eval()
        with torch.no_grad():
            return getattr(self._module, method)(*to_tensors(arguments, self._module)).cpu().numpy()

    def bind(self, method: str, inputs: np.ndarray, outputs: np.ndarray) -> Callable[[int], None]:
        return lambda count: np.copyto(outputs[:count], self.run(method, inputs[:count]))


class Stepper:
    """PyTorch's optimizers, at the settings of thinc's.

    Thinc's own has one learning rate for all layers, cannot take sparse gradients, and is slow on large networks.
    Weight decay leaves out the tables, whose rows step only when used. With `L2_is_weight_decay = false`, L2 is a term
    of the loss instead, and covers every parameter.
    """

    def __init__(
        self, module: nn.Module, learn_rate_scale: float, table_rate_scale: float, settings: Optimizer
    ) -> None:
        is_decay = settings.L2_is_weight_decay
        tables = [own.weight for own in module.modules() if isinstance(own, NgramTable) and own.is_sparse and is_decay]
        self._dense = [p for p in module.parameters() if p.requires_grad and not any(p is table for table in tables)]
        self._scales: dict[torch.optim.Optimizer, float] = {}
        if tables:
            self._scales[torch.optim.SparseAdam(tables)] = learn_rate_scale * table_rate_scale
        if self._dense:
            self._scales[torch.optim.Adam(self._dense, fused=True, decoupled_weight_decay=is_decay)] = learn_rate_scale

    def step(self, settings: Optimizer) -> None:
        for parameter in self._dense:
            if parameter.grad is not None and parameter.grad.is_sparse:
                parameter.grad = parameter.grad.to_dense()
        if settings.grad_clip:
            nn.utils.clip_grad_norm_(self._dense, settings.grad_clip)
        for optimizer, scale in self._scales.items():
            optimizer.param_groups[0].update(
                lr=settings.learn_rate * scale,
                betas=(settings.b1, settings.b2),
                eps=settings.eps,
                weight_decay=settings.L2,
            )
            optimizer.step()
            optimizer.zero_grad()


def mixed_precision(module: nn.Module, is_wanted: bool) -> torch.autocast:
    """On a CPU only. Under autocast cuDNN may run an LSTM in fp16, whose gradients would need scaling."""
    device = next(module.parameters()).device
    return torch.autocast(device.type, torch.bfloat16, enabled=is_wanted and device.type == "cpu" and has_bf16(device))


def gpu_name(number: int | None = None) -> str:
    """PyTorch's name for that GPU, or for the one that thinc has chosen."""
    if torch.backends.mps.is_available():
        return "mps"
    if not torch.cuda.is_available():
        raise ValueError("PyTorch finds no GPU. Install a build of it for this machine's CUDA: see pytorch.org.")
    return f"cuda:{torch.cuda.current_device() if number is None else number}"


def to_tensors(arguments: Sequence[Any], module: nn.Module) -> list[Any]:
    """Arrays, and lists of them, on the module's device. Anything else is passed as it is."""
    device = next(module.parameters()).device

    def move(own: Any) -> Any:
        if isinstance(own, np.ndarray):
            return torch.from_numpy(own).to(device, non_blocking=device.type == "cuda")
        return list(map(move, own)) if isinstance(own, list) else own

    return list(map(move, arguments))


def to_arrays(weights: dict[str, Tensor]) -> dict[str, np.ndarray]:
    return {name: weight.detach().cpu().numpy().copy() for name, weight in weights.items()}
