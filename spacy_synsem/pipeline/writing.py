"""From analyses to a Doc, in bulk: spaCy's token-by-token setters take quadratic time."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from spacy.attrs import DEP, ENT_ID, ENT_IOB, ENT_KB_ID, ENT_TYPE, HEAD, LEMMA, ORTH, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc, Span, SpanGroup

from ..text.sentence import Analysis, Sentence, Tag
from .reading import UNSEGMENTED, sentence_offsets, token_spans

_SPACE, _INVISIBLE = Tag("SPACE", "_SP"), Tag("X", "XX")
_KEPT_WHEN_MERGED = [SENT_START, ENT_IOB, ENT_TYPE, ENT_KB_ID, ENT_ID]


def write_analyses(doc: Doc, sentences: Sequence[Sentence], analyses: Sequence[Analysis]) -> Doc:
    """Annotate the Doc, or a new one if its words are still to be made. Tags that it has are kept."""
    words = [
        span for sentence, analysis in zip(sentences, analyses, strict=True) for span in sentence.word_offsets(analysis)
    ]
    if UNSEGMENTED in doc.user_data:
        doc = merge_tokens(doc, words)
        del doc.user_data[UNSEGMENTED]
    if not len(doc):
        return doc
    text, spans = doc.text, token_spans(doc)
    token_starts = [start for start, _ in spans]
    word_tokens = [bisect_right(token_starts, start) - 1 for start, _ in words]
    tags = [_SPACE if text[start:end].isspace() else _INVISIBLE for start, end in spans]
    for token, tag in zip(word_tokens, (tag for analysis in analyses for tag in analysis.tags), strict=True):
        tags[token] = tag
    add = doc.vocab.strings.add
    hashes = {tag: (add(tag.upos), add(tag.xpos)) for tag in set(tags)}
    predicted = np.column_stack([np.array([hashes[tag] for tag in tags], dtype=np.uint64), doc.to_array(ORTH)])
    given = doc.to_array([POS, TAG, LEMMA])
    opens = np.isin(token_starts, sentence_offsets(doc, text, spans))
    doc.from_array([POS, TAG, LEMMA], np.where(given == 0, predicted, given))
    if all(analysis.heads is not None for analysis in analyses):
        _write_trees(doc, analyses, word_tokens, tags, np.flatnonzero(opens).tolist())
    elif not doc.has_annotation("DEP"):
        doc.from_array([SENT_START], np.where(opens, 1, -1).astype(np.uint64))
    return doc


def _write_trees(
    doc: Doc, analyses: Sequence[Analysis], word_tokens: list[int], tags: list[Tag], sentence_tokens: list[int]
) -> None:
    heads, relations = [-1] * len(doc), ["dep"] * len(doc)
    first = 0
    for analysis in analyses:
        assert analysis.heads is not None and analysis.relations is not None
        for word, (head, relation) in enumerate(zip(analysis.heads, analysis.relations, strict=True)):
            heads[word_tokens[first + word]] = word_tokens[first + head]
            relations[word_tokens[first + word]] = relation
        first += len(analysis.starts)
    # A filler hangs on the word before it, or else on the first word, which keeps the tree projective.
    for start, end in pairwise([*sentence_tokens, len(doc)]):
        tokens = range(start, end)
        anchor = min(tokens, key=lambda token: (heads[token] < 0, tags[token] == _SPACE))
        if heads[anchor] < 0:
            heads[anchor], relations[anchor] = anchor, "ROOT"
        for token in tokens:
            if heads[token] < 0:
                heads[token] = anchor
            else:
                anchor = token
    hashes = {relation: doc.vocab.strings.add(relation) for relation in set(relations)}
    distances = (np.array(heads) - np.arange(len(doc))).astype(np.uint64)
    doc.from_array([HEAD, DEP], np.column_stack([distances, np.array([hashes[r] for r in relations], np.uint64)]))


def merge_tokens(doc: Doc, words: Sequence[tuple[int, int]]) -> Doc:
    """A new Doc in which the tokens inside each (start, end) are one, with the Doc's other contents."""
    text, spans = doc.text, token_spans(doc)
    inside = np.zeros(len(text), dtype=bool)
    for start, end in words:
        inside[start + 1 : end] = True
    opens = ~inside[[start for start, _ in spans]]
    firsts = np.flatnonzero(opens).tolist()
    lasts = [after - 1 for _, after in pairwise([*firsts, len(doc)])]
    merged = Doc(
        doc.vocab,
        words=[text[spans[first][0] : spans[last][1]] for first, last in zip(firsts, lasts, strict=True)],
        spaces=doc.to_array(SPACY)[lasts].astype(bool).tolist(),
    )
    if firsts:
        merged.from_array(_KEPT_WHEN_MERGED, doc.to_array(_KEPT_WHEN_MERGED)[firsts])
    numbers = [*(np.cumsum(opens) - 1).tolist(), len(merged)]
    for name, group in doc.spans.items():
        moved = [
            Span(merged, numbers[span.start], numbers[span.end], span.label, kb_id=span.kb_id, span_id=span.id)
            for span in group
        ]
        merged.spans[name] = SpanGroup(merged, name=group.name, attrs=group.attrs, spans=moved)
    merged.user_data, merged.cats, merged._context = dict(doc.user_data), doc.cats, doc._context
    for hooks in ("user_hooks", "user_span_hooks", "user_token_hooks"):
        getattr(merged, hooks).update(getattr(doc, hooks))
    return merged
