"""Finding the build of the core that suits the processor, and handing it tensors."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn


@cache
def load_core() -> ModuleType | None:
    """None if the library was installed without a C++ compiler."""
    capabilities = torch.cpu.get_capabilities()
    builds = ["_avx2", "_portable"] if capabilities.get("avx2") and capabilities.get("fma3") else ["_portable"]
    return next((import_module(f".{name}", __package__) for name in builds if find_spec(f".{name}", __package__)), None)


def floats(tensor: Tensor) -> list[float]:
    return tensor.flatten().tolist()


def weights(*layers: nn.Linear) -> tuple[np.ndarray, np.ndarray]:
    """The weight and bias of one layer that gives the outputs of all of these, side by side."""
    matrices: list[Tensor] = [layer.weight for layer in layers]
    biases: list[Tensor] = [torch.zeros(len(layer.weight)) if layer.bias is None else layer.bias for layer in layers]
    return torch.cat(matrices).numpy(), torch.cat(biases).numpy()


def linear(core: ModuleType, *layers: nn.Linear) -> Any:
    return core.Linear(*weights(*layers))


def lstm_gates(core: ModuleType, lstm: nn.Module, input_scale: float = 1.0) -> Any:
    """For inputs that come divided by `input_scale`."""
    from_input, from_hidden, input_bias, hidden_bias = lstm.parameters()
    weight = torch.cat([from_input * input_scale, from_hidden], 1)
    return core.Linear(weight.numpy(), (input_bias + hidden_bias).numpy())
