"""A transformer encoder, which always runs on PyTorch."""

import json
from collections.abc import Mapping
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from . import saved
from .network import Network
from .saved import Saved

_PREFIX, _ADAPTER = "transformer.", ".lora_"


class TransformerNetwork(Network):
    """It saves its configuration, tokenizer and weights, so loading needs no network.

    With adapters, the weights under them can be left out. Loading then fetches those by name, and checks them.
    """

    trains_in_bf16 = False  # its module decides

    def __init__(self, name: str, *, lora_rank: int, frozen_layers: int, **settings: Any) -> None:
        super().__init__("transformer.PieceEncoder", **settings)
        self.name, self.lora_rank, self.frozen_layers = name, lora_rank, frozen_layers
        self.is_compiled, self.saves_base = False, True

    def build(self, **sizes: Any) -> None:
        base = _hub().fetch(self.name)
        sizes = {"width": base.config.hidden_size, "base": _hub().fingerprint(base)}
        self._replace(Saved(sizes, {}, files=_hub().files_of(self.name, base)))
        self._model = self._wrap(base, {}, for_training=True)

    def adapter_names(self) -> list[str]:
        return [name for name in self.weights() if _ADAPTER in name]

    def to_bytes(self) -> bytes:
        if not (self.is_built and self.lora_rank):
            return super().to_bytes()
        weights = {name: self.weights()[name] for name in self.adapter_names()}
        if self.saves_base:
            weights |= {_PREFIX + name: own.numpy() for name, own in self._base().state_dict().items()}
        return saved.dump(Saved(self.sizes, weights, files=self._built().files))

    def from_bytes(self, data: bytes) -> "TransformerNetwork":
        if loaded := saved.load(data, _hub().read_format_1):
            loaded.sizes.setdefault("width", json.loads(loaded.files["config.json"]).get("hidden_size"))
            self._replace(loaded)
            self.runner()  # so that a missing or wrong base is an error now
        return self

    def _create_module(self, weights: Mapping[str, np.ndarray]) -> Any:
        self._by_weights = {}  # the merged copy would only take up memory
        return self._wrap(self._base(), weights, for_training=True)

    def _predicting_module(self) -> Any:
        return self._model or self._wrap(self._base(), self._built().weights, for_training=False)

    def _read_weights(self) -> dict[str, np.ndarray]:
        state = self._model.state_dict().items()
        return {name: own.float().cpu().numpy().copy() for name, own in state if _ADAPTER in name or not self.lora_rank}

    def _base(self) -> Any:
        """The encoder without adapters."""
        own = self._built()
        if weights := {name.removeprefix(_PREFIX): w for name, w in own.weights.items() if _ADAPTER not in name}:
            return _hub().rebuild(own.files, weights)
        if _hub().fingerprint(base := _hub().fetch(self.name)) != own.sizes["base"]:
            raise ValueError(f"The weights of {self.name!r} are not those that this pipeline was trained on.")
        return base

    def _wrap(self, base: Any, weights: Mapping[str, np.ndarray], *, for_training: bool) -> Any:
        import torch

        from ..nn import lora
        from ..nn.layers import has_bf16
        from ..nn.transformer import PieceEncoder

        adapters = {name.removeprefix(_PREFIX): torch.tensor(own) for name, own in weights.items() if _ADAPTER in name}
        if not for_training:
            lora.merge_adapters(base.requires_grad_(False), adapters)
        elif self.lora_rank:
            lora.add_adapters(base, rank=self.lora_rank, frozen_layers=self.frozen_layers)
            base.load_state_dict(adapters, strict=False)
        else:
            lora.freeze(base, self.frozen_layers)
        module = self._on_device(PieceEncoder(base, _hub().load_tokenizer(self._built().files), **self.settings))
        # Without adapters, training saves the module's own weights, which must then keep their precision.
        if self.settings["bf16"] and has_bf16(base.device) and (self.lora_rank or not for_training):
            lora.hold_in_bf16(base)
        return module.eval()


def _hub() -> Any:
    if not (find_spec("torch") and find_spec("transformers")):
        raise ImportError("A transformer encoder needs the trf extra: pip install 'spacy-synsem[trf]'.")
    return import_module(".hugging_face", __package__)
