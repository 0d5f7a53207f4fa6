"""From a Doc to the sentences and constraints that the networks work on."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise
from operator import add
from typing import NamedTuple

import numpy as np
from spacy.attrs import ENT_IOB, IDX, LENGTH, POS, SENT_START, TAG
from spacy.tokens import Doc

from ..text.atoms import is_filler
from ..text.constraints import describe_words
from ..text.folding import fold
from ..text.hints import Hints
from ..text.sentence import FORBIDDEN, FORCED, LONGEST_SENTENCE, Analysis, Sentence, Tag, Wish

UNSEGMENTED = "synsem.unsegmented"
_SHOWN_AT_EACH_END = 12  # of a very long token, such as a URL
_COLUMNS = [IDX, LENGTH, SENT_START, POS, TAG, ENT_IOB]
_TAGS: dict[tuple[int, int], Tag] = {}  # by spaCy's hashes, which are the same in every vocabulary


@dataclass(frozen=True)
class Layout:
    """A Doc as plain lists, which are far quicker to walk than its tokens."""

    text: str
    starts: list[int]  # by token
    ends: list[int]
    openers: list[int]  # the tokens that open sentences
    sentences: list[Sentence]  # but for those that are all white space
    state: bytes  # what it was read from
    is_tagged: bool = False  # by the component that made it


class Mark(NamedTuple):
    """The tokenizer's word that a Doc is still to be segmented. Plain data, so that it survives `Doc.to_bytes`."""

    text: str  # since `doc.text` is slow
    sentence_starts: list[int]
    boundaries: np.ndarray
    tags: list[tuple[int, Tag]]
    wishes: list[Wish]

    def __deepcopy__(self, _: object) -> "Mark":
        return self  # it never changes, and spaCy copies every Doc at every training step


def mark_unsegmented(doc: Doc, text: str, breaks: list[int], hints: Hints) -> None:
    doc.user_data[UNSEGMENTED] = Mark(text, breaks, hints.boundaries, list(hints.tags.items()), hints.wishes)


def read_sentences(doc: Doc) -> list[Sentence]:
    return read_layout(doc).sentences


def read_layout(doc: Doc, earlier: Layout | None = None) -> Layout:
    """Unless the tokenizer marked the Doc, its words are constraints, and so are any tags that it has.

    `earlier` is a layout of the same text, and is the answer if the Doc has not changed since.
    """
    mark = Mark._make(doc.user_data[UNSEGMENTED]) if UNSEGMENTED in doc.user_data else None
    table = doc.to_array(_COLUMNS)
    state = table.tobytes() + bytes([mark is not None])
    if earlier and earlier.state == state and not doc.spans:
        return earlier
    text = earlier.text if earlier else mark.text if mark else doc.text
    starts, lengths, flags, upos, xpos, entities = table.T.tolist()
    layout = Layout(
        text, starts, list(map(add, starts, lengths)), _openers(text, starts, lengths, flags, mark), [], state
    )
    if not starts:
        return layout
    if mark:
        hints = _tokenizers_hints(doc, layout, mark, any(entities))
    else:
        hints = _given_hints(doc, layout, list(zip(upos, xpos, strict=True)))
    layout.sentences.extend(_sentences(layout, hints, max(lengths)))
    return layout


def state_of_segmented(doc: Doc) -> bytes:
    return doc.to_array(_COLUMNS).tobytes() + bytes([False])


def read_analysis(doc: Doc, sentence: Sentence) -> Analysis:
    """The analysis that a segmented Doc holds, with its tree if that is whole."""
    starts = np.flatnonzero(sentence.boundaries >= FORCED).tolist()
    tags = [sentence.tags.get(start, Tag()) for start in starts]
    indices = (doc.to_array(IDX).searchsorted(sentence.offsets[starts].astype(np.uint64), "right") - 1).tolist()
    numbers = {index: number for number, index in enumerate(indices)}
    tokens = [doc[index] for index in indices]
    heads, relations = [numbers.get(token.head.i, -1) for token in tokens], [token.dep_ for token in tokens]
    return Analysis(starts, tags, heads, relations) if all(relations) and min(heads) >= 0 else Analysis(starts, tags)


