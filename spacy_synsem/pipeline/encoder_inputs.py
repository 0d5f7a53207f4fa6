"""From characters to the arguments of each kind of encoder. In training, some are hidden at random."""

import numpy as np

from ..backends.network import Network
from ..search.ngrams import WORD_LENGTHS, NgramIndex, word_features, word_grades


def bigram_inputs(
    network: Network, codes: np.ndarray, is_training: bool, *, dropout: float, word_list: bool
) -> list[np.ndarray]:
    rate = dropout * is_training
    inputs = [_rows(network, "characters", codes, 1, rate / 5), _rows(network, "bigrams", codes, 2, rate, before=1)]
    if word_list:
        # A training sentence is left out of its own counts. Otherwise no word would ever be unknown.
        by_row = network.derived(
            ("grades", is_training),
            lambda: word_grades(network.weights()["words.counts"] - int(is_training)),
            outlasts_training=True,
        )
        rows = np.array([_rows(network, "words", codes, length, rate / 3) for length in WORD_LENGTHS])
        inputs.append(word_features(by_row.take(rows)))
    return inputs


def ngram_inputs(network: Network, codes: np.ndarray, is_training: bool, *, dropout: float) -> list[np.ndarray]:
    ngrams = [_rows(network, f"ngrams.{order - 2}", codes, order, dropout * is_training) for order in (2, 3, 4)]
    return [_rows(network, "characters", codes, 1, 0), *ngrams]


def code_inputs(network: Network, codes: np.ndarray, is_training: bool) -> list[np.ndarray]:
    """A transformer has its own vocabulary."""
    return [codes]


def _rows(network: Network, table: str, codes: np.ndarray, order: int, dropout: float, before: int = 0) -> np.ndarray:
    index = network.derived(table, lambda: NgramIndex(network.weights()[f"{table}.keys"]), outlasts_training=True)
    rows = index.rows(codes, order, before)
    return rows * (np.random.random(rows.shape) >= dropout) if dropout else rows
