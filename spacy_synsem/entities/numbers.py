"""Finding the grammar's phrases among the words of a table."""

import re
from bisect import bisect_right

import numpy as np

from ..labels import label_id
from ..text.folding import code_points
from ..tokens.table import END, ENT_IOB, POS, SENT_START, START, TokenTable
from .grammar import ENTITY, FIRST_CHARACTERS, IDIOM, NUMBER
from .marking import mark_entity

_MAY_OPEN = np.zeros(0x10000, bool)
_MAY_OPEN[code_points(FIRST_CHARACTERS)] = True
_NUMERAL_TAGS = frozenset({label_id("NUM"), 0})  # a pipeline may give no UPOS
_NOUN_TAGS = frozenset({label_id("NOUN"), label_id("PROPN")})
# Inside a word these are part of a number. As words, they part two numbers.
_SEPARATORS = frozenset("，.：")
_HAS_DIGIT = re.compile("[0-9]")
_NOT_A_UNIT = re.compile(r"(?<=\d[GMＧＭ])")  # 5G and 3M, which fold to grams and metres
_CODE = re.compile("0[0-9]|[0-9]{11}")  # a telephone's or an order's number counts nothing


def add_numbers(table: TokenTable) -> None:
    """The words and tags should follow GSD's conventions."""
    rows = table.rows
    may_open = _MAY_OPEN.take(table.codes[rows[:, START]], mode="clip") & (rows[:, ENT_IOB] == 0)
    if not (candidates := may_open.nonzero()[0].tolist()):
        return
    words, after = _Words(table), 0
    for first in candidates:
        if first >= after:
            after, label = words.phrase_at(first)
            if label:
                mark_entity(rows, first, after, label)


class _Words:
    """A table's folded words, laid end to end without white space."""

    def __init__(self, table: TokenTable) -> None:
        self._table, rows = table, table.rows
        codes, offsets = table.codes[rows[0, START] : rows[-1, END]], rows[:, START : END + 1].T - rows[0, START]
        if not (is_kept := codes > ord(" ")).all():
            is_digit = (codes >= ord("0")) & (codes <= ord("9"))
            is_kept[1:-1] |= is_digit[:-2] & is_digit[2:] & (codes[1:-1] == ord(" "))  # 7 2.5 is not 72.5
            codes, offsets = codes[is_kept], np.append(0, is_kept.cumsum())[offsets]
        self._text = codes.astype("<i4", copy=False).tobytes().decode("utf-32-le")
        self._starts, self._ends = offsets.tolist()
        self._tags = rows[:, POS].tolist()
        # No phrase runs into these rows from the one before.
        self._barriers = [*((rows[:, ENT_IOB] != 0) | (rows[:, SENT_START] == 1)).nonzero()[0].tolist(), len(rows)]

    def phrase_at(self, first: int) -> tuple[int, str | None]:
        """The row after the phrase that starts here, and its label if it is an entity."""
        barrier = self._barriers[bisect_right(self._barriers, first)]
        for pattern in (ENTITY, NUMBER):
            after, branch = self._match(pattern, first, barrier)
            if branch is None:
                break
            idiom = IDIOM.match(self._text, self._starts[first], self._ends[barrier - 1])
            if idiom and idiom.end() >= self._ends[after - 1]:
                return bisect_right(self._ends, idiom.end(), first), None
            if label := self._label(first, after, barrier, branch):
                return after, label
        return first, None

    def _match(self, pattern: re.Pattern[str], first: int, barrier: int) -> tuple[int, str | None]:
        """The row after the longest phrase that ends with a word, and the name of its branch."""
        text, starts, ends = self._text, self._starts, self._ends
        while barrier > first and (found := pattern.match(text, starts[first], ends[barrier - 1])):
            last = first
            while ends[last] < found.end() and text[starts[last] : ends[last]] not in _SEPARATORS:
                last += 1
            if ends[last] == found.end():
                return last + 1, found.lastgroup
            barrier = last
        return first, None

    def _label(self, first: int, after: int, barrier: int, branch: str) -> str | None:
        """What the tags say of a phrase: its label, or None if it is none after all."""
        phrase = self._text[self._starts[first] : self._ends[after - 1]]
        has_numeral = not _NUMERAL_TAGS.isdisjoint(self._tags[first:after]) or bool(_HAS_DIGIT.search(phrase))
        if branch in ("hour", "piece"):
            counts_noun = after < barrier and self._tags[after] in _NOUN_TAGS
            return None if counts_noun or not has_numeral else "TIME" if branch == "hour" else "MONEY"
        if branch == "CARDINAL":
            # A lone 一 is nearly always the indefinite article.
            is_number = (has_numeral or "半" in phrase) and phrase != "一" and not _CODE.match(phrase)
            return branch if is_number else None
        if branch == "QUANTITY" and _NOT_A_UNIT.match(self._table.text, self._table.rows[after - 1, END]):
            return None
        # Short words such as 千里 and 万元 are often names or attributes.
        return None if branch in ("MONEY", "QUANTITY") and not has_numeral and len(phrase) <= 2 else branch
