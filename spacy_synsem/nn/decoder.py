"""What the parser's decoders share: the search's tables, one step, and the losses along the oracle's path."""

import torch
from torch import Tensor, nn

from ..search.greedy import Widths
from ..search.sentences import FORBIDDEN
from ..search.trace import Trace
from ..search.transitions import TransitionSystem
from .layers import Dropout, Examples, length_mask, take
from .subtrees import SubtreeLSTM


class Decoder(nn.Module):
    """Scores actions from the top three stack items, the next character and the history."""

    kinds: Tensor
    subtrees: SubtreeLSTM | None
    history: nn.LSTM | None

    def __init__(
        self, *, input_width: int, system: TransitionSystem, step_widths: Widths, ahead_width: int, dropout: float
    ) -> None:
        super().__init__()
        self.system, self.step_widths, self.dropout = system, step_widths, Dropout(dropout)
        self.register_buffer("kinds", torch.from_numpy(system.kinds()), persistent=False)
        self.input_width, self.widths = input_width, [step_widths.word, step_widths.word, ahead_width]

    def characters(self, vectors: Tensor) -> Tensor:
        """Each character as a word's first, as a word's last and as the buffer's first, side by side."""
        raise NotImplementedError

    def action_parts(self) -> tuple[Tensor, Tensor, Tensor]:
        """What each tag adds to a word; what no action and each action add to the buffer; and the empty buffer."""
        raise NotImplementedError

    def state(self, items: Tensor, ahead: Tensor) -> Tensor:
        """What the history reads. `items` has three words side by side and then their subtrees, the top one's last."""
        raise NotImplementedError

    def scores(self, state: Tensor, history: Tensor | None) -> Tensor:
        raise NotImplementedError

    def actions(self, rows: Tensor) -> Tensor:
        """These rows of a table, which has one for no action, one for each action and one for the end of the buffer.

        A row has what an SH adds to its word, what the action adds to the buffer's first character, and the biases of
        the subtree that it makes. A word is thus a sum of three vectors, and the buffer's first character of two.
        """
        count, tag_count = 1 + self.system.action_count, self.system.tag_count
        tags, ahead, end = self.action_parts()
        parts = [nn.functional.pad(tags, (0, 0, 2, count - 2 - tag_count)), ahead]
        table = torch.cat([*parts, self.subtrees.biases()] if self.subtrees else parts, 1)
        end = nn.functional.pad(end, (self.widths[0], 5 * self.step_widths.subtree))
        return nn.functional.embedding(rows, torch.cat([table, end[None]]))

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
        return {
            "characters": [(torch.zeros(3, self.input_width), 1)],
            "actions": [(torch.arange(3), 1)],
            "step": [(torch.zeros(3, sum(self.step_widths.inputs(self.widths[2]))), 1)],
        }


def small_embedding(rows: int, width: int) -> nn.Embedding:
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=0.1)
    return embedding
