"""Head selection: a second opinion on the tree, from a view of the whole sentence."""

import torch
from torch import Tensor, nn

from ..text.sentence import FORBIDDEN
from .padding import length_mask

DOUBT = 0.01  # keeps a confident mistake from vetoing an action
SLOPE = 0.1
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

    def distance_scores(self) -> Tensor:
        return 4 * self.distance.weight[:, 0]  # scaled up, so that they learn as quickly as the wide layers

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        """Log probabilities (batch, dependent, head)."""
        dependents, heads = nn.functional.leaky_relu(self.project(vectors), SLOPE).chunk(2, -1)
        positions = torch.arange(vectors.shape[1], device=vectors.device)
        distances = (positions - positions[:, None]).clamp(-_FARTHEST, _FARTHEST)
        scores = self.bilinear(dependents) @ heads.mT + self.distance_scores()[distances + _FARTHEST]
        scores = torch.where(distances == 0, self.itself(vectors), scores)
        return scores.masked_fill(~length_mask(lengths, len(positions))[:, None], FORBIDDEN).log_softmax(-1)


class HeadAdvice:
    """Turns head probabilities into log probabilities for the four kinds of action."""

    def __init__(self, log_probabilities: Tensor, lengths: Tensor) -> None:
        inside = length_mask(lengths, log_probabilities.shape[1])
        self._arcs = log_probabilities.exp() * inside[..., None]
        # [b, i, h]: the chance that nothing from position i on has h as its head.
        self._complete = nn.functional.pad((1 - self._arcs).flip(1).cumprod(1).flip(1), (0, 0, 0, 1), value=1)

    def __call__(self, rows: Tensor, second: Tensor, top: Tensor, buffer: Tensor) -> Tensor:
        """(rows, 4), from the positions of the two top head words and of the next character."""
        left = self._arcs[rows, second, top]
        right = self._arcs[rows, top, second] * self._complete[rows, buffer, top]
        read = (1 - left - right).clamp(min=0)
        return (torch.stack([read, read, left, right], 1) + DOUBT).log()
