"""From characters to the arguments of each kind of encoder. In training, some are hidden at random."""

from collections.abc import Mapping

import numpy as np

from ..backends.network import Network
from ..search.ngrams import GRADES, WORD_LENGTHS, NgramIndex, grade_bits, word_features


def bigram_inputs(
    network: Network, codes: np.ndarray, is_training: bool, *, dropout: float, word_list: bool, gazetteer_kinds: int
) -> list[np.ndarray]:
    rate = dropout * is_training
    inputs = [_rows(network, "characters", codes, 1, rate / 5), _rows(network, "bigrams", codes, 2, rate, before=1)]
    if word_list:
        index, bits = network.derived("words", lambda: _read_words(network.weights()), outlasts_training=True)
        rows = np.array([_hide(index.rows(codes, length), rate / 3) for length in WORD_LENGTHS])
        inputs.append(word_features(bits[int(is_training)].take(rows), GRADES + gazetteer_kinds))
    return inputs


def ngram_inputs(network: Network, codes: np.ndarray, is_training: bool, *, dropout: float) -> list[np.ndarray]:
    ngrams = [_rows(network, f"ngrams.{order - 2}", codes, order, dropout * is_training) for order in (2, 3, 4)]
    return [_rows(network, "characters", codes, 1, 0), *ngrams]


def code_inputs(network: Network, codes: np.ndarray, is_training: bool) -> list[np.ndarray]:
    """A transformer has its own vocabulary."""
    return [codes]


def _rows(network: Network, table: str, codes: np.ndarray, order: int, dropout: float, before: int = 0) -> np.ndarray:
    index = network.derived(table, lambda: NgramIndex(network.weights()[f"{table}.keys"]), outlasts_training=True)
    return _hide(index.rows(codes, order, before), dropout)


def _hide(rows: np.ndarray, rate: float) -> np.ndarray:
    return rows * (np.random.random(rows.shape) >= rate) if rate else rows


def _read_words(weights: Mapping[str, np.ndarray]) -> tuple[NgramIndex, np.ndarray]:
    """One index over the gazetteer and the corpus's words; and each row's bits, in predicting and in training."""
    # A training sentence is left out of its own counts. Otherwise no word would ever be unknown.
    keys, bits = weights["words.keys"], np.array([grade_bits(weights["words.counts"] - own) for own in (0, 1)])
    if (listed := weights.get("words.gazetteer_keys")) is not None:
        kinds, rows = weights["words.gazetteer_kinds"].astype(np.int32) << GRADES, listed.searchsorted(keys)
        bits |= kinds.take(rows, mode="clip") * (listed.take(rows, mode="clip") == keys)
        # Of two rows with one key, the index keeps the later.
        keys, bits = np.append(listed, keys[1:]), np.hstack([np.tile(kinds, (2, 1)), bits[:, 1:]])
    return NgramIndex(keys), bits
