"""A linear-chain CRF over BMES x tag."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ..text.sentence import FORBIDDEN, FORCED
from .constraints import Constraints
from .padding import length_mask

# In this order, the four places are the grid [opens a word?][closes a word?], flattened.
MIDDLE, END, BEGIN, SINGLE = range(4)


class WordCRF(nn.Module):
    """Scores a path of (place, tag) labels from emissions (batch, length, 4, tags).

    Inside a word the tag cannot change, and between words only the two tags matter. So a step costs
    tags^2 + 4 * tags rather than (4 * tags)^2, and impossible transitions have no score at all.
    """

    def __init__(self, tag_count: int) -> None:
        super().__init__()
        self.between = nn.Parameter(torch.zeros(tag_count, tag_count))  # [tag before, tag after]
        self.after_begin = nn.Parameter(torch.zeros(tag_count))  # B to M or E, as against M to M or E
        self.first = nn.Parameter(torch.zeros(tag_count))
        self.last = nn.Parameter(torch.zeros(tag_count))

    def transitions(self) -> list[Tensor]:
        """Between, after begin, first and last; bounded, so that none can outweigh a hard constraint."""
        return [score.nan_to_num().clamp(-50, 50) for score in (self.between, self.after_begin, self.first, self.last)]

    def log_partition(self, emissions: Tensor, lengths: Tensor) -> Tensor:
        between, *_, last = self.transitions()
        weights = between.exp()

        def cross(closed: Tensor) -> Tensor:
            peak = closed.detach().amax(-1, keepdim=True)
            return ((closed - peak).exp() @ weights).log() + peak

        scores = self._recurrence(emissions, torch.logaddexp, cross)
        final = scores[torch.arange(len(lengths), device=lengths.device), lengths - 1]
        return (final[:, [END, SINGLE]] + last).flatten(1).logsumexp(-1)

    def marginals(self, emissions: Tensor, lengths: Tensor) -> Tensor:
        """The probability of each label at each position, shaped like `emissions`."""
        with torch.enable_grad():
            emissions = emissions.detach().requires_grad_()
            return torch.autograd.grad(self.log_partition(emissions, lengths).sum(), emissions)[0]

    def best_path(self, emissions: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The place and the tag at each position, both (batch, length)."""
        between, after_begin, _, last = self.transitions()
        scores = self._recurrence(emissions, torch.maximum, lambda closed: (closed[..., None] + between).amax(1))
        closed, was_single = scores[:, :, [END, SINGLE]].max(2)
        was_begin = scores[:, :, BEGIN] + after_begin > scores[:, :, MIDDLE]
        rows = torch.arange(len(lengths), device=lengths.device)
        opens, tag = torch.ones_like(lengths, dtype=torch.bool), torch.zeros_like(lengths)
        places, tags = [], []
        for position in reversed(range(emissions.shape[1])):
            is_last = position >= lengths - 1
            closes = opens | is_last
            onward = torch.where(is_last[:, None], last, between.T[tag])
            tag = torch.where(closes, (closed[:, position] + onward).argmax(-1), tag)
            opens = torch.where(closes, was_single[rows, position, tag].bool(), was_begin[rows, position, tag])
            places.append(2 * opens + closes)
            tags.append(tag)
        return torch.stack(places[::-1], 1), torch.stack(tags[::-1], 1)

    def _recurrence(
        self, emissions: Tensor, add: Callable[[Tensor, Tensor], Tensor], cross: Callable[[Tensor], Tensor]
    ) -> Tensor:
        """The sum or maximum over all paths that end in each label, shaped like `emissions`."""
        _, after_begin, first, _ = self.transitions()
        entering = torch.stack([torch.full_like(first, 100 * FORBIDDEN), first])
        steps = []
        for emission in emissions.unflatten(2, (2, 2)).unbind(1):
            steps.append((emission + entering[..., None, :]).flatten(1, 2))
            middle, end, begin, single = steps[-1].unbind(1)
            entering = torch.stack([add(middle, begin + after_begin), cross(add(end, single))], 1)
        return torch.stack(steps, 1)


def constraint_scores(constraints: Constraints) -> Tensor:
    """What the constraints add to emissions. Nothing is ever positive, which keeps sums precise."""
    boundaries = constraints.boundaries * length_mask(constraints.lengths, constraints.boundaries.shape[1])
    opening = constraints.tags + boundaries.clamp(FORBIDDEN, 0)[..., None]
    going_on = -boundaries.clamp(0, FORCED)[..., None].expand_as(opening)
    return torch.stack([going_on, going_on, opening, opening], 2)
