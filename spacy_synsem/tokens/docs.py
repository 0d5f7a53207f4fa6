"""Reading the tokens of Docs into a table, and writing a table as Docs, in bulk.

spaCy's token-by-token setters and its retokenizer take quadratic time.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDS, IDX, LENGTH, ORTH, SPACY
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..labels import label_id, label_of
from ..text.folding import fold_codes
from . import UNSEGMENTED
from .table import (
    ATTRIBUTES,
    DEP,
    END,
    ENT_TYPE,
    FILLER,
    FIXED_TAG,
    FIXED_WORD,
    FLAGS,
    HEAD,
    LEMMA,
    MORPH,
    POS,
    SENT_START,
    SPAN_EDGE,
    START,
    TAG,
    WIDTH,
    TokenTable,
)

KEPT_FLAGS = "synsem_fixed"  # an extension, so that a later component, or a second pass, still knows what was given
_IDS = [IDS[name] for name in ATTRIBUTES]
_LABELS = [POS, TAG, MORPH, DEP, ENT_TYPE]


def read_docs(docs: Sequence[Doc]) -> TokenTable:
    """The tokens as they stand. Of the flags, only those that a Doc records are set."""
    columns = [*_IDS, IDX, LENGTH, ORTH, SPACY]
    arrays = [doc.to_array(columns) for doc in docs]
    texts = [_text(doc.vocab, array[:, -2:].tolist()) for doc, array in zip(docs, arrays, strict=True)]
    text, offsets, counts = "".join(texts), list(accumulate(map(len, texts), initial=0)), list(map(len, docs))
    rows = np.concatenate([np.zeros((0, WIDTH), np.uint64), *arrays]).view(np.int64)
    rows[:, START] += np.repeat(np.array(offsets[:-1], np.int64), counts)
    rows[:, END] += rows[:, START]
    rows[:, FLAGS:] = 0
    table = TokenTable(text, np.array(offsets), fold_codes(text), rows)
    for doc, offset, first in zip(docs, offsets, accumulate(counts, initial=0), strict=False):
        for span in (span for group in doc.spans.values() for span in group):
            rows[[first + edge for edge in (span.start, span.end) if edge < len(doc)], FLAGS] = SPAN_EDGE
        for key, value in doc.user_data.items():
            if type(key) is tuple and len(key) == 4 and key[0] == "._." and key[2] is not None and key[3] is None:
                table.extensions.setdefault(key[1], {})[offset + key[2]] = value
    if flags := table.extensions.pop(KEPT_FLAGS, None):
        rows[:, FLAGS] |= np.array([flags.get(start, 0) for start in rows[:, START].tolist()], np.int64)
    for number in set(rows[:, _LABELS].view(np.uint64).ravel().tolist()):
        label_id(next(doc.vocab.strings[number] for doc in docs if number in doc.vocab.strings))
    return table


def unsegmented(nlp: Any, text: str) -> Doc:
    """A Doc of the text whose words are still to be made, or else the tokens of a tokenizer that is not ours."""
    return getattr(nlp.tokenizer, "atoms", nlp.tokenizer)(text)


def labels_in(table: TokenTable) -> list[str]:
    return list(map(label_of, set(table.rows[:, _LABELS].ravel().tolist())))


def write_docs(table: TokenTable, vocab: Vocab, sources: Sequence[Doc | None] | None = None) -> Iterator[Doc]:
    """One Doc a text. A text's source Doc is annotated in place if it has the same tokens, and else copied."""
    rows, bounds = table.rows, table.text_bounds().tolist()
    labels, sources = labels_in(table), sources or [None] * (len(bounds) - 1)
    for own in {vocab, *(source.vocab for source in sources if source is not None)}:
        for label in labels:
            own.strings.add(label)
    words, spaces = table.texts(), (rows[:, END] < np.append(rows[1:, START], len(table.text))).tolist()
    user_data, wrapped = _user_data(table), _wrapped_words(table)
    # spaCy takes sentences from the tree where there is one, and refuses both.
    flat, parsed = _Columns(rows, (HEAD,)), _Columns(rows, (SENT_START,))
    for number, (source, (first, after)) in enumerate(zip(sources, pairwise(bounds), strict=True)):
        if source is None:
            doc = Doc(vocab, words=words[first:after], spaces=spaces[first:after])
        elif np.array_equal(source.to_array(IDX), starts := rows[first:after, START] - table.text_starts[number]):
            doc = source
        else:
            doc = Doc(source.vocab, words=words[first:after], spaces=spaces[first:after])
            _carry_over(source, doc, starts)
        if first < after:
            (parsed if rows[first, DEP] else flat).write(doc, first, after)
        while wrapped and wrapped[-1] < after:
            _unwrap(doc, wrapped.pop() - first)
        if number in user_data:
            doc.user_data.update(user_data[number])
        if not table.is_segmented:
            doc.user_data[UNSEGMENTED] = True
        elif source is not None:
            doc.user_data.pop(UNSEGMENTED, None)
        yield doc


