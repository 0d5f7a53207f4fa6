"""Hash tables in one array, which NumPy builds and the compiled interpreter reads."""

from collections.abc import Sequence

import numpy as np

MULTIPLIER = -0x61C8864680B583EB  # odd, so multiplying by it loses nothing
VALUE_BITS = 13
SPARE_SLOTS = 256  # at the end, so that probing never wraps round


def word_keys(words: Sequence[str]) -> np.ndarray:
    """The key of each folded word. The interpreter computes the same from a token's code points."""
    keys = np.ones(len(words), np.int64)
    if words:
        for codes in np.array(words).view(np.int32).reshape(len(words), -1).T:
            keys = np.where(codes > 0, keys * MULTIPLIER + codes, keys)
    return keys


def hash_table(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Open addressing. A slot holds the top bits of the scrambled key, and a positive value below them."""
    if len(values) and values.max() >> VALUE_BITS:
        raise ValueError(f"A hash table holds values below {1 << VALUE_BITS}.")
    size, scrambled = 3 * len(keys), keys * MULTIPLIER
    slots = (scrambled >> 33 & 0x7FFFFFFF) * size >> 31
    order, ranks = slots.argsort(), np.arange(len(keys))
    table = np.zeros(size + SPARE_SLOTS, np.int64)
    table[np.maximum.accumulate(slots[order] - ranks) + ranks] = (scrambled >> VALUE_BITS << VALUE_BITS | values)[order]
    return table
