"""The `synsem_long_words` component: joins the affixes and names that UD cuts apart."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.errors import Errors
from spacy.language import Language
from spacy.tokens import Token

from ..labels import label_id, label_of
from ..language.stages import BatchCache
from ..tokens.table import BEGIN, DEP, END, ENT_IOB, ENT_TYPE, HEAD, POS, START, TAG, TokenTable
from .component import TableComponent

_PARTS = "synsem_parts"
_TAG_BY_SUFFIX = {"SFN": ("NOUN", "NN"), "SFA": ("ADJ", "JJ"), "SFV": ("VERB", "VV")}
_PREFIXES = ("PFA", "PFN")


class ShortWord(NamedTuple):
    text: str
    idx: int
    pos: str
    tag: str


def short_words(token: Token) -> list[ShortWord]:
    stored = token.doc.user_data.get(("._.", _PARTS, token.idx, None)) or [(token.text, 0, token.pos_, token.tag_)]
    return [ShortWord(text, token.idx + shift, upos, xpos) for text, shift, upos, xpos in stored]


if not Token.has_extension("short_words"):
    Token.set_extension("short_words", getter=short_words)


class LongWords(TableComponent):
    rewrites_words = True

    def annotate(self, table: TokenTable, cache: BatchCache) -> TokenTable:
        if not table.rows[:, DEP].all():
            raise ValueError(Errors.E029)
        rows, texts, heads = table.rows.tolist(), table.texts(), table.heads().tolist()
        firsts = [n for n in range(len(rows)) if n == 0 or not _are_one_word(rows, texts, heads, n)]
        merged, parts = table.merged_rows(np.array(firsts, np.int64)), table.extensions.setdefault(_PARTS, {})
        for number, (first, after) in enumerate(pairwise([*firsts, len(rows)])):
            top = next(n for n in range(first, after) if heads[n] == n or not first <= heads[n] < after)
            tag = label_of(rows[top][POS]), label_of(rows[top][TAG])
            if after - first > 1:
                tag, start = _TAG_BY_SUFFIX.get(tag[1], tag), rows[first][START]
                own = [(texts[n], rows[n][START] - start, *map(label_of, rows[n][:2])) for n in range(first, after)]
                parts[start] = own
            merged[number, [POS, TAG, HEAD, DEP]] = *map(label_id, tag), heads[top], rows[top][DEP]
        merged[:, HEAD] = np.searchsorted(firsts, merged[:, HEAD], "right") - 1 - np.arange(len(firsts))
        return replace(table, rows=merged)


def _are_one_word(rows: list[list[int]], texts: list[str], heads: list[int], number: int) -> bool:
    left, right = rows[number - 1], rows[number]
    if left[END] < right[START] or right[ENT_IOB] == BEGIN or (left[ENT_TYPE] and not right[ENT_TYPE]):
        return False
    if not (texts[number - 1].isalnum() and texts[number].isalnum()):
        return False
    (left_tag, left_relation), (tag, relation) = ((label_of(row[TAG]), label_of(row[DEP])) for row in (left, right))
    if left[HEAD] == 1:
        # GSD tags some prefixes, such as 女 in 女朋友, as one-character nouns.
        is_bound = len(texts[number - 1]) == 1 and left_tag == tag == "NN" and left_relation == "nmod"
        is_bound = is_bound and number - 1 not in heads[max(0, number - 200) : number - 1]
        return is_bound or left_tag in _PREFIXES or (tag in _TAG_BY_SUFFIX and left_relation == "compound")
    return right[HEAD] == -1 and relation == "flat:name"


@Language.factory("synsem_long_words", requires=["token.tag", "token.dep"], retokenizes=True)
def make_long_words(nlp: Language, name: str) -> LongWords:
    return LongWords(nlp.vocab, name)
