"""Head selection: a second opinion on the tree, from a view of the whole sentence."""

import torch
from torch import Tensor, nn

from ..search.sentences import FORBIDDEN
from .layers import Projection, length_mask

_SLOPE = 0.1
_FARTHEST = 24


class HeadSelector(nn.Module):
    """A biaffine choice, for each word's first character, of its head's first character.

    The root, and any character inside a word, chooses itself.
    """

    def __init__(self, *, input_width: int, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(input_width, 2 * width)
        self.bilinear = nn.Linear(width, width)
        self.itself = nn.Linear(input_width, 1)
        self.distance = nn.Embedding(2 * _FARTHEST + 1, 1)
        nn.init.zeros_(self.distance.weight)
        self.width, self.projection = width, Projection()

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """Scores (batch, dependent, head)."""
        weight, bias = (
            torch.cat(pair) for pair in zip(self.project.parameters(), self.itself.parameters(), strict=True)
        )
        dependents, heads, itself = self.projection(vectors, weight, bias).split([self.width, self.width, 1], -1)
        dependents, heads = (nn.functional.leaky_relu(own, _SLOPE) for own in (dependents, heads))
        positions = torch.arange(vectors.shape[1], device=vectors.device)
        distances = (positions - positions[:, None]).clamp(-_FARTHEST, _FARTHEST)
        # Scaled up, so that they learn as quickly as the wide layers.
        by_distance = (4 * self.distance.weight[:, 0])[distances + _FARTHEST]
        is_itself = (distances == 0).float()
        scores = (self.bilinear(dependents) @ heads.mT + by_distance) * (1 - is_itself) + itself * is_itself
        return scores + FORBIDDEN * (~length_mask(lengths, vectors.shape[1])).float()[:, None]
