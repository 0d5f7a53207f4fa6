"""Rows of unequal length in one tensor."""

from collections.abc import Callable, Iterator, Sequence, Sized
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

Result = TypeVar("Result")


def pad(rows: Sequence[Any], device: torch.device, *, fill: float = 0, dtype: type = np.int64) -> Tensor:
    """Stack arrays or lists that differ in their first dimension."""
    arrays: list[np.ndarray] = [np.asarray(row, dtype=dtype) for row in rows]
    longest = max(arrays, key=len)
    padded: np.ndarray = np.full((len(arrays), *longest.shape), fill, dtype=dtype)
    for index, array in enumerate(arrays):
        if len(array):
            padded[index, : len(array)] = array
    return torch.from_numpy(padded).to(device)


def length_mask(lengths: Tensor, width: int) -> Tensor:
    """(batch,) -> (batch, width), true inside each row's length."""
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def take(rows: Tensor, indices: Tensor) -> Tensor:
    """`rows[b, indices[b, ...]]` for (batch, length, width) rows, with a quick backward pass."""
    batch, length, width = rows.shape
    first = torch.arange(batch, device=rows.device).view(-1, *[1] * (indices.dim() - 1)) * length
    return rows.reshape(-1, width).index_select(0, (indices + first).flatten()).view(*indices.shape, width)


def group_by_length(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in groups of like length, each at most `budget` cells when padded, or a single row."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[index] > budget:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def in_groups(sentences: Sequence[Sized], run: Callable[[list[int]], list[Result]], cells: int) -> list[Result]:
    """Run on the numbers of each group of like length, and give the results in the sentences' order."""
    results: dict[int, Result] = {}
    for group in group_by_length([len(sentence) for sentence in sentences], cells):
        results.update(zip(group, run(group), strict=True))
    return [results[index] for index in range(len(sentences))]
