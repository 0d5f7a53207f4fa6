"""Greedy parsing of a batch. Many sentences step together, each in a lane, with one call of the network a step."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from . import transitions
from .sentences import Analysis, Group, Sentences
from .transitions import States, TransitionSystem

_LANES = 96
# Given the step's input and output array, a function that runs it on so many of their first rows.
BindStep = Callable[[np.ndarray, np.ndarray], Callable[[int], None]]


class Widths(NamedTuple):
    """Of a word's vector, a subtree's state and the history's state. 0 is switched off."""

    word: int
    subtree: int
    history: int

    def inputs(self, ahead: int) -> list[int]:
        """Of the parts of a row that `Decoder.step` takes."""
        word, subtree, history = self
        return [3 * word + 2 * subtree, ahead, 5 * subtree, *[2 * subtree] * 2, *[history] * 2, subtree and word + 1]


class HeadAdvice(NamedTuple):
    """What head selection thinks of every arc. `transitions._advise` describes the arrays."""

    arcs: np.ndarray = np.zeros((2, 0), np.float32)
    rows: np.ndarray = np.zeros(0, np.int64)
    weight: float = 0.0

    @classmethod
    def of(cls, sentences: Sentences, groups: Iterable[tuple[Group, np.ndarray]], weight: float) -> "HeadAdvice":
        """From each group's probabilities, (sentences, dependent, head)."""
        parts, rows, size = [], np.empty(len(sentences.codes), np.int64), 0
        for group, arcs in groups:
            arcs = arcs * group.inside[..., None]
            parts.append(np.stack([arcs, (1 - arcs)[:, ::-1].cumprod(1)[:, ::-1]]).reshape(2, -1))
            own = size + np.arange(0, arcs.size, arcs.shape[2]).reshape(arcs.shape[:2]) - group.firsts[:, None]
            rows[group.positions[group.inside]], size = own[group.inside], size + arcs.size
        return cls(np.concatenate(parts, 1), rows, float(weight))


class GreedySearch:
    """It can be run again with stricter constraints, and then goes on from each sentence's first difference."""

    def __init__(
        self,
        system: TransitionSystem,
        widths: Widths,
        bounds: np.ndarray,
        tables: tuple[np.ndarray, np.ndarray],
        bind_step: BindStep,
        advice: HeadAdvice,
    ) -> None:
        """`tables` are `Decoder.characters`, with its row for no character, and `Decoder.actions`."""
        self._system, self._widths, self._tables, self._advice = system, widths, tables, advice
        self._states, self._lanes = States.start(bounds), np.zeros(min(_LANES, len(bounds) - 1), np.int64)
        self._memory = np.empty((len(self._states.table) + 1, 2 * (widths.subtree + widths.history)), np.float32)
        self._memory[-1] = 0
        sizes = sum(widths.inputs(tables[0].shape[1] - 2 * widths.word)), system.action_count + self._memory.shape[1]
        self._inputs, self._outputs = (np.zeros((len(self._lanes), size), np.float32) for size in sizes)
        self._step = bind_step(self._inputs, self._outputs)

    def run(self, sentences: Sentences, allowed: np.ndarray) -> Analysis:
        """`allowed` is (patterns, tags)."""
        states, count = self._states, 0
        rules = (*states, *self._system, sentences.boundaries, sentences.patterns, allowed)
        transitions.rewind(*rules)
        # Those with the most left to read go first, so that few lanes stand empty at the end.
        unread = states.bounds[1:] - states.table[states.current, transitions.BUFFER]
        queue = np.append(len(unread), unread.argsort())
        arrays = (queue, self._lanes, self._outputs, *self._tables, self._memory, self._inputs)
        arguments = (*rules, *self._advice, *arrays, *self._widths)
        while count := transitions.step(count, *arguments):
            self._step(count)
        return states.analysis(self._system)
