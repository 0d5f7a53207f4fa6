"""The arc-standard transition system over characters (Liu et al., section 2): its rules, oracle and greedy steps.

The actions are numbered AP, then SH(tag), RL(relation) and RR(relation). SH starts a word with the next character, and
AP adds the next character to it. RL makes the second stack item a dependent of the top one, and RR the top one a
dependent of the second.

Every action puts a new item on top of the stack, so a state is one row of a table that points to earlier rows. A
sentence of n characters has 2n rows, from twice its first position on: the empty stack, and then one for each action.
"""

from typing import NamedTuple

import numpy as np

from ..jit import jit, jit_in_place
from .sentences import FORBIDDEN, FORCED, Analysis

APPEND, SHIFT, LEFT, RIGHT = range(4)
# A state's columns: 1 + the action that led to it, or 0; the next character's position; the stack's depth and second
# item; the top item's head word; and, after a reduction, the two items that it joined and the height of its tree.
ACTION, BUFFER, DEPTH, BELOW, WORD_FIRST, WORD_LAST, WORD_TAG, HEAD, DEPENDENT, LEVEL, _WIDTH = range(11)
_DOUBT = 0.01  # keeps a confident mistake of head selection from vetoing an action


class TransitionSystem(NamedTuple):
    tag_count: int
    relation_count: int

    @property
    def action_count(self) -> int:
        return 1 + self.tag_count + 2 * self.relation_count

    def kinds(self) -> np.ndarray:
        return np.repeat(np.arange(4), [1, self.tag_count, self.relation_count, self.relation_count])


class States(NamedTuple):
    """Where the search stands in each sentence of a batch."""

    bounds: np.ndarray  # as in `Sentences`
    table: np.ndarray
    current: np.ndarray  # by sentence, a row of the table

    @classmethod
    def start(cls, bounds: np.ndarray) -> "States":
        table, firsts = np.zeros((2 * bounds[-1], _WIDTH), np.int64), 2 * bounds[:-1]
        table[firsts, BUFFER] = bounds[:-1]
        table[firsts, BELOW] = table[firsts, HEAD] = table[firsts, DEPENDENT] = firsts
        return cls(bounds, table, firsts)

    def analysis(self, system: TransitionSystem) -> Analysis:
        """The words and trees, once every sentence is finished."""
        words = _read_words(*self, *system)
        return Analysis(words[0], words[1], words[0].searchsorted(words[2]), words[3])


def follow_oracle(system: TransitionSystem, bounds: np.ndarray, gold: Analysis) -> tuple[States, np.ndarray]:
    """The states that build these projective trees, reducing early, and for each which kinds of action are legal."""
    states = States.start(bounds)
    legal = np.ones((len(states.table), 4), bool)
    if not _follow_oracle(*states, *system, *gold, legal):
        raise ValueError("The heads do not form one projective tree a sentence.")
    return states, legal


@jit_in_place
def _kind(action: int, tag_count: int, relation_count: int) -> int:
    return int(action > 0) + int(action > tag_count) + int(action > tag_count + relation_count)


@jit_in_place
def _legal(table: np.ndarray, state: int, end: int, boundary: float, tag_count: int) -> tuple[bool, bool, bool, bool]:
    """By kind of action, given the score of a boundary before the next character.

    Some action is legal in every unfinished state, and each one gets nearer the end.
    """
    can_read, word_is_open = table[state, BUFFER] < end, 0 < table[state, ACTION] <= 1 + tag_count
    can_close = not can_read or not word_is_open or boundary > FORBIDDEN
    can_reduce = can_close and table[state, DEPTH] > 1
    return can_read and word_is_open and boundary < FORCED, can_read and can_close, can_reduce, can_reduce


@jit_in_place
def _apply(table: np.ndarray, top: int, action: int, tag_count: int, relation_count: int) -> int:
    kind, new, second = _kind(action, tag_count, relation_count), top + 1, table[top, BELOW]
    head, dependent = (second, top) if kind == RIGHT else (top, second)
    for column in range(_WIDTH):
        table[new, column] = table[head, column]
    table[new, ACTION], table[new, BUFFER] = action + 1, table[top, BUFFER] + (kind <= SHIFT)
    if kind <= SHIFT:
        table[new, WORD_LAST], table[new, LEVEL] = table[top, BUFFER], 0
    if kind == SHIFT:
        table[new, WORD_FIRST], table[new, WORD_TAG] = table[top, BUFFER], action - 1
        table[new, DEPTH], table[new, BELOW] = table[top, DEPTH] + 1, top
    elif kind != APPEND:
        table[new, DEPTH], table[new, BELOW] = table[top, DEPTH] - 1, table[second, BELOW]
        table[new, HEAD], table[new, DEPENDENT] = head, dependent
        table[new, LEVEL] = 1 + max(table[top, LEVEL], table[second, LEVEL])
    return new


@jit_in_place
def _is_finished(bounds: np.ndarray, table: np.ndarray, current: np.ndarray, sentence: int) -> bool:
    return table[current[sentence], BUFFER] == bounds[sentence + 1] and table[current[sentence], DEPTH] == 1


