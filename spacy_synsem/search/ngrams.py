"""Finding character n-grams in the embedding tables and the word list."""

import numpy as np

from ..jit import jit

CODE_POINTS = 0x110000
_KEY_RANGE = 8_000_000_000_009  # times CODE_POINTS, still an int64; exact for one or two characters
_SHORTEST = 2
WORD_LENGTHS = range(_SHORTEST, 7)
_COUNT_EDGES, _SHARE_EDGES = (2, 4, 16), (0.25, 0.6, 0.9)
GRADES = (len(_COUNT_EDGES) + 1) * (len(_SHARE_EDGES) + 1)
PLACES = sum(WORD_LENGTHS)  # of a character in a word of any length
MOST_KINDS = 15


class NgramIndex:
    """A hash table from an n-gram to its row. Row 0, whose key is -1, stands for all that it lacks."""

    def __init__(self, keys: np.ndarray) -> None:
        self._slots, self._keys = np.zeros(1 << (2 * len(keys)).bit_length(), np.int32), np.array(keys)
        _fill(self._slots, self._keys)

    def rows(self, codes: np.ndarray, order: int, before: int = 0) -> np.ndarray:
        """For the n-gram that starts at each position of (sentences, length), and at `before` more in front."""
        return _find(self._slots, self._keys, ngram_keys(codes, order, before))


@jit
def ngram_keys(codes: np.ndarray, order: int, before: int) -> np.ndarray:
    """Outside the array, as in its padding, the code is 0."""
    count, length = codes.shape
    keys = np.empty((count, before + length), np.int64)
    for row in range(count):
        for start in range(-before, length):
            key = 0
            for position in range(start, start + order):
                key = (key * CODE_POINTS + (codes[row, position] if 0 <= position < length else 0)) % _KEY_RANGE
            keys[row, before + start] = key
    return keys


@jit
def _slot_of(slots: np.ndarray, keys: np.ndarray, key: int) -> int:
    mask = len(slots) - 1
    slot = (key * 0x2545F4914F6CDD1D >> 36) & mask
    while slots[slot] and keys[slots[slot]] != key:
        slot = (slot + 1) & mask
    return slot


@jit
def _fill(slots: np.ndarray, keys: np.ndarray) -> None:
    for row in range(1, len(keys)):
        slots[_slot_of(slots, keys, keys[row])] = row


@jit
def _find(slots: np.ndarray, keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    for row in range(wanted.shape[0]):
        for column in range(wanted.shape[1]):
            wanted[row, column] = slots[_slot_of(slots, keys, wanted[row, column])]
    return wanted


def grade_bits(counts: np.ndarray) -> np.ndarray:
    """One of GRADES bits, by how often a string was a word and for what share of its occurrences. None if never."""
    as_word, as_string = counts.T
    often = sum(as_word >= edge for edge in _COUNT_EDGES)
    surely = sum(as_word >= np.float32(edge) * as_string.astype(np.float32) for edge in _SHARE_EDGES)
    return ((as_word > 0) << often * (len(_SHARE_EDGES) + 1) + surely).astype(np.int32)


@jit
def word_features(bits: np.ndarray, width: int) -> np.ndarray:
    """(word lengths, sentences, length) of bit sets -> (sentences, length, PLACES * width).

    A character has a 1 for each bit of each listed word over it, by the word's length and its own place in the word.
    """
    lengths, count, length = bits.shape
    features, first_place = np.zeros((count, length, PLACES * width), np.uint8), 0
    for number in range(lengths):
        for row in range(count):
            for start in range(length):
                own, bit = bits[number, row, start], 0
                while own >> bit:
                    for place in range(min(_SHORTEST + number, length - start) * (own >> bit & 1)):
                        features[row, start + place, (first_place + place) * width + bit] = 1
                    bit += 1
        first_place += _SHORTEST + number
    return features
