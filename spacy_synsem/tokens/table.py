"""The tokens of several texts in one array, which is what the components read and write."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..text.tag_constraint import ANY_TAG, TagConstraint

# spaCy's token attributes, as spaCy codes them: HEAD is the distance to the head, SENT_START is 1 or -1, ENT_IOB is
# 0 (unknown), 1 (I), 2 (O) or 3 (B), and the rest are ids. A LEMMA or NORM of 0 stands for the token's own text.
ATTRIBUTES = (
    *("POS", "TAG", "MORPH", "HEAD", "DEP", "SENT_START", "LEMMA", "NORM"),
    *("ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"),
)
POS, TAG, MORPH, HEAD, DEP, SENT_START, LEMMA, NORM, ENT_IOB, ENT_TYPE, ENT_KB_ID, ENT_ID = range(len(ATTRIBUTES))
# Our own columns: offsets in the table's text, flags, and the number of the constraint on the token's tag.
START, END, FLAGS, TAG_CONSTRAINT, WIDTH = range(len(ATTRIBUTES), len(ATTRIBUTES) + 5)
INSIDE, OUTSIDE, BEGIN = 1, 2, 3

FILLER = 1  # white space or an invisible character, which the networks do not see
FIXED_WORD = 2  # given by the user, as a token or in the dictionary: never to be cut or joined
FIXED_TAG = 4  # its tag was given likewise
SPAN_EDGE = 8  # a span in `doc.spans` starts or ends just before it
# Only for atoms, the tokens of a text that is not yet segmented. With neither flag, a token starts a word.
MAY_JOIN = 16  # the networks decide whether it starts a word
MUST_JOIN = 32  # it goes on with the word before


@dataclass
class TokenTable:
    """Texts are laid end to end, and a table may hold only some of their sentences."""

    text: str
    text_starts: np.ndarray  # the offset of each text, and of the end
    codes: np.ndarray  # by offset, the folded character's code point
    rows: np.ndarray  # (tokens, WIDTH), int64
    # Values for `token._`, by the extension's name and the token's offset. They hold no offset from the text's start.
    extensions: dict[str, dict[int, Any]] = field(default_factory=dict)
    tag_constraints: list[TagConstraint] = field(default_factory=lambda: [ANY_TAG])
    is_segmented: bool = True  # or else the tokens are atoms
    # For atoms: the start, end and tag constraint of dictionary entries that become words if they fit.
    matches: np.ndarray = field(default_factory=lambda: np.zeros((0, 3), np.int64))

    def __len__(self) -> int:
        return len(self.rows)

    def texts(self) -> list[str]:
        """The text of each token."""
        text = self.text
        return [text[start:end] for start, end in zip(*self.rows[:, START : END + 1].T.tolist(), strict=True)]

    def heads(self) -> np.ndarray:
        """The row of each token's head."""
        return np.arange(len(self)) + self.rows[:, HEAD]

    def sentence_bounds(self) -> np.ndarray:
        """The first row of each sentence, and the number of rows."""
        return np.append(np.flatnonzero(self.rows[:, SENT_START] == 1), len(self))

    def text_bounds(self) -> np.ndarray:
        """The first row of each text, and the number of rows."""
        return self.rows[:, START].searchsorted(self.text_starts)

    def split(self, size: int) -> Iterator["TokenTable"]:
        """Runs of whole sentences, of about `size` characters each. They share this table's text and extensions."""
        if len(self.text) <= 2 * size:
            yield self
            return
        bounds = self.sentence_bounds()
        _, firsts = np.unique(self.rows[bounds[:-1], START] // size, return_index=True)
        for first, after in pairwise([*bounds[firsts].tolist(), len(self)]):
            yield replace(self, rows=self.rows[first:after])

    def merged_rows(self, firsts: np.ndarray) -> np.ndarray:
        """Rows in which only `firsts` start a token, each with its first part's attributes. Heads are not mended."""
        merged, lasts = self.rows[firsts], np.append(firsts[1:], len(self)) - 1
        merged[:, END] = self.rows[lasts[: len(firsts)], END]
        merged[lasts > firsts, LEMMA : NORM + 1] = 0
        return merged
