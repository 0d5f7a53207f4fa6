"""Telling which standard a corpus follows, from how it compares with a pipeline's output before and after the rules."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from spacy.tokens import Doc

from ..tokens.docs import read_docs, write_docs
from .levels import apply_conventions

Standard = Literal["gsd", "default", "other"]
Offsets = tuple[int, int]

# Where the rules change something, a corpus has to side with one of the two this often. Without GSD's XPOS, it also
# has to agree this well with the default words overall, since most standards join affixes.
_LEAST_SHARE, _LEAST_WORD_AGREEMENT = 0.85, 0.95
_LEAST_TAG_AGREEMENT = 0.7


class Word(NamedTuple):
    """Labels that are not given are empty."""

    pos: str
    tag: str
    relation: str
    head: Offsets


class Analyses(NamedTuple):
    """Three analyses of one text."""

    corpus: dict[Offsets, Word]
    gsd: dict[Offsets, Word]
    default: dict[Offsets, Word]


def compare(corpus: Sequence[Doc], analysed: Sequence[Doc]) -> list[Analyses]:
    converted = write_docs(apply_conventions(read_docs(analysed)), analysed[0].vocab) if analysed else ()
    return [Analyses(*map(_words, docs)) for docs in zip(corpus, analysed, converted, strict=True)]


def detect_standard(corpus: Sequence[Doc], analysed: Sequence[Doc]) -> Standard:
    """`analysed` is a pipeline's analysis of the same texts, with `synsem_conventions` off."""
    votes: Counter[str] = Counter()
    for own, gsd, default in compare(corpus, analysed):
        for span, word in own.items():
            votes.update(words=1, default_words=span in default)
            if (span in gsd) != (span in default):
                # By characters, so that two short words count no more than one long one.
                votes["gsd" if span in gsd else "default"] += span[1] - span[0]
            elif span in gsd:
                votes.update(tags=bool(word.tag), known_tags=word.tag in (gsd[span].tag, default[span].tag))
                for label, before, after in zip(word[:3], gsd[span][:3], default[span][:3], strict=True):
                    if before != after:
                        votes.update(gsd=2 * (label == before), default=2 * (label == after))
    if votes["known_tags"] < _LEAST_TAG_AGREEMENT * votes["tags"]:
        return "other"
    contested = votes["gsd"] + votes["default"]
    if votes["gsd"] >= _LEAST_SHARE * contested:
        return "gsd"
    has_our_words = votes["tags"] or votes["default_words"] >= _LEAST_WORD_AGREEMENT * votes["words"]
    return "default" if votes["default"] >= _LEAST_SHARE * contested and has_our_words else "other"


def _words(doc: Doc) -> dict[Offsets, Word]:
    spans = [(token.idx, token.idx + len(token)) for token in doc]
    return {spans[t.i]: Word(t.pos_, t.tag_, t.dep_, spans[t.head.i]) for t in doc}
