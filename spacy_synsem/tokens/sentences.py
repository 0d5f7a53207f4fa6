"""From a table of tokens to the sentences and constraints that the networks work on."""

import numpy as np

from ..jit import jit
from ..labels import label_of
from ..search.sentences import FORBIDDEN, FORCED, LONGEST_SENTENCE, Sentences
from ..text.folding import Folding
from ..text.tag_constraint import TagConstraint
from .table import END, FILLER, FLAGS, MAY_JOIN, MUST_JOIN, POS, SENT_START, START, TAG, TAG_CONSTRAINT, TokenTable

_SHOWN_AT_EACH_END = 12  # of a very long token, such as a URL
IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])  # the last serves every higher code point


def read_sentences(table: TokenTable, folding: Folding) -> Sentences:
    """Sentences that are all fillers are left out. A tag constraint is the text's: `tag_patterns` adds given tags."""
    if not len(table):
        return Sentences(np.zeros(1, np.int64), *(np.zeros(0, kind) for kind in ("i4", "i8", "i8", "f4", "i8")))
    first, last = table.rows[0, START], table.rows[-1, END]
    sentences = Sentences(*_read(table.rows, folding.codes(table.text[first:last]), IS_SPACE))
    if last - first > LONGEST_SENTENCE:
        _check_lengths(table, sentences)
    if table.is_segmented or not len(table.matches):
        return sentences
    matches = table.matches[slice(*table.matches[:, 0].searchsorted([first, last]))].copy()
    matches[:, :2] = sentences.offsets.searchsorted(matches[:, :2])
    is_inside = sentences.numbers_at(matches[:, 0]) == sentences.numbers_at(matches[:, 1] - 1)
    return Sentences(**vars(sentences) | {"matches": matches[is_inside & (matches[:, 0] < matches[:, 1])]})


def tag_patterns(table: TokenTable, sentences: Sentences) -> tuple[np.ndarray, list[TagConstraint]]:
    """By position, the number of the constraint on a word's tag; and those constraints. A token's own tags win."""
    upos, xpos = table.rows[:, POS], table.rows[:, TAG]
    (tagged,) = (upos | xpos).nonzero()
    if not len(tagged):
        return sentences.patterns, table.tag_constraints
    _, firsts, numbers = np.unique(xpos[tagged] * 31 + upos[tagged], return_index=True, return_inverse=True)
    given = [TagConstraint(label_of(u), label_of(x)) for u, x in table.rows[tagged[firsts], POS : TAG + 1].tolist()]
    by_token = table.rows[:, TAG_CONSTRAINT].copy()
    by_token[tagged] = len(table.tag_constraints) + numbers
    return by_token[sentences.tokens], table.tag_constraints + given


def word_starts(sentences: Sentences) -> np.ndarray:
    """The positions at which the words of a segmented table start."""
    return np.flatnonzero(sentences.boundaries >= FORCED)


def _check_lengths(table: TokenTable, sentences: Sentences) -> None:
    lengths = np.diff(sentences.bounds)
    for number in np.flatnonzero(lengths > LONGEST_SENTENCE)[:1]:
        offset = sentences.offsets[sentences.bounds[number]]
        raise ValueError(
            f"The sentence at offset {offset - table.text_starts[table.text_starts <= offset].max()} has "
            f"{lengths[number]:,} characters, and the limit is {LONGEST_SENTENCE:,}. "
            "Mark more sentence starts in the Doc, or none."
        )


@jit
def _read(rows: np.ndarray, text: np.ndarray, is_space: np.ndarray) -> tuple[np.ndarray, ...]:
    """The arrays of `Sentences`. `text` has the codes from the first row's start on."""
    size, first = len(text), rows[0, START]
    bounds, offsets, tokens = np.empty(len(rows) + 1, np.int64), np.empty(size, np.int64), np.empty(size, np.int64)
    codes, boundaries, patterns = np.empty(size, np.int32), np.empty(size, np.float32), np.empty(size, np.int64)
    count, position, opens = 0, 0, True
    for row in range(len(rows)):
        start, end, flags = rows[row, START] - first, rows[row, END] - first, rows[row, FLAGS]
        opens |= rows[row, SENT_START] == 1
        shown = seen = 0
        for offset in range(start, start if flags & FILLER else end):
            shown += not is_space[min(text[offset], len(is_space) - 1)]
        for offset in range(start, end if shown else start):
            if is_space[min(text[offset], len(is_space) - 1)]:
                continue
            if seen < _SHOWN_AT_EACH_END or seen >= shown - _SHOWN_AT_EACH_END:
                boundary = FORBIDDEN if seen or flags & MUST_JOIN else 0.0 if flags & MAY_JOIN else FORCED
                if opens:
                    bounds[count], count, boundary, opens = position, count + 1, FORCED, False
                codes[position], offsets[position], tokens[position] = text[offset], first + offset, row
                boundaries[position], patterns[position], position = boundary, rows[row, TAG_CONSTRAINT], position + 1
            seen += 1
    bounds[count] = position
    own = slice(position)
    return bounds[: count + 1], codes[own], offsets[own], tokens[own], boundaries[own], patterns[own]
