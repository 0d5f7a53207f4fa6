"""Cutting off a function word that GSD fuses with its head: 不/高, 都/是, 每/条, 脸/上."""

from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..labels import label_id, label_of
from ..text.folding import fold
from ..tokens.table import (
    DEP,
    END,
    ENT_TYPE,
    FIXED_TAG,
    FIXED_WORD,
    FLAGS,
    HEAD,
    LEMMA,
    MORPH,
    NORM,
    POS,
    SENT_START,
    START,
    TAG,
    TokenTable,
)
from .lexicon import word_class
from .rule_files import word_sets
from .short_words import SHORT_WORDS


class Split(NamedTuple):
    """A function word of one character is cut from a word that is not listed, if the rest can stand alone."""

    function_words: str  # the name of a set in rules/sets.txt
    is_first: bool
    tags: tuple[str, ...]  # of the fused word
    labels: tuple[str, str, str]  # the function word's UPOS, XPOS and relation
    head_tags: tuple[str, str] | None  # the rest's, where they differ from the fused word's


SPLITS = (
    Split("FREE_ADVERB", True, ("JJ", "VV", "VC", "MD", "RB"), ("ADV", "RB", "advmod"), None),
    Split("ADVERB_OF_ADJECTIVE", True, ("JJ", "RB"), ("ADV", "RB", "advmod"), None),
    Split("ADVERB_OF_COPULA", True, ("VC",), ("ADV", "RB", "advmod"), None),
    Split("FREE_DETERMINER", True, ("DT",), ("DET", "DT", "det"), ("NOUN", "NNB")),
    Split("FREE_LOCALIZER", False, ("NN",), ("ADP", "IN", "case:loc"), None),
)
_SUFFIX_TAGS = frozenset(map(label_id, ("SFN", "SFA", "SFV")))


def split_words(table: TokenTable) -> TokenTable:
    """The head keeps the fused word's relation and dependents. Both parts keep its confidences."""
    if not (cuts := _find_cuts(table)):
        return table
    copies = np.ones(len(table), np.int64)
    copies[list(cuts)] = 2
    numbers = copies.cumsum() - 1
    numbers[[number for number, split in cuts.items() if not split.is_first]] -= 1
    rows = table.rows.repeat(copies, 0)
    rows[numbers, HEAD] = numbers[table.heads()] - numbers
    for number, split in zip(numbers[list(cuts)].tolist(), cuts.values(), strict=True):
        head, function = rows[number], rows[number - 1 if split.is_first else number + 1]
        first, second = (function, head) if split.is_first else (head, function)
        first[END] = second[START] = first[START] + 1 if split.is_first else second[END] - 1
        second[SENT_START], second[FLAGS] = -1, 0
        head[LEMMA] = head[NORM] = head[MORPH] = function[LEMMA] = function[NORM] = function[MORPH] = 0
        function[POS], function[TAG], function[DEP] = map(label_id, split.labels)
        function[HEAD] = 1 if split.is_first else -1
        if not head[DEP]:  # there is no tree
            function[HEAD] = function[DEP] = 0
        if split.head_tags:
            head[POS], head[TAG] = map(label_id, split.head_tags)
        _share_confidences(table, int(first[START]), int(second[START]), int(function[START]))
    return replace(table, rows=rows)


def _find_cuts(table: TokenTable) -> dict[int, Split]:
    rows, (is_initial, is_final) = table.rows, _function_characters()
    starts, ends = rows[:, START], rows[:, END]
    may_hold_one = is_initial.take(table.codes[starts], mode="clip") | is_final.take(table.codes[ends - 1], mode="clip")
    (candidates,) = (may_hold_one & (ends - starts > 1)).nonzero()
    cuts = {}
    for number, row in zip(candidates.tolist(), rows[candidates].tolist(), strict=True):
        if split := _split_of(table.text[row[START] : row[END]], row[TAG]):
            is_stem = number + 1 < len(rows) and rows[number + 1, TAG] in _SUFFIX_TAGS
            is_joined = row[START] in table.extensions.get(SHORT_WORDS, ())
            if not (is_stem or is_joined or row[ENT_TYPE] or row[FLAGS] & (FIXED_WORD | FIXED_TAG)):
                cuts[number] = split
    return cuts


@lru_cache(4096)
def _split_of(text: str, tag: int) -> Split | None:
    word, sets = fold(text), word_sets()
    for split in SPLITS:
        function, rest = (word[0], word[1:]) if split.is_first else (word[-1], word[:-1])
        if function in sets[split.function_words] and label_of(tag) in split.tags and word.isalpha():
            is_phrase = word in sets["ADVERB_PHRASE"] or word_class(word) == "no"
            is_object = function == "没" and word_class(rest) == "noun"  # 没 in 没电 is a verb
            if is_phrase and not is_object and (len(rest) == 1 or word_class(rest) != "no"):
                return split
    return None


@cache
def _function_characters() -> np.ndarray:
    """(2, code points): whether a word that starts, or ends, with a character may have to be cut."""
    table = np.zeros((2, 0xA001), bool)
    for split in SPLITS:
        table[0 if split.is_first else 1, [ord(word) for word in word_sets()[split.function_words]]] = True
    return table


def _share_confidences(table: TokenTable, first: int, second: int, function: int) -> None:
    for name in ("word_confidence", "tag_confidence", "head_confidence"):
        if first in (values := table.extensions.get(name, {})):
            values[second] = values[first]
            if name == "head_confidence":  # the function word's arc is right if the fused word was
                values[function] = table.extensions.get("word_confidence", values).get(first)
