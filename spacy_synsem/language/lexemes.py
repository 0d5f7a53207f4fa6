"""Lexical attributes for both scripts. spaCy computes them all for every new word, so the slow ones get short cuts."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

import regex
from spacy import attrs
from spacy.lang import lex_attrs
from spacy.lang.zh.lex_attrs import like_num
from spacy.lang.zh.stop_words import STOP_WORDS

from ..text.folding import fold

_DIGIT = "[零〇一二两三四五六七八九]"
_HAS_NUMERAL = regex.compile(rf"\P{{Numeric_Type=None}}|{_DIGIT}")
_NUMBER = regex.compile(rf"(?:\d[\d.]*+|{_DIGIT}|十)(?:\d|{_DIGIT}|[十百千万亿])*(?:点{_DIGIT}+[万亿]?)?")


def is_stop(word: str) -> bool:
    return word in STOP_WORDS or fold(word) in STOP_WORDS


def is_number(word: str) -> bool:
    folded = fold(word)
    if not _HAS_NUMERAL.search(folded):
        return False
    return like_num(word) or like_num(folded) or bool(_NUMBER.fullmatch(folded))


def shape(word: str) -> str:
    is_plain = word.isalpha() and len(word) < 100 and word.lower() == word == word.upper()
    return "xxxx"[: len(word)] if is_plain else lex_attrs.word_shape(word)


def _never_of_letters(getter: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda word: not word.isalpha() and getter(word)


_OF_SYMBOLS = (
    *(attrs.LIKE_EMAIL, attrs.LIKE_URL, attrs.IS_PUNCT, attrs.IS_CURRENCY),
    *(attrs.IS_BRACKET, attrs.IS_QUOTE, attrs.IS_LEFT_PUNCT, attrs.IS_RIGHT_PUNCT),
)
GETTERS: dict[int, Callable[[str], Any]] = {
    attrs.IS_STOP: is_stop,
    attrs.LIKE_NUM: is_number,
    attrs.SHAPE: shape,
    attrs.LOWER: str.lower,
    attrs.PREFIX: itemgetter(0),
    attrs.SUFFIX: itemgetter(slice(-3, None)),
    attrs.IS_ALPHA: str.isalpha,
    attrs.IS_ASCII: str.isascii,
    attrs.IS_DIGIT: str.isdigit,
    attrs.IS_LOWER: str.islower,
    attrs.IS_SPACE: str.isspace,
    attrs.IS_TITLE: str.istitle,
    attrs.IS_UPPER: str.isupper,
    **{attribute: _never_of_letters(lex_attrs.LEX_ATTRS[attribute]) for attribute in _OF_SYMBOLS},
}
