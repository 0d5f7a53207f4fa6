"""Tables that are ready for the components: of raw texts, of Docs that are still to be segmented, and of words."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np
from spacy.tokens import Doc

from ..text.constraints import Tokens, describe_words
from ..text.folding import fold_codes
from .docs import read_docs
from .table import (
    BEGIN,
    END,
    ENT_IOB,
    FILLER,
    FIXED_TAG,
    FIXED_WORD,
    FLAGS,
    INSIDE,
    MAY_JOIN,
    MUST_JOIN,
    POS,
    SENT_START,
    SPAN_EDGE,
    START,
    TAG,
    TAG_CONSTRAINT,
    WIDTH,
    TokenTable,
)

Atomize = Callable[[Sequence[str]], Tokens]
_JOINING = np.array([MAY_JOIN, 0, MUST_JOIN])  # by a token's boundary: 0, 1 or -1


def read_texts(texts: Sequence[str], atomize: Atomize) -> TokenTable:
    atoms, text = atomize(texts), "".join(texts)
    rows = np.zeros((len(atoms.starts), WIDTH), np.int64)
    rows[:, START], rows[:, END], rows[:, TAG_CONSTRAINT] = atoms.starts, atoms.ends, atoms.tags
    rows[:, SENT_START], rows[:, FLAGS] = 2 * atoms.opens_sentence - 1, _JOINING[atoms.boundaries] + atoms.is_filler
    for row in atoms.is_dictionary_word.nonzero()[0].tolist():
        rows[row, FLAGS] |= FIXED_WORD | FIXED_TAG * any(atoms.tag_constraints[atoms.tags[row]][:2])
    text_starts = np.array(list(accumulate(map(len, texts), initial=0)))
    return TokenTable(text, text_starts, fold_codes(text), rows, {}, atoms.tag_constraints, False, atoms.matches)


def read_unsegmented(docs: Sequence[Doc], atomize: Atomize) -> TokenTable:
    """The Docs' tokens are joined into atoms. The edges of their entities and spans become word boundaries."""
    table = read_docs(docs)
    atoms, rows = read_texts(_texts(table), atomize), table.rows
    if not len(rows):
        return atoms
    in_entity = np.isin(rows[:, ENT_IOB], (BEGIN, INSIDE))
    is_edge = (rows[:, FLAGS] & SPAN_EDGE > 0) | (rows[:, ENT_IOB] == BEGIN) | (rows[:, SENT_START] == 1)
    is_edge[1:] |= in_entity[:-1] & ~in_entity[1:]
    owners = atoms.rows[atoms.rows[:, START].searchsorted(rows[:, START], "right") - 1]
    opens_atom = owners[:, START] == rows[:, START]
    rows[:, FLAGS] |= np.where(opens_atom, owners[:, FLAGS], owners[:, FLAGS] & FILLER)
    rows[is_edge, FLAGS] &= ~(MAY_JOIN | MUST_JOIN)
    rows[:, TAG_CONSTRAINT] = owners[:, TAG_CONSTRAINT] * opens_atom
    _fill_sentence_starts(rows, opens_atom & (owners[:, SENT_START] == 1))
    edges = rows[is_edge, START]
    is_whole = edges.searchsorted(atoms.matches[:, 0], "right") == edges.searchsorted(atoms.matches[:, 1])
    merged = table.merged_rows(np.flatnonzero(opens_atom | is_edge))
    return replace(atoms, rows=merged, extensions=table.extensions, matches=atoms.matches[is_whole])


def read_words(docs: Sequence[Doc], *, unwrap: bool = False) -> TokenTable:
    """Sentences start where the Docs say, and by rule wherever they do not say."""
    table = read_docs(docs)
    rows = table.rows
    words = describe_words(_texts(table), rows[:, START].copy(), rows[:, END].copy(), unwrap=unwrap)
    rows[:, FLAGS] |= words.is_filler
    rows[:, TAG_CONSTRAINT], table.tag_constraints = words.tags, words.tag_constraints
    _fill_sentence_starts(rows, words.opens_sentence)
    rows[(firsts := table.text_bounds())[firsts < len(rows)], SENT_START] = 1
    return table


def mark_given(rows: np.ndarray) -> None:
    """Flag these words, and any tags that they have, as the user's."""
    rows[:, FLAGS] |= FIXED_WORD | FIXED_TAG * (rows[:, POS] | rows[:, TAG] != 0)


def _fill_sentence_starts(rows: np.ndarray, by_rule: np.ndarray) -> None:
    np.copyto(rows[:, SENT_START], 2 * by_rule - 1, where=rows[:, SENT_START] == 0)


def _texts(table: TokenTable) -> list[str]:
    bounds = table.text_starts.tolist()
    return [table.text[start:end] for start, end in pairwise(bounds)]
