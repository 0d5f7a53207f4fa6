"""spaCy's ids for labels, as the signed numbers that our arrays hold."""

from functools import cache

from spacy.strings import get_string_id

_LABELS = {0: ""}


@cache
def label_id(label: str) -> int:
    """The id of a tag, relation, entity label or FEATS string. It is the same in every vocabulary."""
    number = (get_string_id(label) + 2**63) % 2**64 - 2**63
    _LABELS[number] = label
    return number


def label_of(number: int) -> str:
    """The label behind an id that `label_id` has given out."""
    return _LABELS[number]
