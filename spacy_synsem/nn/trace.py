"""The parser's states along the oracle's path, as indices, so that training sees them all at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .transitions import APPEND, LEFT, SHIFT, TransitionSystem, Tree


class Composition(NamedTuple):
    """A reduction. Nodes are numbered 1 + the step that made them; 0 is an empty stack slot."""

    level: int
    node: int
    head: int
    dependent: int
    action: int


@dataclass(frozen=True)
class Trace:
    actions: list[int]
    # One row a step, as things stand before it:
    buffer: list[int]  # the position of the next character
    words: list[list[int]]  # the nodes at which the top three items' head words were last extended
    subtrees: list[list[int]]  # the nodes of the top three items
    legal: list[tuple[bool, bool, bool, bool]]  # by kind of action
    # One row a step, for the node that it makes:
    leaves: list[tuple[int, int, int]]  # first position, last position and tag of the newest word
    compositions: list[Composition]
    head_positions: np.ndarray  # by position: where the head starts, or itself for the root and inside words

    @classmethod
    def of(cls, system: TransitionSystem, tree: Tree, length: int) -> "Trace":
        head_positions = np.arange(length)
        head_positions[tree.starts] = np.take(tree.starts, tree.heads)
        trace = cls(system.oracle(tree, length), [], [], [], [], [], [], head_positions)
        words, subtrees, levels = [0] * 3, [0] * 3, [0] * 3
        position, first, tag, word_is_open = 0, 0, 0, False
        for node, action in enumerate(trace.actions, 1):
            can_read, can_reduce = position < length, len(words) > 4
            trace.buffer.append(position)
            trace.words.append(words[-3:])
            trace.subtrees.append(subtrees[-3:])
            trace.legal.append((can_read and word_is_open, can_read, can_reduce, can_reduce))
            kind, label = system.actions[action]
            word_is_open = kind <= SHIFT
            if kind == SHIFT:
                first, tag = position, label
                words.append(node)
                subtrees.append(node)
                levels.append(0)
            elif kind == APPEND:
                words[-1] = subtrees[-1] = node
            else:
                slot = -2 if kind == LEFT else -1
                words.pop(slot)
                dependent = subtrees.pop(slot)
                levels.append(max(levels.pop(), levels.pop()) + 1)
                trace.compositions.append(Composition(levels[-1], node, subtrees[-1], dependent, action))
                subtrees[-1] = node
            position += word_is_open
            trace.leaves.append((first, position - 1, tag))
        return trace
