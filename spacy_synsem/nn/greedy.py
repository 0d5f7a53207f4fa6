"""Batched greedy decoding for the parser, on the network's device."""

import torch
from torch import Tensor, nn

from ..text.sentence import FORBIDDEN, FORCED
from .constraints import Constraints
from .heads import HeadAdvice
from .parser import ParserNetwork
from .transitions import APPEND, LEFT, SHIFT, Tree

_EMPTY = 3  # zero items under every stack, so that a top three always exists


def decode(network: ParserNetwork, vectors: Tensor, constraints: Constraints) -> list[Tree]:
    """One tree a sentence. Some action is legal in every state, and each one gets nearer the end."""
    search = GreedySearch(network, vectors, constraints)
    batch, length, _ = vectors.shape
    actions = torch.full((batch, 2 * length - 1), -1, device=vectors.device)
    rows = torch.arange(batch, device=vectors.device)
    for step in range(actions.shape[1]):
        rows = search.unfinished(rows)
        if not len(rows):
            break
        actions[rows, step] = chosen = search.scores(rows).argmax(-1)
        search.apply(rows, chosen)
    return [network.system.replay([action for action in row if action >= 0]) for row in actions.tolist()]


class GreedySearch:
    """The stacks, buffers and histories of a batch. Methods take the rows that are still running."""

    def __init__(self, network: ParserNetwork, vectors: Tensor, constraints: Constraints) -> None:
        batch, length, _ = vectors.shape
        self.network, self.lengths = network, constraints.lengths
        self.first, self.last, self.ahead = network.characters(vectors, self.lengths)
        self.boundaries = nn.functional.pad(constraints.boundaries, (0, 1))
        self.tag_scores = nn.functional.pad(constraints.tags, (0, 0, 0, 1))
        self.advice = HeadAdvice(network.heads(vectors, self.lengths), self.lengths) if network.heads else None
        self.buffer, self.tag, self.previous = self.lengths.new_zeros(3, batch)
        self.top = torch.full_like(self.lengths, _EMPTY - 1)
        self.word_is_open = torch.zeros_like(self.lengths, dtype=torch.bool)
        self.starts = self.lengths.new_zeros(batch, _EMPTY + length)
        self.words = vectors.new_zeros(batch, _EMPTY + length, self.first.shape[-1])
        self.subtrees = vectors.new_zeros(batch, _EMPTY + length, 2 * network.subtrees.width if network.subtrees else 0)
        self.hidden, self.cell = vectors.new_zeros(2, batch, self.ahead.shape[-1])
        self._top_three = torch.arange(-2, 1, device=vectors.device)

    def unfinished(self, rows: Tensor) -> Tensor:
        return rows[(self.buffer[rows] < self.lengths[rows]) | (self.top[rows] > _EMPTY)]

    def scores(self, rows: Tensor) -> Tensor:
        """(rows, actions), with minus infinity for illegal ones. Advances the history."""
        network, buffer, top = self.network, self.buffer[rows], self.top[rows]
        scores = network.output(self._state(rows, buffer, top)).nan_to_num(0, 0, 0).clamp(-1000, 1000)
        boundary, word_is_open = self.boundaries[rows, buffer], self.word_is_open[rows]
        can_read, can_close = buffer < self.lengths[rows], boundary > FORBIDDEN
        can_reduce = can_close & (top > _EMPTY)
        can_append = can_read & word_is_open & (boundary < FORCED)
        legal = torch.stack([can_append, can_read & (can_close | ~word_is_open), can_reduce, can_reduce], 1)
        by_kind = scores.new_zeros(len(rows), 4)
        if self.advice:
            advice = self.advice(rows, self.starts[rows, top - 1], self.starts[rows, top], buffer)
            by_kind = network.head_weight * advice.nan_to_num(0, 0, 0)
        by_kind[:, APPEND] -= boundary * (boundary > FORBIDDEN)
        scores += by_kind.masked_fill(~legal, -torch.inf)[:, network.kinds]
        tag_scores = self.tag_scores[rows, buffer]
        scores[:, 1 : 1 + tag_scores.shape[1]] += tag_scores
        return scores

    def apply(self, rows: Tensor, actions: Tensor) -> None:
        kinds = self.network.kinds[actions]
        self.previous[rows] = actions + 1
        self.word_is_open[rows] = reads = kinds <= SHIFT
        self._read(rows[reads], actions[reads], kinds[reads] == SHIFT)
        self._reduce(rows[~reads], actions[~reads], kinds[~reads] == LEFT)

    def _state(self, rows: Tensor, buffer: Tensor, top: Tensor) -> Tensor:
        network, items = self.network, (rows[:, None], top[:, None] + self._top_three)
        subtrees = self.subtrees[items][..., : network.subtrees.width] if network.subtrees else None
        state = network.state(self.words[items], subtrees, self.ahead[rows, buffer], self.previous[rows])
        if not network.history:
            return state
        hidden, cell = torch.lstm_cell(state, (self.hidden[rows], self.cell[rows]), *network.history.parameters())
        self.hidden[rows], self.cell[rows] = hidden, cell
        return state + hidden

    def _read(self, rows: Tensor, actions: Tensor, shifts: Tensor) -> None:
        network, buffer = self.network, self.buffer[rows]
        self.top[rows] = top = self.top[rows] + shifts
        self.starts[rows, top] = start = torch.where(shifts, buffer, self.starts[rows, top])
        self.tag[rows] = tag = torch.where(shifts, network.labels[actions], self.tag[rows])
        self.words[rows, top] = word = network.word(self.first[rows, start], self.last[rows, buffer], tag)
        if network.subtrees:
            self.subtrees[rows, top] = network.subtrees.leaf(word)
        self.buffer[rows] = buffer + 1

    def _reduce(self, rows: Tensor, actions: Tensor, leftward: Tensor) -> None:
        self.top[rows] = below = self.top[rows] - 1
        head, dependent = below + leftward, below + ~leftward
        self.starts[rows, below] = self.starts[rows, head]
        self.words[rows, below] = self.words[rows, head]
        if compose := self.network.subtrees:
            self.subtrees[rows, below] = compose(self.subtrees[rows, head], self.subtrees[rows, dependent], actions)
