"""Viterbi and forward-backward for a linear-chain CRF over BMES x tag.

Emissions are (sentences, length, 4, tags). Inside a word the tag cannot change, and between words only the two tags
matter. So a step costs tags^2 + 4 * tags rather than (4 * tags)^2, and impossible transitions have no score at all.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..jit import jit
from .sentences import FORBIDDEN, FORCED, Group

# In this order, the four places are the grid [opens a word?][closes a word?], flattened.
MIDDLE, END, BEGIN, SINGLE = range(4)
# The rows of the transition matrix, after one for each tag of the word before.
AFTER_BEGIN, FIRST, LAST = -3, -2, -1  # B to M or E, as against M to M or E; a sentence's first and last tag
PARAMETERS = ("between", "after_begin", "first", "last")
_LARGEST_TRANSITION = 50.0
_LARGEST_EMISSION = np.float32(1000)
_NEVER = np.float32(-np.inf)


class Constraints(NamedTuple):
    boundaries: np.ndarray  # by position, as in `Sentences`
    patterns: np.ndarray  # by position, a number into `allowed`
    allowed: np.ndarray  # (patterns, 4, tags), bool

    @classmethod
    def none(cls, length: int, tag_count: int) -> "Constraints":
        return cls(np.zeros(length, np.float32), np.zeros(length, np.int64), np.ones((1, 4, tag_count), bool))


def transition_matrix(parameters: Sequence[np.ndarray]) -> np.ndarray:
    """From the arrays that PARAMETERS names. It is bounded, so that its exponential is finite."""
    return np.nan_to_num(np.vstack(parameters).astype(np.float32)).clip(-_LARGEST_TRANSITION, _LARGEST_TRANSITION)


def best_paths(
    emissions: np.ndarray, transitions: np.ndarray, group: Group, constraints: Constraints, tags: np.ndarray
) -> None:
    """Write into `tags`, by position, the tag of the word that starts there, or -1. Constraints always hold."""
    _viterbi(emissions, transitions, group.firsts, group.lengths, *constraints, tags)


def label_probabilities(
    emissions: np.ndarray, transitions: np.ndarray, group: Group, constraints: Constraints
) -> np.ndarray:
    """Of each label at each position, shaped like the emissions."""
    probabilities = np.zeros_like(emissions)
    arguments = (_exponentiate(emissions), np.exp(transitions, dtype=float), group.firsts, group.lengths)
    _forward_backward(*arguments, *constraints, 1.0, probabilities, np.zeros((0, 0)))
    return probabilities


def loss_and_gradients(
    emissions: np.ndarray, transitions: np.ndarray, group: Group, gold: Constraints
) -> tuple[float, np.ndarray, np.ndarray]:
    """Minus the log probability of all paths that agree with `gold`; its gradients for emissions and transitions."""
    arguments = (_exponentiate(emissions), np.exp(transitions, dtype=float), group.firsts, group.lengths)
    gradients = np.zeros_like(emissions), np.zeros(transitions.shape)
    every = _forward_backward(*arguments, *Constraints.none(len(gold.patterns), emissions.shape[3]), 1.0, *gradients)
    return every - _forward_backward(*arguments, *gold, -1.0, *gradients), *gradients


def _exponentiate(emissions: np.ndarray) -> np.ndarray:
    """Scaled at each position, which changes no probability. No label is quite impossible."""
    weights = emissions - emissions.max((2, 3), keepdims=True)
    return np.exp(np.fmax(weights, np.float32(-80), out=weights), out=weights)


@jit
def _viterbi(
    emissions: np.ndarray,
    transitions: np.ndarray,
    firsts: np.ndarray,
    lengths: np.ndarray,
    boundaries: np.ndarray,
    patterns: np.ndarray,
    allowed: np.ndarray,
    tags: np.ndarray,
) -> None:
    _, longest, _, count = emissions.shape
    scores, entering = np.empty((longest, 4, count), np.float32), np.empty((2, count), np.float32)
    # The range of each tag's transitions, to skip a tag that is too far behind to come before any other.
    lows, highs = np.empty(count, np.float32), np.empty(count, np.float32)
    for before in range(count):
        low = high = transitions[before, 0]
        for tag in range(count):
            low, high = min(low, transitions[before, tag]), max(high, transitions[before, tag])
        lows[before], highs[before] = low, high
    for row in range(len(firsts)):
        for tag in range(count):
            entering[0, tag], entering[1, tag] = _NEVER, transitions[FIRST, tag]
        for step in range(lengths[row]):
            boundary, pattern = boundaries[firsts[row] + step], patterns[firsts[row] + step]
            for place in range(4):
                opens = place >= BEGIN
                cost = min(boundary if opens else -boundary, np.float32(0))
                cost = _NEVER if cost <= FORBIDDEN else cost
                own, emitted = scores[step, place], emissions[row, step, place]
                before_it, fits = entering[place // 2], allowed[pattern, place]
                for tag in range(count):
                    emission = emitted[tag] if emitted[tag] > -_LARGEST_EMISSION else -_LARGEST_EMISSION  # NaN too
                    emission = emission if emission < _LARGEST_EMISSION else _LARGEST_EMISSION
                    own[tag] = before_it[tag] + emission + cost if fits[tag] else _NEVER
            floor = _NEVER
            for tag in range(count):
                entering[0, tag] = max(
                    scores[step, MIDDLE, tag], scores[step, BEGIN, tag] + transitions[AFTER_BEGIN, tag]
                )
                entering[1, tag] = _NEVER
                floor = max(floor, max(scores[step, END, tag], scores[step, SINGLE, tag]) + lows[tag])
            for before in range(count):
                closed = max(scores[step, END, before], scores[step, SINGLE, before])
                if closed > _NEVER and closed + highs[before] >= floor:
                    own, onward = entering[1], transitions[before]
                    for tag in range(count):
                        own[tag] = closed + onward[tag] if closed + onward[tag] > own[tag] else own[tag]
        opens, tag = True, -1
        for step in range(lengths[row] - 1, -1, -1):
            if opens:  # so a word ends here
                best, following = _NEVER, tag
                for before in range(count):
                    score = transitions[LAST, before] if following < 0 else transitions[before, following]
                    score += max(scores[step, END, before], scores[step, SINGLE, before])
                    if score > best or before == 0:
                        best, tag = score, before
                opens = scores[step, SINGLE, tag] > scores[step, END, tag]
            else:
                opens = scores[step, BEGIN, tag] + transitions[AFTER_BEGIN, tag] > scores[step, MIDDLE, tag]
            tags[firsts[row] + step] = tag if opens or step == 0 else -1


@jit
def _forward_backward(
    weights: np.ndarray,
    transitions: np.ndarray,
    firsts: np.ndarray,
    lengths: np.ndarray,
    boundaries: np.ndarray,
    patterns: np.ndarray,
    allowed: np.ndarray,
    sign: float,
    probabilities: np.ndarray,
    counts: np.ndarray,
) -> float:
    """The log partition, from exponentiated scores. Each step's sums are scaled to 1, and the scales multiply to it.

    It adds `sign` times the labels' probabilities, and the transitions' expected counts unless that array is empty.
    """
    _, longest, _, count = weights.shape
    own, forward = np.empty((longest, 4, count)), np.empty((longest, 4, count))
    entering, leaving, reverse = np.empty((2, count)), np.empty((2, count)), np.empty((count, count))
    for before in range(count):
        for tag in range(count):
            reverse[tag, before] = transitions[before, tag]
    total = 0.0
    for row in range(len(firsts)):
        for tag in range(count):
            entering[0, tag], entering[1, tag] = 0.0, transitions[FIRST, tag]
        last = lengths[row] - 1
        for step in range(last + 1):
            boundary, pattern, scale = boundaries[firsts[row] + step], patterns[firsts[row] + step], 0.0
            for place in range(4):
                opens, closes = place // 2, place % 2
                fits = (boundary > FORBIDDEN if opens else boundary < FORCED) and (closes == 1 or step < last)
                for tag in range(count):
                    weight = np.float64(weights[row, step, place, tag]) * (fits and allowed[pattern, place, tag])
                    own[step, place, tag] = weight * transitions[LAST, tag] if step == last else weight
                    forward[step, place, tag] = own[step, place, tag] * entering[opens, tag]
                    scale += forward[step, place, tag]
            total += np.log(scale)
            for place in range(4):
                for tag in range(count):
                    own[step, place, tag] *= 1 / scale
                    forward[step, place, tag] *= 1 / scale
            for tag in range(count):
                entering[0, tag] = (
                    forward[step, MIDDLE, tag] + forward[step, BEGIN, tag] * transitions[AFTER_BEGIN, tag]
                )
                entering[1, tag] = 0.0
            for before in range(count):
                closed = forward[step, END, before] + forward[step, SINGLE, before]
                if closed:
                    for tag in range(count):
                        entering[1, tag] += closed * transitions[before, tag]
        # From here on, `entering` sums what follows by [opens a word?], and `leaving` by [closes a word?].
        for step in range(last, -1, -1):
            for tag in range(count):
                leaving[0, tag], leaving[1, tag] = entering[0, tag] * (step < last), step == last
            for tag in range(count if step < last else 0):
                opening = entering[1, tag]
                if opening:
                    for before in range(count):
                        leaving[1, before] += opening * reverse[tag, before]
            for before in range(count if step < last and len(counts) else 0):
                closed = forward[step, END, before] + forward[step, SINGLE, before]
                if closed:
                    for tag in range(count):
                        counts[before, tag] += sign * closed * transitions[before, tag] * entering[1, tag]
            for tag in range(count):
                entering[0, tag] = entering[1, tag] = 0.0
            for place in range(4):
                for tag in range(count):
                    onward = leaving[place % 2, tag] * (transitions[AFTER_BEGIN, tag] if place == BEGIN else 1.0)
                    forward[step, place, tag] *= sign * onward
                    probabilities[row, step, place, tag] += forward[step, place, tag]
                    entering[place // 2, tag] += own[step, place, tag] * onward
            for tag in range(count if len(counts) else 0):
                counts[AFTER_BEGIN, tag] += forward[step, BEGIN, tag]
        for tag in range(count if len(counts) else 0):
            counts[FIRST, tag] += forward[0, BEGIN, tag] + forward[0, SINGLE, tag]
            counts[LAST, tag] += forward[last, END, tag] + forward[last, SINGLE, tag]
    return total