class _Columns:
    """The attributes that some token has, but for those left out. They are gathered when first written."""

    def __init__(self, rows: np.ndarray, left_out: tuple[int, ...]) -> None:
        self._rows, self._left_out, self._ids = rows, left_out, list[int]()

    def write(self, doc: Doc, first: int, after: int) -> None:
        if not self._ids:
            is_used: Any = self._rows.any(0).tolist()
            is_used[HEAD], is_used[LEMMA] = is_used[DEP], is_used[LEMMA] or is_used[POS] or is_used[TAG]
            used = [own for own in range(len(ATTRIBUTES)) if is_used[own] and own not in self._left_out]
            self._ids, self._values = [_IDS[own] for own in used], self._rows.take(used, 1).view(np.uint64)
            self._lemmas = self._values[:, used.index(LEMMA)] if LEMMA in used else None
            self._has_lemmas = self._lemmas is not None and self._lemmas.any()
        if self._lemmas is not None:
            own, texts = self._lemmas[first:after], doc.to_array(ORTH)
            own[:] = np.where(own, own, texts) if self._has_lemmas else texts
        if self._ids:
            doc.from_array(self._ids, self._values[first:after])


def _text(vocab: Vocab, tokens: list[list[int]]) -> str:
    """Several times quicker than `doc.text`."""
    strings = vocab.strings
    return "".join([strings[word] + " " if space else strings[word] for word, space in tokens])


def _wrapped_words(table: TokenTable) -> list[int]:
    """The rows of the words that hold a line break, the last first."""
    if "\n" not in table.text and "\r" not in table.text:
        return []
    (breaks,) = ((table.codes == ord("\n")) | (table.codes == ord("\r"))).nonzero()
    rows = np.unique(table.rows[:, START].searchsorted(breaks, "right") - 1)
    return rows[table.rows[rows, FLAGS] & FILLER == 0][::-1].tolist()


def _unwrap(doc: Doc, index: int) -> None:
    token = doc[index]
    if token.lemma == token.orth and (whole := "".join(map(str.strip, token.text.splitlines()))):
        token.lemma_, token.norm_ = whole, whole.lower()


def _user_data(table: TokenTable) -> dict[int, dict[tuple[str, str, int, None], object]]:
    """By text, under the keys that spaCy moves with their tokens in `as_doc` and `from_docs`."""
    flags = table.rows[:, FLAGS] & (FIXED_WORD | FIXED_TAG)
    (fixed,) = flags.nonzero()
    kept = dict(zip(table.rows[fixed, START].tolist(), flags[fixed].tolist(), strict=True)) if len(fixed) else {}
    found: dict[int, dict[tuple[str, str, int, None], object]] = {}
    for name, values in (*table.extensions.items(), (KEPT_FLAGS, kept)):
        if values:
            offsets = np.fromiter(values, np.int64, len(values))
            numbers = table.text_starts.searchsorted(offsets, "right") - 1
            offsets -= table.text_starts[numbers]
            for number, offset, value in zip(numbers.tolist(), offsets.tolist(), values.values(), strict=True):
                found.setdefault(number, {})["._.", name, offset, None] = value
    return found


def _carry_over(source: Doc, doc: Doc, starts: np.ndarray) -> None:
    """All that a Doc has beside its tokens. A span grows to whole tokens."""
    for name, group in source.spans.items():
        moved = []
        for span in group:
            start, end = starts.searchsorted(span.start_char, "right") - 1, starts.searchsorted(span.end_char)
            moved.append(Span(doc, start, max(start, end), span.label, kb_id=span.kb_id, span_id=span.id))
        doc.spans[name] = SpanGroup(doc, name=group.name, attrs=group.attrs, spans=moved)
    doc.cats, doc.sentiment, doc._context = source.cats, source.sentiment, source._context
    for name in ("user_data", "user_hooks", "user_span_hooks", "user_token_hooks"):
        getattr(doc, name).update(getattr(source, name))
