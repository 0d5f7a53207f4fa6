"""Prediction with the PyTorch networks, on any device, in padded groups of like length."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..knowledge.graphs import build_graphs
from ..nn.constraints import Constraints
from ..nn.greedy import decode
from ..nn.padding import in_groups
from ..nn.parser import ParserNetwork
from ..nn.tagger import TaggerNetwork
from ..nn.transitions import Tree
from ..text.sentence import Sentence, Tag

Vectors = np.ndarray | Tensor  # (length, width); an array on a CPU, where the compiled core reads it too

CELLS_AT_ONCE = 4000  # sentences times the longest one's length
_ENCODER_CELLS_ON_CPU = 400  # there, padding costs as much as text, and large groups gain nothing


def encode(network: nn.Module, sentences: Sequence[str]) -> list[Vectors]:
    def run(group: list[int]) -> list[Vectors]:
        padded = network([sentences[index] for index in group])
        rows = padded.numpy() if padded.is_cpu else padded
        return [row[: len(sentences[index])] for index, row in zip(group, rows, strict=True)]

    return in_groups(sentences, run, _ENCODER_CELLS_ON_CPU if next(network.parameters()).is_cpu else CELLS_AT_ONCE)


def tag(
    network: TaggerNetwork,
    vectors: Sequence[Vectors],
    sentences: Sequence[Sentence],
    tags: Sequence[Tag],
    tables: Sequence[np.ndarray],
    kinds: Sequence[str],
) -> list[tuple[list[int], list[int]]]:
    def run(group: list[int]) -> list[tuple[list[int], list[int]]]:
        padded, constraints = pad_group(group, vectors, sentences, tags)
        return network(padded, build_graphs([tables[index] for index in group], kinds, padded.device), constraints)

    return in_groups(sentences, run, CELLS_AT_ONCE)


def parse(
    network: ParserNetwork, vectors: Sequence[Vectors], sentences: Sequence[Sentence], tags: Sequence[Tag]
) -> list[Tree]:
    return in_groups(
        sentences, lambda group: decode(network, *pad_group(group, vectors, sentences, tags)), CELLS_AT_ONCE
    )


def pad_group(
    group: list[int], vectors: Sequence[Vectors], sentences: Sequence[Sentence], tags: Sequence[Tag]
) -> tuple[Tensor, Constraints]:
    padded = pad_sequence([torch.as_tensor(vectors[index]) for index in group], batch_first=True)
    return padded, Constraints.of([sentences[index] for index in group], tags, padded.device)
