"""From analyses to a Doc, in bulk: spaCy's token-by-token setters take quadratic time."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from spacy.attrs import DEP, ENT_ID, ENT_IOB, ENT_KB_ID, ENT_TYPE, HEAD, LEMMA, ORTH, POS, SENT_START, TAG
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span, SpanGroup

from ..text.sentence import Analysis, Tag
from .reading import UNSEGMENTED, Layout, state_of_segmented

_SPACE, _INVISIBLE = Tag("SPACE", "_SP"), Tag("X", "XX")
_ENTITY_COLUMNS = [ENT_IOB, ENT_TYPE, ENT_KB_ID, ENT_ID]


class _Hashes(dict[str, int]):
    def __missing__(self, label: str) -> int:
        self[label] = get_string_id(label)
        return self[label]


_HASHES = _Hashes()


def write_analyses(doc: Doc, layout: Layout, analyses: Sequence[Analysis]) -> tuple[Doc, Layout]:
    """Annotate the Doc, or a new one if its words are still to be made. Tags that it has are kept.

    The layout that comes back saves the next component from reading the Doc.
    """
    word_starts = [
        offset
        for sentence, analysis in zip(layout.sentences, analyses, strict=True)
        for offset in sentence.offsets[analysis.starts].tolist()
    ]
    starts, ends, openers = layout.starts, layout.ends, layout.openers
    if is_new := UNSEGMENTED in doc.user_data:
        firsts = _first_atoms(layout, analyses, word_starts)
        doc, starts, ends = merge_tokens(doc, layout, firsts)
        openers = [bisect_left(firsts, token) for token in openers]
        del doc.user_data[UNSEGMENTED]
    if not starts:
        return doc, layout
    tags = [tag for analysis in analyses for tag in analysis.tags]
    word_tokens: Sequence[int] = range(len(starts))
    if len(tags) < len(starts):
        word_tokens = [bisect_right(starts, start) - 1 for start in word_starts]
        by_token = dict(zip(word_tokens, tags, strict=True))
        fillers = (
            _SPACE if layout.text[start:end].isspace() else _INVISIBLE for start, end in zip(starts, ends, strict=True)
        )
        tags = [by_token.get(token, filler) for token, filler in enumerate(fillers)]
    has_trees = all(analysis.heads is not None for analysis in analyses)
    if is_new or not layout.is_tagged:
        _write_tags(doc, tags, None if has_trees or doc.has_annotation(DEP) else openers)
    if has_trees:
        _write_trees(doc, analyses, word_tokens, tags, openers)
    elif is_new:
        settled = [sentence.settled(analysis) for sentence, analysis in zip(layout.sentences, analyses, strict=True)]
        layout = Layout(layout.text, starts, ends, openers, settled, state_of_segmented(doc), is_tagged=True)
    return doc, layout


def _first_atoms(layout: Layout, analyses: Sequence[Analysis], word_starts: list[int]) -> list[int]:
    """The tokens that start a word or are fillers between words."""
    if sum(map(len, layout.sentences)) == len(layout.text):
        return [bisect_left(layout.starts, start) for start in word_starts]
    inside = np.zeros(len(layout.text), dtype=bool)
    for sentence, analysis in zip(layout.sentences, analyses, strict=True):
        for start, end in sentence.word_offsets(analysis):
            inside[start + 1 : end] = True
    return np.flatnonzero(~inside[layout.starts]).tolist()


def _write_tags(doc: Doc, tags: list[Tag], openers: list[int] | None) -> None:
    """Lemmas too, and sentence starts if there are `openers`."""
    given = doc.to_array([POS, TAG, LEMMA, ORTH])
    upos, xpos = zip(*tags, strict=True)
    for label in set(xpos):
        doc.vocab.strings.add(label)
    columns = np.full(given.shape, -1)
    columns[openers or [], 3] = 1
    columns = columns.view(np.uint64)
    columns[:, 0], columns[:, 1], columns[:, 2] = (
        [*map(_HASHES.__getitem__, upos)],
        [*map(_HASHES.__getitem__, xpos)],
        given[:, 3],
    )
    np.copyto(columns[:, :3], given[:, :3], where=given[:, :3] != 0)
    names = [POS, TAG, LEMMA, SENT_START] if openers else [POS, TAG, LEMMA]
    doc.from_array(names, columns[:, : len(names)])


def _write_trees(
    doc: Doc, analyses: Sequence[Analysis], word_tokens: Sequence[int], tags: list[Tag], openers: list[int]
) -> None:
    heads, relations = [-1] * len(tags), ["dep"] * len(tags)
    first = 0
    for analysis in analyses:
        assert analysis.heads is not None and analysis.relations is not None
        tokens = word_tokens[first : (first := first + len(analysis.starts))]
        for token, head, relation in zip(tokens, analysis.heads, analysis.relations, strict=True):
            heads[token], relations[token] = tokens[head], relation
    if len(word_tokens) < len(tags):
        for start, end in pairwise([*openers, len(tags)]):
            _attach_fillers(range(start, end), heads, relations, tags)
    for relation in set(relations):
        doc.vocab.strings.add(relation)
    columns = np.empty((len(tags), 2), dtype=np.uint64)
    columns[:, 0] = np.array(heads) - np.arange(len(tags))
    columns[:, 1] = [_HASHES[relation] for relation in relations]
    doc.from_array([HEAD, DEP], columns)


def _attach_fillers(sentence: range, heads: list[int], relations: list[str], tags: list[Tag]) -> None:
    """A filler hangs on the word before it, or else on the first word, which keeps the tree projective."""
    anchor = min(sentence, key=lambda token: (heads[token] < 0, tags[token] == _SPACE))
    if heads[anchor] < 0:
        heads[anchor], relations[anchor] = anchor, "ROOT"
    for token in sentence:
        if heads[token] < 0:
            heads[token] = anchor
        else:
            anchor = token


def merge_tokens(doc: Doc, layout: Layout, firsts: list[int]) -> tuple[Doc, list[int], list[int]]:
    """A new Doc in which only these tokens start a token, with its tokens' starts and ends.

    It has the Doc's entities, spans, categories and user data.
    """
    text, starts = layout.text, [layout.starts[first] for first in firsts]
    ends = [layout.ends[after - 1] for after in [*firsts, len(doc)][1:]]
    merged = Doc(
        doc.vocab,
        words=[text[start:end] for start, end in zip(starts, ends, strict=True)],
        spaces=[end < after for end, after in zip(ends, [*starts, len(text)][1:], strict=True)],
        user_data=dict(doc.user_data),
    )
    if firsts and doc.has_annotation(ENT_IOB):
        merged.from_array(_ENTITY_COLUMNS, doc.to_array(_ENTITY_COLUMNS)[firsts])
    for name, group in doc.spans.items():
        edges = ((bisect_right(firsts, span.start) - 1, bisect_left(firsts, span.end), span) for span in group)
        moved = [Span(merged, start, end, span.label, kb_id=span.kb_id, span_id=span.id) for start, end, span in edges]
        merged.spans[name] = SpanGroup(merged, name=group.name, attrs=group.attrs, spans=moved)
    merged.cats, merged._context = doc.cats, doc._context
    merged.user_hooks.update(doc.user_hooks)
    merged.user_span_hooks.update(doc.user_span_hooks)
    merged.user_token_hooks.update(doc.user_token_hooks)
    return merged, starts, ends
