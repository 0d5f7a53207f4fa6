"""Embedding tables keyed by character n-grams."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .padding import pad

VectorLookup = Callable[[str], np.ndarray | None]

CODE_POINTS = 0x110000
KEY_RANGE = 8_000_000_000_009  # times CODE_POINTS, still an int64; exact for one or two characters


def code_points(sentences: Sequence[str], device: torch.device) -> tuple[Tensor, Tensor]:
    """Code points (batch, length), padded with 0, and lengths (batch,)."""
    codes = pad([np.frombuffer(sentence.encode("utf-32-le"), dtype="<u4") for sentence in sentences], device)
    return codes, torch.tensor([len(sentence) for sentence in sentences], device=device)


class NgramTable(nn.Module):
    """Vectors for the commonest n-grams of a corpus. Row 0 stands for all the others.

    Tables are most of a pipeline's size, so they are saved at half precision. They are read at
    half precision too, so that saving changes no result.
    """

    keys: Tensor

    def __init__(self, *, order: int, width: int, max_rows: int, min_count: int = 1, dropout: float = 0.0) -> None:
        super().__init__()
        self.order, self.max_rows, self.min_count, self.dropout = order, max_rows, min_count, dropout
        self.register_buffer("keys", torch.tensor([-1]))
        self.weight = nn.Parameter(torch.zeros(1, width))

    def fit(self, sentences: Iterable[str], pretrained: VectorLookup | None = None) -> None:
        counts = self._count(sentences).most_common(self.max_rows)
        ngrams = [ngram for ngram, count in counts if count >= self.min_count]
        weight = 0.1 * torch.randn(len(ngrams) + 1, self.weight.shape[1])
        for row, ngram in enumerate(ngrams, 1):
            if pretrained and (vector := pretrained(ngram)) is not None:
                if len(vector) != weight.shape[1]:
                    raise ValueError(f"The vectors are {len(vector)} wide, but the embeddings {weight.shape[1]}.")
                weight[row] = torch.tensor(vector)
        self._set_rows(torch.cat([torch.tensor([-1]), keys_of(ngrams, self.order)]), weight)

    def extend(self, sentences: Iterable[str]) -> None:
        """Give each new n-gram a row. It starts as a copy of row 0, which stood for it until now."""
        old, weight, found = self.keys.cpu(), self.weight.detach().cpu(), keys_of(self._count(sentences), self.order)
        new = found[~torch.isin(found, old)].unique()
        self._set_rows(torch.cat([old, new]), torch.cat([weight, weight[:1].expand(len(new), -1)]))

    def _count(self, sentences: Iterable[str]) -> Counter[str]:
        edge = "\0" * (self.order - 1)
        padded = (edge + sentence + edge for sentence in sentences)
        return Counter(text[i : i + self.order] for text in padded for i in range(len(text) - self.order + 1))

    def _set_rows(self, keys: Tensor, weight: Tensor) -> None:
        keys, rows = keys.sort()
        self.keys, self.weight = keys.to(self.keys.device), nn.Parameter(weight[rows].to(self.keys.device))

    def rows(self, codes: Tensor, *, before: int = 0, after: int = 0) -> Tensor:
        """The row of each n-gram in `codes` (batch, length), padded at both ends as asked."""
        keys = ngram_keys(nn.functional.pad(codes, (before, after)).unfold(1, self.order, 1))
        rows = torch.searchsorted(self.keys, keys.contiguous()).clamp_(max=len(self.keys) - 1)
        known = self.keys[rows] == keys
        if self.training:
            known &= torch.rand(rows.shape, device=rows.device) >= self.dropout
        return rows * known

    def forward(self, rows: Tensor) -> Tensor:
        vectors = nn.functional.embedding(rows, self.weight, sparse=True)
        rounded = vectors.detach().half().float()
        return vectors + (rounded - vectors.detach()) if self.training else rounded

    def _save_to_state_dict(self, destination: dict[str, Tensor], prefix: str, keep_vars: bool) -> None:
        destination[prefix + "keys"] = self.keys
        destination[prefix + "weight"] = self.weight.detach().half()

    def _load_from_state_dict(self, state_dict: dict[str, Tensor], prefix: str, *args: Any) -> None:
        self.keys = torch.empty_like(state_dict[prefix + "keys"], device=self.keys.device)
        self.weight = nn.Parameter(self.weight.new_empty(len(self.keys), self.weight.shape[1]))
        super()._load_from_state_dict(state_dict, prefix, *args)


def keys_of(ngrams: Iterable[str], order: int) -> Tensor:
    return ngram_keys(torch.tensor([[*map(ord, ngram)] for ngram in ngrams], dtype=torch.long).view(-1, order))


def ngram_keys(ngrams: Tensor) -> Tensor:
    keys = ngrams[..., 0]
    for column in range(1, ngrams.shape[-1]):
        keys = (keys * CODE_POINTS + ngrams[..., column]) % KEY_RANGE
    return keys
