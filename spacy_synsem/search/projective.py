"""Making training trees projective."""

import numpy as np

from ..jit import jit


@jit
def projectivize(heads: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Lift the shortest crossing arc to the grandparent until none is left (Nivre and Nilsson, 2005).

    `bounds` has each sentence's first word, and the end. Each sentence must be one tree.
    """
    heads = heads.copy()
    for sentence in range(len(bounds) - 1):
        while True:
            shortest = -1
            for word in range(bounds[sentence], bounds[sentence + 1]):
                is_shorter = shortest < 0 or abs(heads[word] - word) < abs(heads[shortest] - shortest)
                if is_shorter and _is_crossing(heads, word):
                    shortest = word
            if shortest < 0:
                break
            heads[shortest] = heads[heads[shortest]]
    return heads


@jit
def _is_crossing(heads: np.ndarray, word: int) -> bool:
    head = heads[word]
    for between in range(min(word, head) + 1, max(word, head)):
        ancestor = between
        while ancestor != head and heads[ancestor] != ancestor:
            ancestor = heads[ancestor]
        if ancestor != head:
            return True
    return False
