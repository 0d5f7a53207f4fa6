"""The parser's states along the oracle's path, as indices, so that training sees them all at once."""

from typing import NamedTuple

import numpy as np

from . import transitions as t
from .sentences import Analysis

_STEPS_ROUNDED_TO = 8  # PyTorch prepares its kernels anew for each shape


class Trace(NamedTuple):
    """Arrays are (sentences, steps, ...), for the state before each action. A *node* is a flat index into them."""

    actions: np.ndarray  # -1 in the padding
    previous: np.ndarray  # 1 + the action before, or 0
    legal: np.ndarray  # by kind of action
    buffer: np.ndarray  # the next character's position, or past the batch's last if there is none
    words: np.ndarray  # the top item's head word: its first and last position, likewise, and 1 + its SH action or 0
    stack: np.ndarray  # the nodes of the top three items, the top one last
    is_leaf: np.ndarray  # whether the top item is a single word
    reductions: np.ndarray  # (reductions, 4), lowest first: the node, its head and dependent nodes, and 1 + the action
    level_sizes: list[int]  # how many of those make a tree of each height

    @classmethod
    def of(cls, system: t.TransitionSystem, bounds: np.ndarray, gold: Analysis) -> "Trace":
        (_, table, finals), legal = t.follow_oracle(system, bounds, gold)
        firsts = 2 * bounds[:-1, None]
        steps = firsts + np.arange(-((firsts[:, 0] - finals).min() // _STEPS_ROUNDED_TO) * _STEPS_ROUNDED_TO)
        inside = steps < finals[:, None]
        rows = np.where(inside, steps, firsts)
        states, to_node = table[rows], np.arange(len(rows))[:, None] * rows.shape[1] - firsts
        previous, is_empty, nothing = states[..., t.ACTION], states[..., t.DEPTH] == 0, bounds[-1]
        words = states[..., t.WORD_FIRST : t.WORD_TAG + 1] + [0, 0, 2]
        words[is_empty] = nothing, nothing, 0
        second, levels = states[..., t.BELOW], states[..., t.LEVEL].ravel()
        nodes = np.stack([rows, states[..., t.HEAD], states[..., t.DEPENDENT]], -1) + to_node[..., None]
        reductions = np.column_stack([nodes.reshape(-1, 3), previous.ravel()])
        return cls(
            np.where(inside, table[rows + 1, t.ACTION] - 1, -1),
            previous,
            legal[rows],
            np.where(states[..., t.BUFFER] < bounds[1:, None], states[..., t.BUFFER], nothing),
            words,
            np.stack([table[second, t.BELOW], second, rows], -1) + to_node[..., None],
            ~is_empty & (states[..., t.LEVEL] == 0),
            reductions[levels.argsort(kind="stable")[(levels == 0).sum() :]],
            np.bincount(levels)[1:].tolist(),
        )
