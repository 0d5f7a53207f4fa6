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
        boundaries = pad([sentence.boundaries for sentence in sentences], device, dtype=np.float32)
        patterns = {Tag(): 0}
        chosen = np.zeros(boundaries.shape, dtype=np.int64)
        for row, sentence in zip(chosen, sentences, strict=True):
            row[list(sentence.tags)] = [patterns.setdefault(tag, len(patterns)) for tag in sentence.tags.values()]
        inventory = tuple(tags)
        scores = np.stack([_tag_scores(pattern, inventory) for pattern in patterns])
        lengths = torch.tensor([len(sentence) for sentence in sentences], device=device)
        return cls(lengths, boundaries, torch.from_numpy(scores[chosen]).to(device))


@lru_cache(maxsize=4096)
def _tag_scores(pattern: Tag, tags: tuple[Tag, ...]) -> np.ndarray:
    """A pattern that the model has no tag for is relaxed to its UPOS, its XPOS, or nothing."""
    for relaxed in (pattern, *(Tag(**{name: value}) for name, value in pattern._asdict().items() if value)):
        allowed = [relaxed.allows(tag) for tag in tags]
        if any(allowed):
            return np.where(allowed, 0, FORBIDDEN).astype(np.float32)
    return np.zeros(len(tags), dtype=np.float32)
