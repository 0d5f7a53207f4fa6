"""Running a program of rules on a table, and making a table of the result."""

from dataclasses import replace

import numpy as np
from spacy.strings import StringStore

from ..labels import label_id, label_of
from ..tokens.table import END, HEAD, LEMMA, MORPH, NORM, POS, START, TAG, TokenTable
from .interpreter import ARC, IS_PART, KIND, PARENT, STATE_SIZE, TOP, run_rules
from .lexicon import load_lexicon
from .program import Program
from .short_words import SHORT_WORDS, read_parts, write_parts

_NO_FEATURES = label_id("_")


def rewrite(table: TokenTable, program: Program, strings: StringStore | None = None) -> TokenTable:
    """New rows. The extensions, which tables share, change in place.

    With `strings`, a joined word gets the lemmas and norms of its parts, joined. Without, it gets its own text.
    """
    before, rows = table.rows, table.rows.copy()
    state = np.zeros((STATE_SIZE, len(rows)), np.int64)
    run_rules(rows, table.codes, state, np.zeros(len(program.patterns), np.int64), load_lexicon(), *program)
    is_kept = state[KIND] != IS_PART
    (kept,) = is_kept.nonzero()
    rows[:, HEAD] = (numbers := is_kept.cumsum())[state[PARENT]] - numbers
    if head_confidences := table.extensions.get("head_confidence"):
        _move_with_arcs(head_confidences, before[:, START], state[ARC])
    # The features that a token came with stay. A joined word keeps those of its highest part.
    if before[:, MORPH].any():
        given = before[state[TOP], MORPH]
        np.copyto(rows[:, MORPH], given, where=(given != 0) & (given != _NO_FEATURES))
    if len(kept) < len(rows):
        (joined,) = (is_kept & (rows[:, END] > before[:, END])).nonzero()
        runs = list(zip(joined.tolist(), before[:, START].searchsorted(rows[joined, END]).tolist(), strict=True))
        _join_extensions(table, runs)
        rows[joined, LEMMA : NORM + 1] = 0
        if strings is not None and before[:, LEMMA : NORM + 1].any():
            rows[joined, LEMMA : NORM + 1] = [_joined_strings(table, first, after, strings) for first, after in runs]
        rows = rows[kept]
    if head_confidences and (word_confidences := table.extensions.get("word_confidence")):
        for start in rows[:, START].tolist():  # a word's head is right only if the word is
            if start in head_confidences and start in word_confidences:
                head_confidences[start] = min(head_confidences[start], word_confidences[start])
    return replace(table, rows=rows)


def _move_with_arcs(confidences: dict[int, float], starts: np.ndarray, arcs: np.ndarray) -> None:
    (moved,) = (arcs != np.arange(len(arcs))).nonzero()
    values = [confidences.pop(start, None) for start in starts[arcs[moved]].tolist()]
    pairs = zip(starts[moved].tolist(), values, strict=True)
    confidences.update((start, value) for start, value in pairs if value is not None)


def _join_extensions(table: TokenTable, runs: list[tuple[int, int]]) -> None:
    """A joined word is as sure as its least sure part. Other values are those of its first part."""
    short_words = table.extensions.setdefault(SHORT_WORDS, {})
    others = [(name, values) for name, values in table.extensions.items() if values and name != SHORT_WORDS]
    columns = table.rows[:, [START, END, POS, TAG]]
    for first, after in runs:
        parts = columns[first:after].tolist()
        origin, found = parts[0][0], []
        for start, end, pos, tag in parts:
            if start in short_words:
                found += [(start - origin + own[0], *own[1:]) for own in read_parts(short_words.pop(start))]
            elif not table.text[start].isspace():
                found.append((start - origin, end - start, label_of(pos), label_of(tag)))
        short_words[origin] = write_parts(found)
        for name, values in others:
            later = [values.pop(part[0]) for part in parts[1:] if part[0] in values]
            if name in ("word_confidence", "tag_confidence") and origin in values:
                values[origin] = min([values[origin], *later])


def _joined_strings(table: TokenTable, first: int, after: int, strings: StringStore) -> list[int]:
    """The lemma and the norm, or 0 for one that is only the word's text."""
    parts = table.rows[first:after].view(np.uint64).tolist()
    texts, numbers = [table.text[part[START] : part[END]] for part in parts], []
    for column, plain in ((LEMMA, "".join(texts)), (NORM, "".join(texts).lower())):
        # A Doc may come with another vocabulary than the component's.
        known = [part[column] and part[column] in strings and strings[part[column]] for part in parts]
        joined = "".join(own or text for own, text in zip(known, texts, strict=True))
        is_plain = joined in (plain, "".join(texts))
        numbers.append(0 if is_plain else (strings.add(joined) + 2**63) % 2**64 - 2**63)
    return numbers
