"""Preparing a Hugging Face encoder to train: LoRA adapters, frozen layers, and what makes that quick on a CPU."""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn


class ByteDropout(nn.Module):
    """Draws a byte for each value, which is several times quicker than PyTorch's own dropout on a CPU."""

    p = 0.0  # attention reads this rather than calling the layer, and so drops nothing

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped = round(256 * rate)

    def forward(self, vectors: Tensor) -> Tensor:
        if not self.training:
            return vectors
        bits = torch.empty(vectors.numel() // 8 + 1, dtype=torch.int64, device=vectors.device).random_(-(2**63), None)
        kept = bits.view(torch.uint8)[: vectors.numel()].view(vectors.shape) >= self.dropped
        return vectors * kept.to(vectors.dtype).mul_(256 / (256 - self.dropped))


def freeze(transformer: Any, layers: int) -> None:
    """The embeddings and so many lower layers."""
    for module in (transformer.embeddings, *_layers(transformer)[:layers]) if layers else ():
        module.requires_grad_(False)


def add_adapters(transformer: Any, *, rank: int, frozen_layers: int) -> None:
    """On every linear layer above the frozen ones. Only the adapters learn."""
    from peft import LoraConfig, inject_adapter_in_model

    learning = {module for layer in _layers(transformer)[frozen_layers:] for module in layer.modules()}
    names = [name for name, module in transformer.named_modules() if type(module) is nn.Linear and module in learning]
    if not names:
        raise ValueError(f"frozen_layers is {frozen_layers}, which leaves this transformer no layer for adapters.")
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=names), transformer)
    for name in names:
        layer = transformer.get_submodule(name)
        layer.forward = partial(_fused, layer)
    for module in list(transformer.modules()):
        if isinstance(dropout := getattr(module, "dropout", None), nn.Dropout) and dropout.p:
            module.dropout = ByteDropout(dropout.p)


def merge_adapters(transformer: Any, adapters: dict[str, Tensor]) -> None:
    """Add W += B A into an encoder that has no adapters. Unlike peft's own merge, this spares importing it."""
    for name, down in adapters.items():
        if ".lora_A." in name:
            weight = transformer.get_submodule(name.partition(".lora_A.")[0]).weight
            weight.data = weight.data.addmm(adapters[name.replace(".lora_A.", ".lora_B.")].float(), down.float())


def hold_in_bf16(transformer: Any) -> None:
    """Linear layers that do not learn need not be cast at every step."""
    for module in transformer.modules():
        if isinstance(module, nn.Linear) and not module.weight.requires_grad:
            module.bfloat16()


def _layers(transformer: Any) -> nn.ModuleList:
    return next(module for module in transformer.modules() if isinstance(module, nn.ModuleList))


def _fused(layer: Any, vectors: Tensor) -> Tensor:
    """peft's forward for alpha = rank, with one cast and one pass over the output."""
    rows = vectors.flatten(0, -2).to(layer.base_layer.weight.dtype)
    down, up = (own["default"].weight.to(rows.dtype) for own in (layer.lora_A, layer.lora_B))
    return layer.base_layer(rows).addmm_(rows @ down.T, up.T).unflatten(0, vectors.shape[:-1])
