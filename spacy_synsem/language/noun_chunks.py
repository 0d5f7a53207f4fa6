"""`doc.noun_chunks` from a Universal Dependencies tree."""

from collections.abc import Iterator
from itertools import takewhile

from spacy.errors import Errors
from spacy.tokens import Doc, Span, Token

_MODIFIERS = frozenset({"amod", "nmod", "compound", "nummod", "det", "clf"})
_NAME_PARTS = frozenset({"flat:name", "flat:foreign", "flat"})


def noun_chunks(doclike: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """A noun with the modifiers before it and the rest of its name, but no clause and no preposition."""
    if len(doclike) and not doclike.doc.has_annotation("DEP"):
        raise ValueError(Errors.E029)
    label, chunks = doclike.doc.vocab.strings.add("NP"), []
    words = list(doclike)
    limit = words[-1].i + 1 if words else 0
    for word in reversed(words):  # Chinese phrases end in their head, so the largest comes first
        if word.i < limit and _is_nominal(word) and word.dep_ not in _NAME_PARTS and not _is_function_word(word):
            end = max(part.i for part in (word, *word.rights) if part == word or part.dep_ in _NAME_PARTS) + 1
            start = max(_first_modifier(word), words[0].i)
            chunks.append((start, min(end, limit), label))
            limit = start
    yield from reversed(chunks)


def _is_nominal(word: Token) -> bool:
    # GSD makes a nominal suffix, such as 市 in 武汉市, the head of its word.
    return word.pos_ in ("NOUN", "PROPN", "PRON") or word.tag_ == "SFN"


def _is_function_word(word: Token) -> bool:
    # GSD tags 等 and localizers as nouns, and hangs them on the noun before. A classifier hangs on its number.
    return word.dep_ == "clf" or (word.dep_ == "acl" and word.head.i < word.i and not word.n_lefts)


def _first_modifier(word: Token) -> int:
    while modifiers := list(takewhile(_is_modifier, reversed([left for left in word.lefts if not left.is_space]))):
        word = modifiers[-1]
    return word.i


def _is_modifier(word: Token) -> bool:
    # GSD relates a prefix, such as 大 in 大桥, by case, as it does a preposition.
    return word.dep_ in _MODIFIERS or word.tag_.startswith("PF")
