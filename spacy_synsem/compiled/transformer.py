"""A transformer whose linear layers run on the compiled core, for processors without bf16."""

import copy
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..nn.transformer import PieceEncoder
from .loading import weights

_ROWS_A_THREAD = 16  # fewer do not repay starting one


class CompiledLinear(nn.Module):
    def __init__(self, core: ModuleType, layer: nn.Linear) -> None:
        super().__init__()
        self._linear, self._width = core.WideLinear(*weights(layer)), layer.out_features

    def forward(self, vectors: Tensor) -> Tensor:
        rows = vectors.flatten(0, -2).contiguous().numpy()
        result = np.empty((len(rows), self._width), dtype=np.float32)
        parts = max(1, min(torch.get_num_threads(), len(rows) // _ROWS_A_THREAD))
        own, *others = zip(np.array_split(rows, parts), np.array_split(result, parts), strict=True)
        with ThreadPoolExecutor(parts) as threads:
            running = [threads.submit(self._linear, *part) for part in others]
            self._linear(*own)
            for future in running:
                future.result()
        return torch.from_numpy(result).unflatten(0, vectors.shape[:-1])


def compile_transformer(core: ModuleType, network: PieceEncoder) -> PieceEncoder:
    """A twin of the network that shares everything with it but the linear layers."""
    shared: dict[int, Any] = {id(part): part for part in (*network.parameters(), network.tokenizer)}
    layers = {id(layer): CompiledLinear(core, layer) for layer in network.modules() if type(layer) is nn.Linear}
    return copy.deepcopy(network, shared | layers).eval()
