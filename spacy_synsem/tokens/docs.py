"""Reading the tokens of Docs into a table, and writing a table as Docs, in bulk.

spaCy's token-by-token setters and its retokenizer take quadratic time.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from spacy.attrs import IDS, IDX, LENGTH, ORTH
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..labels import label_id, label_of
from ..text.folding import fold
from .table import (
    ATTRIBUTES,
    DEP,
    END,
    ENT_TYPE,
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

_IDS = np.array([IDS[name] for name in ATTRIBUTES])
_LABELS = [POS, TAG, MORPH, DEP, ENT_TYPE]
_KEPT_FLAGS = "synsem_fixed"  # so that a later component, or a second pass, still knows what was given


def read_docs(docs: Sequence[Doc]) -> TokenTable:
    """The tokens as they stand. Of the flags, only those that a Doc records are set."""
    texts = [doc.text for doc in docs]
    text, text_starts = "".join(texts), np.cumsum([0, *map(len, texts)])
    rows = np.zeros((sum(map(len, docs)), WIDTH), np.int64)
    table = TokenTable(text, text_starts, np.frombuffer(fold(text).encode("utf-32-le"), np.int32).copy(), rows)
    first, columns = 0, [*_IDS.tolist(), IDX, LENGTH]
    for doc, offset in zip(docs, text_starts.tolist(), strict=False):
        own = rows[first : (first := first + len(doc))]
        own[:, :FLAGS] = doc.to_array(columns).view(np.int64)
        own[:, START] += offset
        edges = [edge for group in doc.spans.values() for span in group for edge in (span.start, span.end)]
        own[[edge for edge in edges if edge < len(doc)], FLAGS] = SPAN_EDGE
        for key, value in doc.user_data.items():
            if type(key) is tuple and len(key) == 4 and key[0] == "._." and key[2] is not None and key[3] is None:
                table.extensions.setdefault(key[1], {})[offset + key[2]] = value
    rows[:, END] += rows[:, START]
    if flags := table.extensions.pop(_KEPT_FLAGS, None):
        rows[:, FLAGS] |= [flags.get(start, 0) for start in rows[:, START].tolist()]
    for vocab in {doc.vocab for doc in docs}:
        for number in np.unique(rows[:, _LABELS]).view(np.uint64).tolist():
            if number in vocab.strings:
                label_id(vocab.strings[number])
    return table


def write_docs(table: TokenTable, vocab: Vocab, sources: Sequence[Doc | None] | None = None) -> Iterator[Doc]:
    """One Doc a text. A text's source Doc is annotated in place if it has the same tokens, and else copied."""
    rows, bounds = table.rows, table.text_bounds().tolist()
    for number in set(rows[:, _LABELS].ravel().tolist()):
        vocab.strings.add(label_of(number))
    words, spaces = table.texts(), (rows[:, END] < np.append(rows[1:, START], len(table.text))).tolist()
    user_data = _user_data(table)
    is_used = rows[:, : len(ATTRIBUTES)].any(0)
    is_used[HEAD], is_used[LEMMA] = is_used[DEP], is_used[LEMMA] or is_used[POS] or is_used[TAG]
    is_used[SENT_START] &= not is_used[DEP]  # spaCy takes sentences from the tree
    columns, values = _IDS[is_used].tolist(), rows[:, np.flatnonzero(is_used)].view(np.uint64)
    lemmas = values[:, is_used[:LEMMA].sum()] if is_used[LEMMA] else None
    for number, (first, after) in enumerate(pairwise(bounds)):
        doc = source = sources[number] if sources else None
        starts = None if source is None else rows[first:after, START] - table.text_starts[number]
        if doc is None or starts is None or not np.array_equal(doc.to_array(IDX), starts):
            doc = Doc(vocab if source is None else source.vocab, words=words[first:after], spaces=spaces[first:after])
            if source is not None and starts is not None:
                _carry_over(source, doc, starts)
        if first < after:
            if lemmas is not None:
                np.copyto(lemmas[first:after], doc.to_array(ORTH), where=lemmas[first:after] == 0)
            doc.from_array(columns, values[first:after])
        if number in user_data:
            doc.user_data.update(user_data[number])
        yield doc


def _user_data(table: TokenTable) -> dict[int, dict[tuple[str, str, int, None], object]]:
    """By text, under the keys that spaCy moves with their tokens in `as_doc` and `from_docs`."""
    flags = table.rows[:, FLAGS] & (FIXED_WORD | FIXED_TAG)
    (fixed,) = flags.nonzero()
    kept = dict(zip(table.rows[fixed, START].tolist(), flags[fixed].tolist(), strict=True))
    found: dict[int, dict[tuple[str, str, int, None], object]] = {}
    for name, values in (*table.extensions.items(), (_KEPT_FLAGS, kept)):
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
