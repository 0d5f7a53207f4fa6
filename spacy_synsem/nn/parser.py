"""The decoder of Seq2Action (Liu et al., section 2.2): its layers, one step, and its loss."""

import torch
from torch import Tensor, nn

from ..search.greedy import Widths
from ..search.sentences import FORBIDDEN
from ..search.trace import Trace
from ..search.transitions import TransitionSystem
from .heads import HeadSelector
from .layers import Dropout, Examples, Projection, length_mask, take
from .subtrees import SubtreeLSTM


class ParserNetwork(nn.Module):
    """Scores actions from the top three stack items, the next character and the history."""

    kinds: Tensor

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
        super().__init__()
        self.system = TransitionSystem(tag_count, relation_count)
        actions = self.system.action_count
        self.register_buffer("kinds", torch.from_numpy(self.system.kinds()), persistent=False)
        self.dropout, self.projection = Dropout(dropout), Projection()
        self.input_width, self.widths = input_width, [word_width, word_width, hidden_width]
        self.project = nn.Linear(input_width, sum(self.widths))
        self.end_of_buffer = nn.Parameter(torch.zeros(hidden_width))
        self.tags = self.subtrees = self.history = self.previous_action = None
        if subtree_features:
            self.tags = _embedding(tag_count, word_width)
            self.subtrees = SubtreeLSTM(
                word_width=word_width, width=subtree_width, action_count=actions, read_count=1 + tag_count
            )
        if history:
            self.previous_action = _embedding(actions + 1, hidden_width)
            self.history = nn.LSTM(hidden_width, hidden_width, batch_first=True)
        self.stack = nn.Linear(3 * (word_width + subtree_width * subtree_features), hidden_width)
        self.output = nn.Linear(hidden_width, actions)
        self.heads = HeadSelector(input_width=input_width, width=head_width) if head_width else None
        self.step_widths = Widths(word_width, subtree_width * subtree_features, hidden_width * history)

    def characters(self, vectors: Tensor) -> Tensor:
        """Each character as a word's first, as a word's last and as the buffer's first, side by side."""
        return self.projection(vectors, self.project.weight, self.project.bias)

    def actions(self, rows: Tensor) -> Tensor:
        """These rows of a table, which has one for no action, one for each action and one for the end of the buffer.

        A row has what an SH adds to its word, what the action adds to the buffer's first character, and the biases of
        the subtree that it makes. A word is thus a sum of three vectors, and the buffer's first character of two.
        """
        count, tag_count = 1 + self.system.action_count, self.system.tag_count
        tags = self.tags.weight if self.tags else self.stack.bias.new_zeros(tag_count, self.widths[0])
        ahead = (
            self.stack.bias + self.previous_action.weight if self.previous_action else self.stack.bias.expand(count, -1)
        )
        parts = [nn.functional.pad(tags, (0, 0, 2, count - 2 - tag_count)), ahead]
        table = torch.cat([*parts, self.subtrees.biases()] if self.subtrees else parts, 1)
        end = nn.functional.pad(self.end_of_buffer, (self.widths[0], 5 * self.step_widths.subtree))
        return nn.functional.embedding(rows, torch.cat([table, end[None]]))

    def state(self, items: Tensor, ahead: Tensor) -> Tensor:
        """What the history reads. `items` has three words side by side and then their subtrees, the top one's last."""
        by_item, width = self.stack.weight.unflatten(1, (3, -1)), self.widths[0]
        weight = torch.cat([by_item[..., :width].flatten(1), by_item[..., width:].flatten(1)], 1)
        return torch.addmm(ahead, items, weight.T).relu()

    def scores(self, state: Tensor, history: Tensor | None) -> Tensor:
        return self.output(self.dropout(state if history is None else state + history))

    def step(self, inputs: Tensor) -> Tensor:
        """A row for each sentence: the actions' scores, the top subtree's state and cell, and the history's."""
        sizes = self.step_widths.inputs(self.widths[2])
        parts = iter(inputs.split([size for size in sizes if size], 1))
        items, ahead, biases, states, cells, history_state, history_cell, leaves = (
            next(parts) if size else inputs for size in sizes
        )
        memory, history = list[Tensor](), None
        if self.subtrees:
            memory += self.subtrees.step(biases, states, cells, leaves)
            items = torch.cat([items, memory[0]], 1)
        state = self.state(items, ahead)
        if self.history:
            from_input, from_state, bias, other_bias = self.history.parameters()
            weight = torch.cat([from_input, from_state], 1)
            gates = nn.functional.linear(torch.cat([state, history_state], 1), weight, bias + other_bias)
            input_gate, forget_gate, update, output_gate = gates.split(self.step_widths.history, 1)
            cell = forget_gate.sigmoid() * history_cell + input_gate.sigmoid() * update.tanh()
            memory += [history := output_gate.sigmoid() * cell.tanh(), cell]
        return torch.cat([self.scores(state, history), *memory], 1)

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

    def action_losses(self, vectors: Tensor, lengths: Tensor, trace: Trace) -> Tensor:
        """(batch, steps), and 0 in the padding."""
        actions, previous, legal, buffer, spans, stack, is_leaf, reductions = (
            torch.from_numpy(array).to(vectors.device) for array in trace[:-1]
        )
        (inside,) = length_mask(lengths, vectors.shape[1]).flatten().nonzero(as_tuple=True)
        table = self.actions(torch.arange(2 + self.system.action_count, device=vectors.device))
        tags, after_action = table[:, : self.widths[0] + self.widths[2]].split(self.widths[1:], 1)
        first, last, ahead = take(self.characters(self.dropout(vectors)).flatten(0, 1), inside).split(self.widths, 1)
        first, last, ahead = (
            torch.cat([own, end[-1:]]) for own, end in ((first, tags), (last, tags), (ahead, after_action))
        )
        spans, stack = spans.flatten(0, 1), stack.flatten(0, 1)
        words = take(first, spans[:, 0]) + take(last, spans[:, 1]) + take(tags, spans[:, 2])
        items = take(words, stack).flatten(1)
        if self.subtrees:
            subtrees = self.subtrees(words, is_leaf.flatten(), reductions, trace.level_sizes)
            items = torch.cat([items, take(subtrees, stack).flatten(1)], 1)
        state = self.state(items, take(ahead, buffer.flatten()) + take(after_action, previous.flatten()))
        state = state.unflatten(0, actions.shape)
        scores = self.scores(state, self.history(state)[0] if self.history else None)
        scores = scores + (FORBIDDEN * ~legal)[..., self.kinds]
        losses = nn.functional.cross_entropy(scores.flatten(0, 1), actions.flatten(), ignore_index=-1, reduction="none")
        return losses.view_as(actions)

    def examples(self) -> Examples:
        examples = {
            "characters": [(torch.zeros(3, self.input_width), 1)],
            "actions": [(torch.arange(3), 1)],
            "step": [(torch.zeros(3, sum(self.step_widths.inputs(self.widths[2]))), 1)],
        }
        if self.heads:
            examples["head_scores"] = [(torch.zeros(3, 5, self.input_width), 2), (torch.tensor([5, 4, 3]), 1)]
        return examples


def _embedding(rows: int, width: int) -> nn.Embedding:
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=0.1)
    return embedding
