"""An analysed Doc as a list of words, which is easy to edit."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab


class Word(NamedTuple):
    text: str
    upos: str
    xpos: str
    head: int  # the root is its own head
    relation: str
    entity: str = "O"  # in IOB2, or empty if it is not known
    space: bool = False


def words_of(doc: Doc) -> list[Word]:
    return [
        Word(t.text, t.pos_, t.tag_, t.head.i, t.dep_, f"{t.ent_iob_}-{t.ent_type_}".strip("-"), bool(t.whitespace_))
        for t in doc
    ]


def doc_of(words: Sequence[Word], vocab: Vocab) -> Doc:
    texts, upos, xpos, heads, relations, entities, spaces = map(list, zip(*words, strict=True))
    ents = entities if all(entities) else None
    return Doc(vocab, words=texts, spaces=spaces, pos=upos, tags=xpos, heads=heads, deps=relations, ents=ents)


def inserted(words: Sequence[Word], at: int, new: Word) -> list[Word]:
    """With one more word. Its head is numbered as in `words`."""
    return [word._replace(head=word.head + (word.head >= at)) for word in (*words[:at], new, *words[at:])]
