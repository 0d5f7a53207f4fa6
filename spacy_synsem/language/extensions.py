"""The attributes under `token._` and `doc._`."""

import numpy as np
from spacy.errors import Errors
from spacy.tokens import Doc, Span, Token

from ..conventions.arguments import ArgumentFinder
from ..conventions.search_terms import search_terms
from ..conventions.short_words import short_words
from ..labels import label_id
from ..text.folding import fold_codes
from ..tokens.table import DEP, END, HEAD, POS, START, TAG, WIDTH, TokenTable

CONFIDENCES = ("word_confidence", "tag_confidence", "head_confidence")


def arguments(token: Token) -> list[Span]:
    """A predicate's arguments, labelled with their roles. They follow the tree as it stands."""
    if not token.dep:
        raise ValueError(Errors.E029)
    if token.pos_ in ("NOUN", "PROPN", "PRON", "NUM", "PUNCT", "SPACE"):
        return []
    sentence = token.sent
    found = ArgumentFinder(_read_sentence(sentence)).arguments(token.i - sentence.start)
    return [Span(token.doc, sentence.start + start, sentence.start + end, role) for start, end, role in found]


def _read_sentence(sentence: Span) -> TokenTable:
    """Its words, tags and tree. `Span.as_doc` would read the whole Doc."""
    text, origin = sentence.text, sentence.start_char
    rows = np.zeros((len(sentence), WIDTH), np.int64)
    rows[:, [START, END, HEAD]] = [(t.idx - origin, t.idx + len(t) - origin, t.head.i - t.i) for t in sentence]
    rows[:, [POS, TAG, DEP]] = [(label_id(t.pos_), label_id(t.tag_), label_id(t.dep_)) for t in sentence]
    return TokenTable(text, np.array([0, len(text)]), fold_codes(text), rows)


def register_extensions() -> None:
    """An extension that the user has registered under one of our names stays."""
    getters = ((Token, arguments), (Token, short_words), (Doc, search_terms))
    for owner, getter in getters:
        if not owner.has_extension(getter.__name__):
            owner.set_extension(getter.__name__, getter=getter)
    for name in CONFIDENCES:
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
