"""Writing what a search has found into a table of tokens."""

from dataclasses import replace

import numpy as np

from ..jit import jit
from ..labels import label_id
from ..search.sentences import Analysis, Sentences
from .sentences import IS_SPACE
from .table import (
    DEP,
    FILLER,
    FIXED_TAG,
    FIXED_WORD,
    FLAGS,
    HEAD,
    MAY_JOIN,
    MUST_JOIN,
    POS,
    SENT_START,
    START,
    TAG,
    TAG_CONSTRAINT,
    TokenTable,
)

_FILLER_TAGS = np.array([[label_id("X"), label_id("XX")], [label_id("SPACE"), label_id("_SP")]])
_SPACE, _ROOT, _UNSPECIFIED = label_id("SPACE"), label_id("ROOT"), label_id("dep")


def write_words(table: TokenTable, sentences: Sentences, analysis: Analysis, tag_ids: np.ndarray) -> TokenTable:
    """A segmented and tagged table. Tags that it had are kept. `tag_ids` is (tags, 2): UPOS and XPOS."""
    if not table.is_segmented:
        table = _join_atoms(table, sentences, analysis)
    is_filler = table.rows[:, FLAGS] & FILLER > 0
    tags = np.empty((len(table), 2), np.int64)
    tags[~is_filler] = tag_ids[analysis.tags]
    if len(analysis.tags) < len(table):
        tags[is_filler] = _FILLER_TAGS[IS_SPACE.take(table.codes[table.rows[is_filler, START]], mode="clip") * 1]
    own = table.rows[:, POS : TAG + 1]
    np.copyto(own, tags, where=own == 0)
    return table


def write_trees(table: TokenTable, analysis: Analysis, relation_ids: np.ndarray) -> None:
    """Into a table that has the analysis's words."""
    assert analysis.heads is not None
    _write_trees(
        table.rows, np.flatnonzero(table.rows[:, FLAGS] & FILLER == 0), analysis.heads, relation_ids[analysis.relations]
    )


def _join_atoms(table: TokenTable, sentences: Sentences, analysis: Analysis) -> TokenTable:
    rows = table.rows
    for start, _, pattern in sentences.dictionary_words.tolist():
        rows[sentences.tokens[start], FLAGS] |= FIXED_WORD | FIXED_TAG * any(table.tag_constraints[pattern][:2])
    is_first = np.zeros(len(table) + 1, bool)
    is_first[sentences.tokens[analysis.starts]] = is_first[-1] = True
    is_filler = rows[:, FLAGS] & FILLER > 0
    if is_filler.any():  # a filler is part of a word if the next atom that can be seen is
        (fillers,), seen = is_filler.nonzero(), np.append(np.flatnonzero(~is_filler), len(table))
        is_first[fillers] = is_first[seen[seen.searchsorted(fillers)]]
    merged = table.merged_rows(np.flatnonzero(is_first[:-1]))
    merged[:, FLAGS] &= ~(MAY_JOIN | MUST_JOIN)
    merged[:, TAG_CONSTRAINT] = 0
    return replace(table, rows=merged, is_segmented=True)


@jit
def _write_trees(rows: np.ndarray, words: np.ndarray, heads: np.ndarray, relations: np.ndarray) -> None:
    """A filler hangs on the word before it, or else on the first word, which keeps the tree projective."""
    for word in range(len(words)):
        rows[words[word], HEAD] = words[heads[word]] - words[word]
        rows[words[word], DEP] = _ROOT if heads[word] == word else relations[word]
    first = 0
    for after in range(1, len(rows) + 1):
        if after == len(rows) or rows[after, SENT_START] == 1:
            anchor, rank = first, 3
            for row in range(first, after):  # with no word, an invisible character is a better root than white space
                own = (rows[row, FLAGS] & FILLER) * (1 + (rows[row, POS] == _SPACE))
                if own < rank:
                    anchor, rank = row, own
            for row in range(first, after):
                if rows[row, FLAGS] & FILLER:
                    rows[row, HEAD], rows[row, DEP] = anchor - row, _ROOT if row == anchor else _UNSPECIFIED
                else:
                    anchor = row
            first = after
