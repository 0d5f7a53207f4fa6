"""Entities that rules find: titles, and numbers with what they measure.

Both functions fill ENT_IOB and ENT_TYPE of a table, and only where ENT_IOB is 0. They write no O.
"""

from .grammar import NUMBER_LABELS
from .numbers import add_numbers
from .titles import TITLE_LABELS, add_titles

__all__ = ["RULE_LABELS", "add_numbers", "add_titles"]

RULE_LABELS = (*NUMBER_LABELS, *TITLE_LABELS)
