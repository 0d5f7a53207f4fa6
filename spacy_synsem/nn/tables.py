"""Embedding tables keyed by character n-grams, and the word list. `search/ngrams.py` finds their rows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..search.ngrams import GRADES, PLACES, WORD_LENGTHS, ngram_keys

VectorLookup = Mapping[str, np.ndarray]


class NgramTable(nn.Module):
    """Vectors for the commonest n-grams of a corpus. Row 0 stands for all the others.

    Tables are most of a pipeline's size, so they are saved at half precision. They are read at
    half precision too, so that saving changes no result.
    """

    keys: Tensor

    def __init__(self, *, order: int, width: int, max_rows: int, min_count: int = 2) -> None:
        super().__init__()
        self.order, self.max_rows, self.min_count = order, max_rows, min_count
        self.register_buffer("keys", torch.tensor([-1]))
        self.weight = nn.Parameter(torch.zeros(1, width))

    def fit(self, sentences: Iterable[str], pretrained: VectorLookup | None = None) -> None:
        """Pretrained n-grams get rows too, as far as there is room, though the corpus may lack them."""
        common = (ngram for ngram, count in self._count(sentences).most_common() if count >= self.min_count)
        given = (ngram for ngram in pretrained or () if len(ngram) == self.order)
        ngrams = list(dict.fromkeys([*common, *given]))[: self.max_rows]
        weight = 0.1 * torch.randn(len(ngrams) + 1, self.weight.shape[1])
        for row, ngram in enumerate(ngrams, 1):
            if pretrained and (vector := pretrained.get(ngram)) is not None:
                if len(vector) != weight.shape[1]:
                    raise ValueError(f"The vectors are {len(vector)} wide, but the embeddings {weight.shape[1]}.")
                weight[row] = torch.tensor(vector)
        self._set_rows(torch.cat([torch.tensor([-1]), _keys_of(ngrams, self.order)]), weight)

    def start_from(self, other: "NgramTable") -> None:
        """Take a narrower table's rows, each repeated to this width, with noise to tell the repeats apart."""
        weight = other.weight.detach().cpu().repeat(1, self.weight.shape[1] // other.weight.shape[1])
        self._set_rows(other.keys.cpu(), weight + 0.1 * torch.randn_like(weight))

    def extend(self, sentences: Iterable[str]) -> None:
        """Give each new n-gram a row. It starts as a copy of row 0, which stood for it until now."""
        old, weight, found = self.keys.cpu(), self.weight.detach().cpu(), _keys_of(self._count(sentences), self.order)
        new = found[~torch.isin(found, old)].unique()
        self._set_rows(torch.cat([old, new]), torch.cat([weight, weight[:1].expand(len(new), -1)]))

    def _count(self, sentences: Iterable[str]) -> Counter[str]:
        edge = "\0" * (self.order - 1)
        padded = (edge + sentence + edge for sentence in sentences)
        return Counter(text[i : i + self.order] for text in padded for i in range(len(text) - self.order + 1))

    def _set_rows(self, keys: Tensor, weight: Tensor) -> None:
        keys, rows = keys.sort()
        self.keys, self.weight = keys.to(self.keys.device), nn.Parameter(weight[rows].to(self.keys.device))

    @property
    def is_sparse(self) -> bool:
        """Whether its gradient is. Apple's GPU lacks some of the sparse operations."""
        return not self.weight.is_mps

    def forward(self, rows: Tensor) -> Tensor:
        vectors = nn.functional.embedding(rows, self.weight, sparse=self.training and self.is_sparse)
        rounded = vectors.detach().half().float()
        return vectors + (rounded - vectors.detach()) if self.training else rounded

    def _save_to_state_dict(self, destination: dict[str, Tensor], prefix: str, keep_vars: bool) -> None:
        destination[prefix + "keys"] = self.keys
        destination[prefix + "weight"] = self.weight.detach().half()

    def _load_from_state_dict(self, state_dict: dict[str, Tensor], prefix: str, *args: Any) -> None:
        self.keys = torch.empty_like(state_dict[prefix + "keys"], device=self.keys.device)
        self.weight = nn.Parameter(self.weight.new_empty(len(self.keys), self.weight.shape[1]))
        super()._load_from_state_dict(state_dict, prefix, *args)


class WordList(nn.Module):
    """The training corpus's words as features. Bigrams alone remember little of a word of three characters or more.

    A gazetteer adds words from outside the corpus, each with a bit for every kind of word that it is listed as.
    """

    keys: Tensor
    counts: Tensor  # as a word, and as a string

    def __init__(self, *, width: int, kinds: int = 0) -> None:
        super().__init__()
        self.register_buffer("keys", torch.tensor([-1]))
        self.register_buffer("counts", torch.zeros(1, 2, dtype=torch.int32))
        self.weight = nn.Parameter(0.02 * torch.randn(PLACES, 1 + GRADES + kinds, width))
        if kinds:
            self.register_buffer("gazetteer_keys", torch.tensor([-1]))
            self.register_buffer("gazetteer_kinds", torch.zeros(1, dtype=torch.int16))

    def set_gazetteer(self, kinds_by_word: Mapping[str, int]) -> None:
        by_length = {length: [word for word in kinds_by_word if len(word) == length] for length in WORD_LENGTHS}
        keys, rows = torch.cat([torch.tensor([-1]), *(_keys_of(own, n) for n, own in by_length.items())]).sort()
        kinds = torch.tensor([0, *(kinds_by_word[word] for own in by_length.values() for word in own)])
        self.gazetteer_keys, self.gazetteer_kinds = keys.to(self.keys.device), kinds[rows].short().to(self.keys.device)

    def extend(self, sentences: Iterable[Sequence[str]]) -> None:
        """List the new words of these sentences, each given as its words."""
        distinct = set(map(tuple, sentences))
        words, texts = Counter(word for own in distinct for word in own), list(map("".join, distinct))
        keys, counts = [self.keys], [self.counts]
        for length in WORD_LENGTHS:
            strings = (text[start : start + length] for text in texts for start in range(len(text) - length + 1))
            found = Counter(filter(words.__contains__, strings))
            own = _keys_of(found, length).to(self.keys.device)
            is_new = ~torch.isin(own, self.keys)
            keys.append(own[is_new])
            counts.append(self.counts.new_tensor([(words[word], n) for word, n in found.items()]).view(-1, 2)[is_new])
        self.keys, rows = torch.cat(keys).sort()
        self.counts = torch.cat(counts)[rows]

    def forward(self, features: Tensor) -> Tensor:
        """(batch, length, features) -> (batch, length, width)."""
        return features.float() @ self.weight[:, 1:].flatten(0, 1)

    def _load_from_state_dict(self, state_dict: dict[str, Tensor], prefix: str, *args: Any) -> None:
        for name, buffer in list(self.named_buffers()):
            setattr(self, name, torch.empty_like(state_dict[prefix + name], device=buffer.device))
        super()._load_from_state_dict(state_dict, prefix, *args)


def _keys_of(ngrams: Iterable[str], order: int) -> Tensor:
    codes = np.array([[*map(ord, ngram)] for ngram in ngrams], np.int32).reshape(-1, order)
    return torch.from_numpy(ngram_keys(codes, order, 0)[:, 0].copy())
