"""Dictionary words, each with a word class. scripts/build_lexicon.py makes the list, and data/NOTICE credits it."""

import gzip
from functools import cache
from pathlib import Path

import numpy as np

from .hashing import hash_table, word_keys
from .interpreter import look_up

PATH = Path(__file__).parent / "data" / "lexicon.txt.gz"
# A word's class is its place here. The file has one line a class: its name, and its folded words.
CLASSES = (
    "no",
    "noun",
    "verb",
    "adjective",
    "adverb",
    "idiom",
    "reduplication",
    "place",
    "person",
    "organisation",
    "other",
)


@cache
def load_lexicon() -> np.ndarray:
    """A hash table from a word's key to its class."""
    keys, classes = [], []
    for line in gzip.decompress(PATH.read_bytes()).decode("utf-8").splitlines():
        name, *words = line.split()
        keys.append(word_keys(words))
        classes.append(np.full(len(words), CLASSES.index(name)))
    return hash_table(np.concatenate(keys), np.concatenate(classes))


def word_class(word: str) -> str:
    """The class of a folded word, or "no" if it is not listed."""
    return CLASSES[look_up(load_lexicon(), int(word_keys([word])[0]))]
