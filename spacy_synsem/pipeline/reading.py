"""From a Doc to the sentences and constraints that the networks work on."""

from bisect import bisect_left
from itertools import pairwise

import numpy as np
from spacy.attrs import IDX, LENGTH, POS, SENT_START, TAG
from spacy.tokens import Doc

from ..text.atoms import is_filler
from ..text.folding import fold
from ..text.hints import Hints
from ..text.sentence import FORBIDDEN, FORCED, Analysis, Sentence, Tag
from ..text.sentences import sentence_starts

UNSEGMENTED = "synsem.unsegmented"
LONGEST_SENTENCE = 2000
_SHOWN_AT_EACH_END = 12  # of a very long token, such as a URL


def mark_unsegmented(doc: Doc, hints: Hints) -> None:
    """The mark is plain data, so that it survives `Doc.to_bytes`."""
    doc.user_data[UNSEGMENTED] = (hints.boundaries, [(offset, *tag) for offset, tag in hints.tags.items()])


def token_spans(doc: Doc) -> list[tuple[int, int]]:
    return [(start, start + length) for start, length in doc.to_array([IDX, LENGTH]).tolist()]


def read_sentences(doc: Doc) -> list[Sentence]:
    """The Doc's sentences, but for those that are all white space.

    Unless the tokenizer marked the Doc, its words are constraints. So are any tags that it has.
    """
    if not len(doc):
        return []
    text, spans = doc.text, token_spans(doc)
    hints = _hints(doc, spans, len(text))
    offsets = _visible_offsets(text, spans)
    characters = fold(text)
    breaks = np.searchsorted(offsets, [*sentence_offsets(doc, text, spans), len(text)]).tolist()
    sentences = []
    for own in (offsets[first:last] for first, last in pairwise(breaks) if first < last):
        if len(own) > LONGEST_SENTENCE:
            raise ValueError(
                f"The sentence at offset {own[0]} has {len(own):,} characters, and the limit is {LONGEST_SENTENCE:,}. "
                "Mark more sentence starts in the Doc, or none."
            )
        boundaries = hints.boundaries[own]
        boundaries[0] = FORCED
        listed = own.tolist()
        tags = {position: hints.tags[offset] for position, offset in enumerate(listed) if offset in hints.tags}
        sentences.append(Sentence("".join([characters[offset] for offset in listed]), own, boundaries, tags))
    return sentences


def sentence_offsets(doc: Doc, text: str, spans: list[tuple[int, int]]) -> list[int]:
    """Where sentences start: as the Doc says, and by rule wherever it does not say."""
    starts = [start for start, _ in spans]
    flags = doc.to_array(SENT_START).astype(np.int64)
    if not flags[1:].all():
        by_rule = np.isin(starts, sentence_starts(text, starts))
        flags = np.where(flags == 0, by_rule, flags)
    return [start for start, flag in zip(starts, flags.tolist(), strict=True) if flag == 1 or start == 0]


def read_analysis(doc: Doc, sentence: Sentence) -> Analysis:
    """The analysis that a segmented Doc holds, with its tree if that is whole."""
    starts = np.flatnonzero(sentence.boundaries >= FORCED).tolist()
    tags = [sentence.tags.get(start, Tag()) for start in starts]
    tokens = []
    index = bisect_left(doc, int(sentence.offsets[0]) + 1, key=lambda token: token.idx) - 1
    for offset in sentence.offsets[starts].tolist():
        while doc[index].idx + len(doc[index]) <= offset:
            index += 1
        tokens.append(doc[index])
    numbers = {token.i: number for number, token in enumerate(tokens)}
    if not all(token.dep and token.head.i in numbers for token in tokens):
        return Analysis(starts, tags)
    return Analysis(starts, tags, [numbers[token.head.i] for token in tokens], [token.dep_ for token in tokens])


def _visible_offsets(text: str, spans: list[tuple[int, int]]) -> np.ndarray:
    offsets: list[int] = []
    for start, end in spans:
        token = text[start:end]
        if token.isalnum() and len(token) <= 2 * _SHOWN_AT_EACH_END:
            offsets += range(start, end)
        elif not is_filler(token):
            shown = [offset for offset in range(start, end) if not text[offset].isspace()]
            del shown[_SHOWN_AT_EACH_END:-_SHOWN_AT_EACH_END]
            offsets += shown
    return np.array(offsets, dtype=np.int64)


def _hints(doc: Doc, spans: list[tuple[int, int]], length: int) -> Hints:
    hints = Hints(np.full(length + 1, FORBIDDEN, dtype=np.float32), {})
    if UNSEGMENTED in doc.user_data:
        boundaries, tags = doc.user_data[UNSEGMENTED]
        starts = [start for start, _ in spans]
        hints.boundaries[starts] = boundaries[starts]
        hints.tags.update({offset: Tag(upos, xpos) for offset, upos, xpos in tags})
        # Spans that an earlier component set have to fit the words.
        for span in (*doc.ents, *(span for group in doc.spans.values() for span in group)):
            hints.boundaries[[span.start_char, doc[span.end].idx if span.end < len(doc) else length]] = FORCED
        return hints
    text, strings = doc.text, doc.vocab.strings
    for (start, end), (upos, xpos) in zip(spans, doc.to_array([POS, TAG]).tolist(), strict=True):
        start = end - len(text[start:end].lstrip()) if text[start].isspace() else start
        hints.boundaries[start] = FORCED
        if (upos or xpos) and start < end and not is_filler(text[start:end]):
            hints.tags[start] = Tag(strings[upos], strings[xpos])
    return hints
