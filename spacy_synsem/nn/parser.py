"""The decoder of Seq2Action (Liu et al., section 2.2): its layers and its loss."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import torch
from torch import Tensor, nn

from ..text.sentence import FORBIDDEN
from .heads import HeadSelector
from .layers import Dropout
from .padding import length_mask, pad, take
from .trace import Trace
from .transitions import TransitionSystem, Tree


class SubtreeLSTM(nn.Module):
    """A binary Tree-LSTM (Tai et al., 2015). A node is its hidden state, then its cell."""

    def __init__(self, *, word_width: int, width: int, action_count: int) -> None:
        super().__init__()
        self.width = width
        self.from_word = nn.Linear(word_width, width)
        self.gates = nn.Linear(2 * width, 5 * width)
        self.action_gates = nn.Embedding(action_count, 5 * width)
        nn.init.normal_(self.action_gates.weight, std=0.5)

    def leaf(self, words: Tensor) -> Tensor:
        cell = self.from_word(words)
        return torch.cat([cell.tanh(), cell], -1)

    def forward(self, head: Tensor, dependent: Tensor, action: Tensor) -> Tensor:
        (head, head_cell), (dependent, dependent_cell) = head.chunk(2, -1), dependent.chunk(2, -1)
        gates = self.gates(torch.cat([head, dependent], -1)) + self.action_gates(action)
        gates, update = gates.split([4 * self.width, self.width], -1)
        admit, keep_head, keep_dependent, show = gates.sigmoid().chunk(4, -1)
        cell = admit * update.tanh() + keep_head * head_cell + keep_dependent * dependent_cell
        return torch.cat([show * cell.tanh(), cell], -1)


class ParserNetwork(nn.Module):
    """Scores actions from the top three stack items, the next character and the history."""

    kinds: Tensor
    labels: Tensor

    def __init__(
        self,
        *,
        input_width: int,
        tag_count: int,
        relation_count: int,
        word_width: int,
        subtree_width: int,
        hidden_width: int,
        head_width: int,
        head_weight: float,
        history: bool,
        subtree_features: bool,
        dropout: float,
    ) -> None:
        super().__init__()
        self.system = TransitionSystem(tag_count, relation_count)
        kinds, labels = torch.tensor(self.system.actions).T
        self.register_buffer("kinds", kinds, persistent=False)
        self.register_buffer("labels", labels, persistent=False)
        self.dropout = Dropout(dropout)
        self.project = nn.Linear(input_width, 2 * word_width + hidden_width)
        self.widths = [word_width, word_width, hidden_width]
        self.end_of_buffer = nn.Parameter(torch.zeros(hidden_width))
        self.tags = self.subtrees = self.history = self.previous_action = None
        if subtree_features:
            self.tags = _embedding(tag_count, word_width)
            self.subtrees = SubtreeLSTM(word_width=word_width, width=subtree_width, action_count=len(kinds))
        if history:
            self.previous_action = _embedding(len(kinds) + 1, hidden_width)
            self.history = nn.LSTM(hidden_width, hidden_width, batch_first=True)
        self.stack = nn.Linear(3 * (word_width + subtree_width * subtree_features), hidden_width)
        self.output = nn.Linear(hidden_width, len(kinds))
        self.heads = HeadSelector(input_width=input_width, width=head_width) if head_width else None
        self.head_weight = head_weight

    def characters(self, vectors: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each character as a word's first, as a word's last, and as the buffer's first."""
        first, last, ahead = self.project(self.dropout(vectors)).split(self.widths, -1)
        ahead = nn.functional.pad(ahead, (0, 0, 0, 1))
        return first, last, torch.where(length_mask(lengths, ahead.shape[1])[..., None], ahead, self.end_of_buffer)

    def word(self, first: Tensor, last: Tensor, tag: Tensor) -> Tensor:
        return first + last + self.tags(tag) if self.tags else first + last

    def state(self, words: Tensor, subtrees: Tensor | None, ahead: Tensor, previous: Tensor) -> Tensor:
        """`words` and `subtrees` are (..., 3, width); `previous` is 1 + the last action, or 0."""
        items = words if subtrees is None else torch.cat([words, subtrees], -1)
        state = self.stack(items.flatten(-2)) + ahead
        return (state + self.previous_action(previous) if self.previous_action else state).relu()

    def loss(self, vectors: Tensor, lengths: Tensor, trees: Sequence[Tree]) -> Tensor:
        """Minus the log probability of the oracle's actions, and of the heads."""
        device = vectors.device
        traces = [Trace.of(self.system, tree, n) for tree, n in zip(trees, lengths.tolist(), strict=True)]

        def column(name: str, fill: int = 0) -> Tensor:
            return pad([getattr(trace, name) for trace in traces], device, fill=fill)

        actions = column("actions", -1)
        first, last, ahead = self.characters(vectors, lengths)
        firsts, lasts, tags = column("leaves").unbind(-1)
        words = self.word(take(first, firsts), take(last, lasts), tags)
        subtrees = take(self._compose(words, traces), column("subtrees")) if self.subtrees else None
        previous = nn.functional.pad(actions[:, :-1] + 1, (1, 0))
        state = self.state(
            take(_after_empty(words), column("words")), subtrees, take(ahead, column("buffer")), previous
        )
        if self.history:
            state = state + self.history(state)[0]
        scores = self.output(self.dropout(state)).masked_fill(column("legal", 1).eq(0)[..., self.kinds], FORBIDDEN)
        loss = nn.functional.cross_entropy(scores.flatten(0, 1), actions.flatten(), ignore_index=-1, reduction="sum")
        if self.heads:
            heads, gold = self.heads(self.dropout(vectors), lengths), column("head_positions", -1)
            loss = loss + nn.functional.nll_loss(heads.flatten(0, 1), gold.flatten(), ignore_index=-1, reduction="sum")
        return loss

    def _compose(self, words: Tensor, traces: Sequence[Trace]) -> Tensor:
        """The hidden state of every node, (batch, 1 + steps, width), built a tree level at a time."""
        assert self.subtrees
        leaves = _after_empty(self.subtrees.leaf(words))
        batch, nodes, _ = leaves.shape
        leaves = leaves.flatten(0, 1)
        table = np.array([(*step, row) for row, trace in enumerate(traces) for step in trace.compositions], np.int64)
        table = table.reshape(-1, 6)
        table = table[table[:, 0].argsort(kind="stable")]
        table[:, 1:4] += table[:, 5:] * nodes
        # Each node feeds one composition at most. Working on those nodes alone keeps each level's
        # backward pass small.
        used, slots = np.unique(table[:, 1:4], return_inverse=True)
        used_nodes = torch.from_numpy(used).to(words.device)
        pool = leaves.index_select(0, used_nodes)
        steps = torch.from_numpy(np.column_stack([slots.reshape(-1, 3), table[:, 4]])).to(words.device)
        for level in steps.split([len(list(same)) for _, same in groupby(table[:, 0])] or [0]):
            head, dependent = pool.index_select(0, level[:, 1:3].T.flatten()).chunk(2)
            pool.index_copy_(0, level[:, 0], self.subtrees(head, dependent, level[:, 3]))
        width = self.subtrees.width
        return leaves[:, :width].index_copy(0, used_nodes, pool[:, :width]).view(batch, nodes, width)


def _after_empty(nodes: Tensor) -> Tensor:
    return nn.functional.pad(nodes, (0, 0, 1, 0))


def _embedding(rows: int, width: int) -> nn.Embedding:
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=0.1)
    return embedding
