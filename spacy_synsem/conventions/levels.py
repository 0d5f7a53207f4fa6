"""The two levels of words above GSD's."""

from spacy.strings import StringStore

from ..tokens.table import TokenTable
from .program import load_program
from .rewriting import rewrite
from .splitting import split_words

CONVENTION_FILES = ("words", "tags", "phrases", "clauses", "validity", "features")
LONG_WORD_FILES = ("words", "long_words")


def apply_conventions(table: TokenTable, strings: StringStore | None = None) -> TokenTable:
    """Dictionary words, with the tags, relations and features of UD's Chinese guidelines."""
    return rewrite(split_words(table), load_program(*CONVENTION_FILES), strings)


def join_long_words(table: TokenTable, strings: StringStore | None = None) -> TokenTable:
    """Whole names, entities and dates, from GSD's words or from those of `apply_conventions`."""
    return rewrite(table, load_program(*LONG_WORD_FILES), strings)