def _openers(text: str, starts: list[int], lengths: list[int], flags: list[int], mark: Mark | None) -> list[int]:
    """As the Doc says, and by rule wherever it does not say."""
    openers = {0, *(token for token, flag in enumerate(flags) if flag == 1)} if any(flags[1:]) else {0}
    if not all(flags[1:]):
        if mark:
            by_rule = [bisect_left(starts, at) for at in mark.sentence_starts]
        else:
            by_rule = np.flatnonzero(
                describe_words([text], np.array(starts), np.add(starts, lengths)).opens_sentence
            ).tolist()
        openers.update(token for token in by_rule if token < len(starts) and not flags[token])
    return sorted(openers) if starts else []


def _sentences(layout: Layout, hints: Hints, longest_token: int) -> list[Sentence]:
    text = layout.text
    characters = fold(text)
    breaks = [*(layout.starts[token] for token in layout.openers), len(text)]
    tagged, wishes = sorted(hints.tags.items()), hints.wishes
    if text.isprintable() and " " not in text and longest_token <= 2 * _SHOWN_AT_EACH_END:
        offsets = np.arange(len(text))
    else:
        shown = _shown_offsets(layout)
        offsets, characters = np.array(shown, dtype=np.int64), "".join([characters[offset] for offset in shown])
        breaks = [bisect_left(shown, offset) for offset in breaks]
        tagged = [(at, tag) for offset, tag in tagged if shown[(at := bisect_left(shown, offset)) : at + 1] == [offset]]
        wishes = [(bisect_left(shown, start), bisect_left(shown, end), tag) for start, end, tag in wishes]
    boundaries, positions = hints.boundaries[offsets], [position for position, _ in tagged]
    sentences = []
    for first, last in pairwise(breaks):
        if last - first > LONGEST_SENTENCE:
            raise ValueError(
                f"The sentence at offset {offsets[first]} has {last - first:,} characters, and the limit is "
                f"{LONGEST_SENTENCE:,}. Mark more sentence starts in the Doc, or none."
            )
        if first < last:
            boundaries[first] = FORCED
            own = tagged[bisect_left(positions, first) : bisect_right(positions, last - 1)]
            tags = {position - first: tag for position, tag in own}
            nearby = wishes[bisect_left(wishes, (first,)) : bisect_left(wishes, (last,))]
            inside = [(start - first, end - first, tag) for start, end, tag in nearby if start < end <= last]
            sentences.append(
                Sentence(characters[first:last], offsets[first:last], boundaries[first:last], tags, inside)
            )
    return sentences


def _shown_offsets(layout: Layout) -> list[int]:
    offsets: list[int] = []
    for start, end in zip(layout.starts, layout.ends, strict=True):
        token = layout.text[start:end]
        if token.isalnum() and len(token) <= 2 * _SHOWN_AT_EACH_END:
            offsets += range(start, end)
        elif not is_filler(token):
            shown = [offset for offset in range(start, end) if not layout.text[offset].isspace()]
            del shown[_SHOWN_AT_EACH_END:-_SHOWN_AT_EACH_END]
            offsets += shown
    return offsets


def _tokenizers_hints(doc: Doc, layout: Layout, mark: Mark, has_entities: bool) -> Hints:
    boundaries, starts = np.full(len(layout.text) + 1, FORBIDDEN, dtype=np.float32), np.array(layout.starts)
    boundaries[starts] = mark.boundaries[starts]
    # Spans that an earlier component set have to fit the words.
    spans = [*(doc.ents if has_entities else ()), *(span for group in doc.spans.values() for span in group)]
    edges = {layout.starts[token] for span in spans for token in (span.start, span.end) if token < len(starts)}
    for edge in edges:
        boundaries[edge] = FORCED
    wishes = [
        (start, end, tag) for start, end, tag in mark.wishes if not edges or edges.isdisjoint(range(start + 1, end))
    ]
    return Hints(boundaries, {offset: Tag._make(tag) for offset, tag in mark.tags}, wishes)


def _given_hints(doc: Doc, layout: Layout, hashes: list[tuple[int, int]]) -> Hints:
    text, strings = layout.text, doc.vocab.strings
    for upos, xpos in set(hashes) - _TAGS.keys():
        _TAGS[upos, xpos] = Tag(strings[upos], strings[xpos])
    starts = [
        end - len(text[start:end].lstrip()) if text[start].isspace() else start
        for start, end in zip(layout.starts, layout.ends, strict=True)
    ]
    boundaries = np.full(len(text) + 1, FORBIDDEN, dtype=np.float32)
    boundaries[starts] = FORCED
    words = zip(starts, layout.ends, hashes, strict=True)
    return Hints(boundaries, {start: _TAGS[pair] for start, end, pair in words if start < end and pair != (0, 0)})