@jit
def _follow_oracle(
    bounds: np.ndarray,
    table: np.ndarray,
    current: np.ndarray,
    tag_count: int,
    relation_count: int,
    starts: np.ndarray,
    tags: np.ndarray,
    heads: np.ndarray,
    relations: np.ndarray,
    legal: np.ndarray,
) -> bool:
    word_at, waiting = np.full(bounds[-1], -1), np.zeros(len(starts), np.int64)
    for word in range(len(starts)):
        word_at[starts[word]] = word
        waiting[heads[word]] += heads[word] != word
    for sentence in range(len(current)):
        end = bounds[sentence + 1]
        while not _is_finished(bounds, table, current, sentence):
            state = current[sentence]
            buffer, can = table[state, BUFFER], _legal(table, state, end, np.float32(0), tag_count)
            top, second = word_at[table[state, WORD_FIRST]], word_at[table[table[state, BELOW], WORD_FIRST]]
            if buffer < end and word_at[buffer] < 0:
                action = 0
            elif can[LEFT] and heads[second] == top:
                action, waiting[top] = 1 + tag_count + relations[second], waiting[top] - 1
            elif can[RIGHT] and heads[top] == second and not waiting[top]:
                action, waiting[second] = 1 + tag_count + relation_count + relations[top], waiting[second] - 1
            elif buffer < end:
                action = 1 + tags[word_at[buffer]]
            else:
                return False
            for kind in range(4):
                legal[state, kind] = can[kind]
            current[sentence] = _apply(table, state, action, tag_count, relation_count)
    return True


@jit
def _read_words(
    bounds: np.ndarray, table: np.ndarray, current: np.ndarray, tag_count: int, relation_count: int
) -> np.ndarray:
    """(4, words): where each starts, its tag, where its head starts, and its relation."""
    words, word_at, count = np.zeros((4, bounds[-1]), np.int64), np.empty(bounds[-1], np.int64), 0
    for sentence in range(len(current)):
        for state in range(2 * bounds[sentence] + 1, current[sentence] + 1):
            action, first = table[state, ACTION] - 1, table[state, WORD_FIRST]
            kind = _kind(action, tag_count, relation_count)
            if kind == SHIFT:
                words[0, count], words[1, count], words[2, count] = first, action - 1, first
                word_at[first], count = count, count + 1
            elif kind != APPEND:
                word = word_at[table[table[state, DEPENDENT], WORD_FIRST]]
                words[2, word], words[3, word] = first, (action - 1 - tag_count) % relation_count
    return words[:, :count]


@jit_in_place
def rewind(
    bounds: np.ndarray,
    table: np.ndarray,
    current: np.ndarray,
    tag_count: int,
    relation_count: int,
    boundaries: np.ndarray,
    patterns: np.ndarray,
    allowed: np.ndarray,
) -> None:
    """Take each sentence back to before its first action that these constraints forbid."""
    for sentence in range(len(current)):
        end = bounds[sentence + 1]
        for state in range(2 * bounds[sentence], current[sentence]):
            action, buffer = table[state + 1, ACTION] - 1, min(table[state, BUFFER], end - 1)
            kind = _kind(action, tag_count, relation_count)
            if not _legal(table, state, end, boundaries[buffer], tag_count)[kind] or (
                kind == SHIFT and not allowed[patterns[buffer], action - 1]
            ):
                current[sentence] = state
                break


