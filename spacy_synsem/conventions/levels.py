"""The two levels of words above GSD's."""

from dataclasses import replace

from spacy.strings import StringStore

from ..tokens.table import FIXED_WORD, FLAGS, TokenTable
from .program import load_program
from .rewriting import rewrite
from .splitting import split_words

CONVENTION_FILES = ("words", "tags", "phrases", "clauses", "validity", "features")
LONG_WORD_FILES = ("words", "long_words")


def apply_conventions(table: TokenTable, strings: StringStore | None = None, *, words: bool = True) -> TokenTable:
    """Dictionary words, unless `words` is false, with the labels and features of UD's Chinese guidelines."""
    program = load_program(*CONVENTION_FILES)
    if words:
        return rewrite(split_words(table), program, strings)
    rows = table.rows.copy()
    rows[:, FLAGS] |= FIXED_WORD
    relabelled = rewrite(replace(table, rows=rows), program)
    relabelled.rows[:, FLAGS] = table.rows[:, FLAGS]
    return relabelled


def join_long_words(table: TokenTable, strings: StringStore | None = None) -> TokenTable:
    """Whole names, entities and dates, from GSD's words or from those of `apply_conventions`."""
    return rewrite(table, load_program(*LONG_WORD_FILES), strings)
