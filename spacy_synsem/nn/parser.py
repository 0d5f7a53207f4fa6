"""The shipped pipelines' decoder: Seq2Action's (Liu et al., section 2.2), made quick, with head selection."""

import torch
from torch import Tensor, nn

from ..search.greedy import Widths
from ..search.trace import Trace
from ..search.transitions import TransitionSystem
from .decoder import Decoder, small_embedding
from .heads import HeadSelector
from .layers import Examples, Projection
from .subtrees import SubtreeLSTM


class ParserNetwork(Decoder):
    """It sums narrow projections of the features, where the paper's decoder concatenates them."""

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
        history: bool,
        subtree_features: bool,
        dropout: float,
    ) -> None:
        system = TransitionSystem(tag_count, relation_count)
        widths = Widths(word_width, subtree_width * subtree_features, hidden_width * history)
        super().__init__(
            input_width=input_width, system=system, step_widths=widths, ahead_width=hidden_width, dropout=dropout
        )
        actions, self.projection = system.action_count, Projection()
        self.project = nn.Linear(input_width, sum(self.widths))
        self.end_of_buffer = nn.Parameter(torch.zeros(hidden_width))
        self.tags = self.subtrees = self.history = self.previous_action = None
        if subtree_features:
            self.tags = small_embedding(tag_count, word_width)
            self.subtrees = SubtreeLSTM(
                word_width=word_width, width=subtree_width, action_count=actions, read_count=1 + tag_count
            )
        if history:
            self.previous_action = small_embedding(actions + 1, hidden_width)
            self.history = nn.LSTM(hidden_width, hidden_width, batch_first=True)
        self.stack = nn.Linear(3 * (word_width + subtree_width * subtree_features), hidden_width)
        self.output = nn.Linear(hidden_width, actions)
        self.heads = HeadSelector(input_width=input_width, width=head_width) if head_width else None

    def characters(self, vectors: Tensor) -> Tensor:
        return self.projection(vectors, self.project.weight, self.project.bias)

    def action_parts(self) -> tuple[Tensor, Tensor, Tensor]:
        bias, count = self.stack.bias, 1 + self.system.action_count
        tags = self.tags.weight if self.tags else bias.new_zeros(self.system.tag_count, self.widths[0])
        ahead = bias + self.previous_action.weight if self.previous_action else bias.expand(count, -1)
        return tags, ahead, self.end_of_buffer

    def state(self, items: Tensor, ahead: Tensor) -> Tensor:
        by_item, width = self.stack.weight.unflatten(1, (3, -1)), self.widths[0]
        weight = torch.cat([by_item[..., :width].flatten(1), by_item[..., width:].flatten(1)], 1)
        return torch.addmm(ahead, items, weight.T).relu()

    def scores(self, state: Tensor, history: Tensor | None) -> Tensor:
        return self.output(self.dropout(state if history is None else state + history))

    def head_scores(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        assert self.heads
        return self.heads(self.dropout(vectors), lengths)

    def loss(self, vectors: Tensor, lengths: Tensor, trace: Trace, heads: Tensor) -> Tensor:
        """Minus the log probability of the oracle's actions, and of the heads.

        `heads` is (batch, length): where each character's head starts in its sentence, and -1 in the padding.
        """
        loss = self.action_losses(vectors, lengths, trace).sum()
        if self.heads:
            scores = self.head_scores(vectors, lengths).flatten(0, 1)
            loss = loss + nn.functional.cross_entropy(scores, heads.flatten(), ignore_index=-1, reduction="sum")
        return loss

    def examples(self) -> Examples:
        examples = super().examples()
        if self.heads:
            examples["head_scores"] = [(torch.zeros(3, 5, self.input_width), 2), (torch.tensor([5, 4, 3]), 1)]
        return examples
