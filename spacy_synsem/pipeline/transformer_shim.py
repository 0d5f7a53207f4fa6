"""Fetching and saving a Hugging Face encoder through spacy-transformers."""

from typing import Any

from ..nn.transformer import PieceEncoder
from .wrapping import NetworkShim

try:
    from spacy_transformers.layers.transformer_model import TransformerModel
    from spacy_transformers.span_getters import get_doc_spans
except ImportError as error:
    raise ImportError("A transformer encoder needs spacy-transformers: install spacy-synsem's [trf] extra.") from error


class TransformerShim(NetworkShim):
    """The saved bytes hold the weights and the tokenizer, so loading needs no network.

    spacy-transformers' own forward pass is not used: it gives us no way to fold the text first,
    and lets digits and letters share pieces.
    """

    def __init__(self, name: str, learn_rate_scale: float, **settings: Any) -> None:
        super().__init__(self._wrap_holder, learn_rate_scale)
        self._holder = TransformerModel(name, get_doc_spans, {}, {})
        self._settings = settings

    def _wrap_holder(self) -> PieceEncoder:
        if self._holder.transformer is None:
            self._holder.initialize()
        return PieceEncoder(self._holder.transformer, self._holder.tokenizer, **self._settings)

    def _dump_weights(self) -> bytes:
        return self._holder.to_bytes()

    def _load_weights(self, weights: bytes, sizes: dict[str, Any]) -> None:
        self._holder.from_bytes(weights)
        self.build()
