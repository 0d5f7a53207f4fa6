"""The Tree-LSTM that stands for each subtree on the parser's stack."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

_SATURATED = 1e3


class SubtreeLSTM(nn.Module):
    """A binary Tree-LSTM (Tai et al., 2015). A leaf's cell is a linear map of its word, and its output gate is open."""

    def __init__(self, *, word_width: int, width: int, action_count: int, read_count: int) -> None:
        super().__init__()
        self.width, self.read_count = width, read_count
        self.from_word = nn.Linear(word_width, width)
        self.gates = nn.Linear(2 * width, 5 * width)
        self.action_gates = nn.Embedding(action_count, 5 * width)
        nn.init.normal_(self.action_gates.weight, std=0.5)

    def compose(self, states: Tensor, cells: Tensor, biases: Tensor) -> tuple[Tensor, Tensor]:
        """The output gate and the cell, from the head's and the dependent's states and cells, side by side."""
        gates = torch.addmm(biases, states, self.gates.weight.T)
        gates, update = gates.split([4 * self.width, self.width], -1)
        input_gate, forget_gates, output_gate = gates.sigmoid().split([self.width, 2 * self.width, self.width], -1)
        from_head, from_dependent = (forget_gates * cells).split(self.width, -1)
        return output_gate, input_gate * update.tanh() + from_head + from_dependent

    def biases(self) -> Tensor:
        """The gates' biases, by 1 + the action that made the item. A leaf's shut the input gate and open the output."""
        for_leaves = self.gates.bias.new_tensor([-_SATURATED, 0, 0, _SATURATED, 0]).repeat_interleave(self.width)
        for_reductions = self.action_gates.weight[self.read_count :] + self.gates.bias
        return torch.cat([for_leaves.expand(1 + self.read_count, -1), for_reductions])

    def step(self, biases: Tensor, states: Tensor, cells: Tensor, leaves: Tensor) -> tuple[Tensor, Tensor]:
        """A leaf has zeros for its children, and its word and a 1 in `leaves`; a reduction has zeros."""
        output_gate, cell = self.compose(states, cells, biases)
        cell = torch.addmm(cell, leaves, torch.cat([self.from_word.weight.T, self.from_word.bias[None]]))
        return output_gate * cell.tanh(), cell

    def forward(self, words: Tensor, is_leaf: Tensor, reductions: Tensor, level_sizes: Sequence[int]) -> Tensor:
        """The state of every node of a `Trace`, built a tree level at a time."""
        cells = self.from_word(words).float() * is_leaf[:, None]
        with torch.autocast(words.device.type, enabled=False):  # the levels are too small to gain by bf16
            return self._compose_levels(cells.tanh(), cells, reductions, level_sizes)

    def _compose_levels(self, states: Tensor, cells: Tensor, reductions: Tensor, level_sizes: Sequence[int]) -> Tensor:
        # Each node feeds one reduction at most. Working on those nodes alone keeps each level's backward pass small.
        used, slots = reductions[:, :3].unique(return_inverse=True)
        pool = torch.stack([states.index_select(0, used), cells.index_select(0, used)])
        biases = self.biases().index_select(0, reductions[:, 3])
        for level, own in zip(slots.split(list(level_sizes)), biases.split(list(level_sizes)), strict=True):
            child_states, child_cells = pool.index_select(1, level[:, 1:].flatten()).view(2, len(level), -1)
            output_gate, cell = self.compose(child_states, child_cells, own)
            pool.index_copy_(1, level[:, 0], torch.stack([output_gate * cell.tanh(), cell]))
        return states.index_copy(0, used, pool[0])
