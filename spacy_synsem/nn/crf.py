"""The CRF's parameters and loss. `search/crf.py` has its algorithms."""

from typing import Any

import torch
from torch import Tensor, nn

from ..search import crf
from ..search.sentences import Group


class WordCRF(nn.Module):
    def __init__(self, tag_count: int) -> None:
        super().__init__()
        self.between = nn.Parameter(torch.zeros(tag_count, tag_count))  # [tag before, tag after]
        self.after_begin = nn.Parameter(torch.zeros(tag_count))
        self.first = nn.Parameter(torch.zeros(tag_count))
        self.last = nn.Parameter(torch.zeros(tag_count))

    def loss(self, emissions: Tensor, group: Group, gold: crf.Constraints) -> Tensor:
        """Minus the log probability of all paths that agree with `gold`, which may be partial."""
        return _Loss.apply(group, gold, emissions, *(getattr(self, name) for name in crf.PARAMETERS))


class _Loss(torch.autograd.Function):
    """Forward-backward gives the gradient with the loss, so autograd need not record a step for each position."""

    @staticmethod
    def forward(context: Any, group: Group, gold: crf.Constraints, emissions: Tensor, *parameters: Tensor) -> Tensor:
        transitions = crf.transition_matrix([parameter.detach().cpu().numpy() for parameter in parameters])
        loss, *gradients = crf.loss_and_gradients(emissions.detach().float().cpu().numpy(), transitions, group, gold)
        by_emission, by_transition = (torch.from_numpy(own).float().to(emissions.device) for own in gradients)
        context.gradients = by_emission, by_transition[: crf.AFTER_BEGIN], *by_transition[crf.AFTER_BEGIN :]
        return parameters[0].new_tensor(loss)

    @staticmethod
    def backward(context: Any, *scale: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *(scale[0] * gradient for gradient in context.gradients)
