"""A batch of sentences' constraints, as the tensors that both decoders obey."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from ..text.sentence import FORBIDDEN, Sentence, Tag
from .padding import pad


@dataclass(frozen=True)
class Constraints:
    lengths: Tensor  # (batch,)
    boundaries: Tensor  # (batch, length): added to the score of starting a word here
    tags: Tensor  # (batch, length, tags): added to the score of starting a word with this tag here

    @classmethod
    def of(cls, sentences: Sequence[Sentence], tags: Sequence[Tag], device: torch.device) -> "Constraints":
        lengths, boundaries, patterns, scores = flat_constraints(sentences, tags)
        cuts = np.cumsum(lengths[:-1], dtype=np.int64)
        return cls(
            torch.tensor(lengths, device=device),
            pad(np.split(boundaries, cuts), device, dtype=np.float32),
            torch.from_numpy(scores).to(device)[pad(np.split(patterns, cuts), device)],
        )


def flat_constraints(
    sentences: Sequence[Sentence], tags: Sequence[Tag]
) -> tuple[list[int], np.ndarray, np.ndarray, np.ndarray]:
    """For sentences laid end to end: lengths, boundaries, each position's tag pattern, and the patterns' scores."""
    lengths = [len(sentence) for sentence in sentences]
    numbers, patterns, first = {Tag(): 0}, [0] * sum(lengths), 0
    for sentence, length in zip(sentences, lengths, strict=True):
        for position, tag in sentence.tags.items():
            patterns[first + position] = numbers.setdefault(tag, len(numbers))
        first += length
    inventory = tuple(tags)
    scores = np.array([_tag_scores(pattern, inventory) for pattern in numbers])
    return lengths, np.concatenate([sentence.boundary_scores() for sentence in sentences]), np.array(patterns), scores


@lru_cache(maxsize=4096)
def _tag_scores(pattern: Tag, tags: tuple[Tag, ...]) -> np.ndarray:
    """A pattern that the model has no tag for is relaxed to its UPOS, its XPOS, or nothing."""
    for relaxed in (pattern, *(Tag(**{name: value}) for name, value in pattern._asdict().items() if value)):
        allowed = [relaxed.allows(tag) for tag in tags]
        if any(allowed):
            return np.where(allowed, 0, FORBIDDEN).astype(np.float32)
    return np.zeros(len(tags), dtype=np.float32)
