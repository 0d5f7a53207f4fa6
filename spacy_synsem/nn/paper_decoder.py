"""The decoder of Seq2Action as Liu et al. give it: section 2.2 and equations 6 to 8."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..search.greedy import Widths
from ..search.trace import Trace
from ..search.transitions import TransitionSystem
from .decoder import Decoder, small_embedding
from .subtrees import SubtreeLSTM


class PaperDecoder(Decoder):
    """h_t = LSTM([parser_t; y_{t-1}], h_{t-1}), and P(y_t) = softmax(W h_t + b).

    parser_t has the encoder's vectors of three stack items and the next character, three tags and three subtrees. An
    item's vector is the mean of its head word's first and last characters. The search adds up parts, so each is padded
    with zeros to its place in the concatenation. Without `history`, a hidden layer over parser_t replaces the LSTM.
    """

    def __init__(
        self,
        *,
        input_width: int,
        tag_count: int,
        relation_count: int,
        embedding_width: int,
        subtree_width: int,
        hidden_width: int,
        history: bool,
        subtree_features: bool,
        dropout: float,
    ) -> None:
        system = TransitionSystem(tag_count, relation_count)
        word, ahead = (input_width + embedding_width * is_on for is_on in (subtree_features, history))
        widths = Widths(word, subtree_width * subtree_features, hidden_width * history)
        super().__init__(input_width=input_width, system=system, step_widths=widths, ahead_width=ahead, dropout=dropout)
        actions, features = system.action_count, 3 * (word + widths.subtree) + ahead
        self.end_of_buffer = nn.Parameter(torch.zeros(input_width))
        self.tags = self.subtrees = self.history = self.previous_action = self.hidden = None
        if subtree_features:
            self.tags = small_embedding(tag_count, embedding_width)
            self.subtrees = SubtreeLSTM(
                word_width=word, width=subtree_width, action_count=actions, read_count=1 + tag_count
            )
        if history:
            self.previous_action = small_embedding(actions + 1, embedding_width)
            self.history = nn.LSTM(features, hidden_width, batch_first=True)
        else:
            self.hidden = nn.Linear(features, hidden_width)
        self.output = nn.Linear(hidden_width, actions)

    def characters(self, vectors: Tensor) -> Tensor:
        half = pad(vectors / 2, (0, self.widths[0] - self.input_width))
        return torch.cat([half, half, pad(vectors, (0, self.widths[2] - self.input_width))], -1)

    def action_parts(self) -> tuple[Tensor, Tensor, Tensor]:
        def after_vector(table: nn.Embedding | None, rows: int) -> Tensor:
            if table is None:
                return self.end_of_buffer.new_zeros(rows, self.input_width)
            return pad(table.weight, (self.input_width, 0))

        return (
            after_vector(self.tags, self.system.tag_count),
            after_vector(self.previous_action, 1 + self.system.action_count),
            pad(self.end_of_buffer, (0, self.widths[2] - self.input_width)),
        )

    def state(self, items: Tensor, ahead: Tensor) -> Tensor:
        features = torch.cat([items, ahead], 1)
        return self.hidden(features).relu() if self.hidden else features

    def scores(self, state: Tensor, history: Tensor | None) -> Tensor:
        return self.output(self.dropout(state if history is None else history))

    def loss(self, vectors: Tensor, lengths: Tensor, trace: Trace, heads: Tensor) -> Tensor:
        """Equation 8's mean over a sentence's actions, averaged over the batch. The optimizer adds the L2 term."""
        counts = torch.from_numpy((trace.actions >= 0).sum(1)).to(vectors.device)
        return (self.action_losses(vectors, lengths, trace).sum(1) / counts).mean()
