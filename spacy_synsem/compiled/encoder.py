"""The small encoder on the compiled core."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from types import ModuleType
from typing import Any

import numpy as np
from torch import Tensor

from ..nn.encoders import BigramEncoder
from ..nn.ngrams import CODE_POINTS, KEY_RANGE
from ..nn.padding import in_groups
from ..nn.word_list import GRADES, LENGTHS
from .loading import floats, lstm_gates

_CELLS_AT_ONCE = 16_000
_INPUT_SCALE = 3.0  # brings embeddings into the range of the hidden state, with which they share a row of bytes


class CompiledEncoder:
    def __init__(self, core: ModuleType, network: BigramEncoder) -> None:
        tables = (_table(core, table.keys, table.weight) for table in (network.characters, network.bigrams))
        scale, shift = (floats(part / _INPUT_SCALE) for part in (network.norm.weight, network.norm.bias))
        words = None
        if listed := network.words:
            grades = _table(core, listed.keys, listed.grades(listed.counts)[:, None])
            words = core.WordList(grades, floats(listed.weight), LENGTHS[0], LENGTHS[-1], GRADES, KEY_RANGE)
        self._embed = core.Embeddings(*tables, words, CODE_POINTS, scale, shift, network.norm.eps)
        self._bilstm = core.bilstm
        self._layers = [
            [lstm_gates(core, lstm, 1.0 if depth else _INPUT_SCALE) for lstm in directions]
            for depth, directions in enumerate(zip(network.lstm.forwards, network.lstm.backwards, strict=True))
        ]

    def __call__(self, sentences: Sequence[str]) -> list[np.ndarray]:
        return in_groups(sentences, lambda group: self._encode([sentences[index] for index in group]), _CELLS_AT_ONCE)

    def _encode(self, sentences: list[str]) -> list[np.ndarray]:
        vectors, lengths = self._embed(sentences), [len(sentence) for sentence in sentences]
        for forward, backward in self._layers:
            vectors = self._bilstm(forward, backward, vectors, lengths)
        return [vectors[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


def _table(core: ModuleType, keys: Tensor, weight: Tensor) -> Any:
    return core.Table(keys.numpy(), weight.half().numpy().view(np.uint16))
