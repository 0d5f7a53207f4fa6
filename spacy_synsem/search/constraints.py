"""Constraints that depend on a first search: which dictionary matches fit, and where a runaway word is cut."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..jit import jit
from .sentences import FORBIDDEN, FORCED, Analysis, Sentences

LONGEST_WORD = 16
MATCH_STRENGTH = 4.0  # see benchmarks/dictionary.py


def favour_matches(sentences: Sentences) -> Sentences:
    """With a bonus for a boundary at either edge of a match."""
    boundaries = np.append(sentences.boundaries, np.float32(FORCED))
    edges = sentences.matches[:, :2].ravel()
    boundaries[edges[boundaries[edges] == 0]] = MATCH_STRENGTH
    return replace(sentences, boundaries=boundaries[:-1])


def resolve_matches(sentences: Sentences, word_starts: np.ndarray) -> Sentences:
    """With each match made a word or dropped.

    A match fits if there is a boundary at both its edges. How its inside was cut does not count, so a long term is
    joined, while 和服 cannot take 服 from 服务. Of two that overlap, the longer wins, and then the first.
    """
    is_edge = np.zeros(len(sentences.codes) + 1, bool)
    is_edge[word_starts] = is_edge[sentences.bounds] = True
    fitting = sentences.matches[is_edge[sentences.matches[:, :2]].all(1)]
    fitting = fitting[np.argsort(fitting[:, 0] - fitting[:, 1], kind="stable")]
    boundaries, patterns = sentences.boundaries.copy(), sentences.patterns.copy()
    words = fitting[_force_matches(fitting, boundaries, patterns)]
    return replace(sentences, boundaries=boundaries, patterns=patterns, matches=fitting[:0], dictionary_words=words)


@jit
def _force_matches(matches: np.ndarray, boundaries: np.ndarray, patterns: np.ndarray) -> np.ndarray:
    is_taken, is_forced = np.zeros(len(boundaries), np.bool_), np.zeros(len(matches), np.bool_)
    for number in range(len(matches)):
        start, end = matches[number, 0], matches[number, 1]
        # No match that came earlier is shorter, so one that overlaps this covers an end of it.
        if not is_taken[start] and not is_taken[end - 1]:
            for position in range(start, end):
                is_taken[position], boundaries[position] = True, FORBIDDEN
            boundaries[start], patterns[start], is_forced[number] = FORCED, matches[number, 2], True
            if end < len(boundaries):
                boundaries[end] = FORCED
    return is_forced


def without_overlong_words(sentences: Sentences, decode: Callable[[Sentences], Analysis]) -> Analysis:
    """Decode, and again for as long as a boundary can be forced into a runaway word."""
    while True:
        analysis = decode(sentences)
        starts, ends = analysis.starts, np.append(analysis.starts[1:], len(sentences.codes))
        cuts: list[int] = []
        for word in np.flatnonzero(ends - starts > LONGEST_WORD).tolist():
            free = np.flatnonzero(abs(sentences.boundaries[starts[word] + 1 : ends[word]]) < FORCED)
            cuts.extend(starts[word] + 1 + free[LONGEST_WORD - 1 :: LONGEST_WORD])
        if not cuts:
            return analysis
        sentences = replace(sentences, boundaries=sentences.boundaries.copy())
        sentences.boundaries[cuts] = FORCED
