"""The `synsem_long_words` component: joins the affixes and names that UD cuts apart."""

from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, POS, TAG
from spacy.errors import Errors
from spacy.language import Language
from spacy.tokens import Doc, Token

from ..text.sentence import Tag
from .reading import read_layout
from .writing import merge_tokens

_KEY = "synsem.short_words.v1"
_TAG_BY_SUFFIX = {"SFN": Tag("NOUN", "NN"), "SFA": Tag("ADJ", "JJ"), "SFV": Tag("VERB", "VV")}
_PREFIXES = ("PFA", "PFN")


class ShortWord(NamedTuple):
    text: str
    idx: int
    pos: str
    tag: str


def short_words(token: Token) -> list[ShortWord]:
    stored = token.doc.user_data.get((_KEY, token.idx)) or [(token.text, token.idx, token.pos_, token.tag_)]
    return [ShortWord(*word) for word in stored]


Token.set_extension("short_words", getter=short_words, force=True)


@Language.component("synsem_long_words", requires=["token.tag", "token.dep"], retokenizes=True)
def join_long_words(doc: Doc) -> Doc:
    if len(doc) and not doc.has_annotation("DEP"):
        raise ValueError(Errors.E029)
    firsts = [token.i for token in doc if token.i == 0 or not _are_one_word(doc[token.i - 1], token)]
    if len(firsts) == len(doc):
        return doc
    joined, _, _ = merge_tokens(doc, read_layout(doc), firsts)
    add, rows = doc.vocab.strings.add, []
    for number, (first, after) in enumerate(pairwise([*firsts, len(doc)])):
        parts = list(doc[first:after])
        # Each join follows an arc, so one part alone has its head elsewhere.
        top = next(part for part in parts if part.head == part or not first <= part.head.i < after)
        tag, lemma = Tag(top.pos_, top.tag_), top.lemma
        if len(parts) > 1:
            joined.user_data[_KEY, parts[0].idx] = [tuple(word) for part in parts for word in short_words(part)]
            tag, lemma = _TAG_BY_SUFFIX.get(top.tag_, tag), joined[number].orth
        distance = bisect_right(firsts, top.head.i) - 1 - number
        rows.append((add(tag.upos), add(tag.xpos), lemma, distance % 2**64, top.dep))
    return joined.from_array([POS, TAG, LEMMA, HEAD, DEP], np.array(rows, dtype=np.uint64))


def _are_one_word(left: Token, right: Token) -> bool:
    if left.whitespace_ or right.ent_iob_ == "B" or (left.ent_type and not right.ent_type):
        return False
    if not (left.text.isalnum() and right.text.isalnum()):
        return False
    if left.head == right:
        # GSD tags some prefixes, such as 女 in 女朋友, as one-character nouns.
        is_bound = len(left) == 1 and left.tag_ == right.tag_ == "NN" and left.dep_ == "nmod" and not left.n_lefts
        return is_bound or left.tag_ in _PREFIXES or (right.tag_ in _TAG_BY_SUFFIX and left.dep_ == "compound")
    return right.head == left and right.dep_ == "flat:name"