@jit_in_place
def step(
    count: int,
    bounds: np.ndarray,
    table: np.ndarray,
    current: np.ndarray,
    tag_count: int,
    relation_count: int,
    boundaries: np.ndarray,
    patterns: np.ndarray,
    allowed: np.ndarray,
    arcs: np.ndarray,
    arc_rows: np.ndarray,
    head_weight: float,
    queue: np.ndarray,
    lanes: np.ndarray,
    outputs: np.ndarray,
    characters: np.ndarray,
    actions: np.ndarray,
    memory: np.ndarray,
    inputs: np.ndarray,
    word: int,
    subtree: int,
    history: int,
) -> int:
    """All that happens between two calls of the network. It gives the number of lanes that are now in use.

    The sentences `lanes[:count]` take their best legal action by the scores in `outputs`, and the rest of that row goes
    into `memory`, whose last row is zero. Finished ones hand their lanes to those in `queue`, whose first item counts
    the others. Then `inputs` is filled. `ParserNetwork` describes the rows, and the last three arguments are widths.
    """
    kept, replace, add, zero = (
        0,
        np.bool_(False),
        np.bool_(True),
        np.int64(0),
    )  # as literals, each mix would compile apart
    for lane in range(count):
        sentence = lanes[lane]
        state, end = current[sentence], bounds[sentence + 1]
        _add(outputs, lane, outputs.shape[1] - memory.shape[1], memory, state, zero, memory.shape[1], replace)
        buffer = min(table[state, BUFFER], end - 1)
        legal = _legal(table, state, end, boundaries[buffer], tag_count)
        read, left, right = _advise(table, state, end, arcs, arc_rows, head_weight) if head_weight else (0.0, 0.0, 0.0)
        best, best_score = -1, -np.inf
        for kind in range(4):
            if legal[kind]:
                first = 0 if kind == APPEND else 1 if kind == SHIFT else 1 + tag_count + (kind - LEFT) * relation_count
                size = 1 if kind == APPEND else tag_count if kind == SHIFT else relation_count
                action = first + _best_label(
                    outputs, lane, first, size, allowed, patterns[buffer] if kind == SHIFT else -1
                )
                score = outputs[lane, action] + (left if kind == LEFT else right if kind == RIGHT else read)
                score -= max(boundaries[buffer], 0) if kind == APPEND else 0
                if score > best_score or best < 0:
                    best, best_score = action, score
        current[sentence] = _apply(table, state, best, tag_count, relation_count)
        if not _is_finished(bounds, table, current, sentence):
            lanes[kept], kept = sentence, kept + 1
    while kept < len(lanes) and queue[0]:
        sentence, queue[0] = queue[queue[0]], queue[0] - 1
        if not _is_finished(bounds, table, current, sentence):
            lanes[kept], kept = sentence, kept + 1

    ahead, nothing = characters.shape[1] - 2 * word, np.int64(-1)
    for lane in range(kept):
        top = item = current[lanes[lane]]
        for place in range(2, -1, -1):
            is_empty, at = table[item, DEPTH] == 0, place * word
            _add(characters, nothing if is_empty else table[item, WORD_FIRST], zero, inputs, lane, at, word, replace)
            _add(characters, nothing if is_empty else table[item, WORD_LAST], word, inputs, lane, at, word, add)
            _add(actions, 0 if is_empty else 2 + table[item, WORD_TAG], zero, inputs, lane, at, word, add)
            if place < 2:
                _add(
                    memory,
                    nothing if is_empty else item,
                    zero,
                    inputs,
                    lane,
                    3 * word + place * subtree,
                    subtree,
                    replace,
                )
            item = table[item, BELOW]
        at, action = 3 * word + 2 * subtree, table[top, ACTION]
        buffer = table[top, BUFFER] if table[top, BUFFER] < bounds[lanes[lane] + 1] else nothing
        _add(actions, action, word, inputs, lane, at, ahead + 5 * subtree, replace)
        _add(characters, buffer, 2 * word, inputs, lane, at, ahead, add)
        at += ahead + 5 * subtree
        for place in range(4):
            child = table[top, HEAD + place % 2] if table[top, LEVEL] else nothing
            _add(memory, child, place // 2 * subtree, inputs, lane, at + place * subtree, subtree, replace)
        at += 4 * subtree
        _add(memory, top - 1 if action else nothing, 2 * subtree, inputs, lane, at, 2 * history, replace)
        if subtree:
            at, is_leaf = at + 2 * history, action > 0 and table[top, LEVEL] == 0
            for column in range(word):
                inputs[lane, at + column] = inputs[lane, 2 * word + column] * is_leaf
            inputs[lane, at + word] = is_leaf
    return kept


@jit_in_place
def _advise(
    table: np.ndarray, state: int, end: int, arcs: np.ndarray, arc_rows: np.ndarray, weight: float
) -> tuple[float, float, float]:
    """Head selection's log probability for reading on, a left arc and a right arc.

    By the words' first positions, `arcs[:, arc_rows[dependent] + head]` has the probability of that arc, and the
    probability that nothing from the dependent's position on has that head.
    """
    left = right = 0.0
    if table[state, DEPTH] > 1:
        top, second, buffer = table[state, WORD_FIRST], table[table[state, BELOW], WORD_FIRST], table[state, BUFFER]
        left, right = arcs[0, arc_rows[second] + top], arcs[0, arc_rows[top] + second]
        right *= arcs[1, arc_rows[buffer] + top] if buffer < end else 1.0
    read = max(1 - left - right, 0.0)
    return weight * np.log(read + _DOUBT), weight * np.log(left + _DOUBT), weight * np.log(right + _DOUBT)


@jit_in_place
def _best_label(scores: np.ndarray, row: int, first: int, size: int, allowed: np.ndarray, pattern: int) -> int:
    """Of those that the pattern allows, if there is one. Even scores that are NaN give a label."""
    best, best_score = -1, np.float32(-np.inf)
    for label in range(size):
        score = scores[np.uint64(row), np.uint64(first + label)]
        if (score > best_score or best < 0) and (pattern < 0 or allowed[pattern, label]):
            best, best_score = label, score
    return best


@jit_in_place
def _add(
    source: np.ndarray, row: int, start: int, target: np.ndarray, into: int, at: int, size: int, keeps: bool
) -> None:
    """Add part of a row to part of another, or replace it unless `keeps`."""
    for column in range(np.uint64(size)):  # unsigned, so that no check for a negative index keeps it from vectorizing
        value = source[row, np.uint64(start) + column]
        target[into, np.uint64(at) + column] = value + target[into, np.uint64(at) + column] if keeps else value
