"""The small encoder on the compiled core."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from types import ModuleType

import numpy as np

from ..nn.encoders import BigramEncoder
from ..nn.ngrams import CODE_POINTS, NgramTable
from ..nn.padding import group_by_length
from .loading import lstm_gates

_CELLS_AT_ONCE = 2000
_INPUT_SCALE = 3.0  # brings embeddings into the range of the hidden state, with which they share a row of bytes


class CompiledEncoder:
    def __init__(self, core: ModuleType, network: BigramEncoder) -> None:
        self._bilstm, self._network = core.bilstm, network
        self._scale, self._shift = (part.numpy() / _INPUT_SCALE for part in (network.norm.weight, network.norm.bias))
        self._characters, self._bigrams = _Table(network.characters), _Table(network.bigrams)
        self._layers = [
            [lstm_gates(core, lstm, 1.0 if depth else _INPUT_SCALE) for lstm in directions]
            for depth, directions in enumerate(zip(network.lstm.forwards, network.lstm.backwards, strict=True))
        ]

    def __call__(self, sentences: Sequence[str]) -> list[np.ndarray]:
        encoded: dict[int, np.ndarray] = {}
        for group in group_by_length([len(sentence) for sentence in sentences], _CELLS_AT_ONCE):
            lengths = [len(sentences[index]) for index in group]
            vectors = self._embed([sentences[index] for index in group])
            for forward, backward in self._layers:
                vectors = self._bilstm(forward, backward, vectors, lengths)
            for index, (start, end) in zip(group, pairwise(accumulate(lengths, initial=0)), strict=True):
                encoded[index] = vectors[start:end]
        return [encoded[index] for index in range(len(sentences))]

    def _embed(self, sentences: list[str]) -> np.ndarray:
        codes = np.frombuffer("\0".join(["", *sentences, ""]).encode("utf-32-le"), dtype="<u4").astype(np.int64)
        lengths = [len(sentence) for sentence in sentences]
        places = np.arange(sum(lengths)) + np.repeat(np.arange(1, len(lengths) + 1), lengths)
        bigrams = self._bigrams[codes[:-1] * CODE_POINTS + codes[1:]]
        vectors = np.concatenate([bigrams[places - 1], self._characters[codes[places]], bigrams[places]], 1)
        vectors -= vectors.mean(1, keepdims=True)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)[:, None] / vectors.shape[1] + self._network.norm.eps)
        vectors *= self._scale
        vectors += self._shift
        return vectors


class _Table:
    def __init__(self, table: NgramTable) -> None:
        self._keys, self._weight = table.keys.numpy(), table.weight.half().numpy()

    def __getitem__(self, keys: np.ndarray) -> np.ndarray:
        rows = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        return self._weight[rows * (self._keys[rows] == keys)].astype(np.float32)
