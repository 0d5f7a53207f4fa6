"""What is known about a word's part of speech before the networks run."""

from typing import NamedTuple

_SYMBOL_TAGS = ("PUNCT", "SYM")
_UNIVERSAL_TAGS = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905


class TagConstraint(NamedTuple):
    """A field that is left out allows anything."""

    upos: str = ""
    xpos: str = ""
    is_symbol: bool | None = None  # whether the UPOS is PUNCT or SYM

    @classmethod
    def of_label(cls, label: str) -> "TagConstraint":
        """For a dictionary's tag, which is a UPOS or an XPOS."""
        return cls(upos=label) if label in _UNIVERSAL_TAGS else cls(xpos=label)

    def allows(self, upos: str, xpos: str) -> bool:
        return self.upos in ("", upos) and self.xpos in ("", xpos) and self.is_symbol in (None, upos in _SYMBOL_TAGS)

    def relaxed(self) -> list["TagConstraint"]:
        """Weaker constraints, to try in order where a model has no tag that fits. The last allows anything."""
        is_symbol = self.upos in _SYMBOL_TAGS if self.upos else self.is_symbol
        weaker = (TagConstraint(upos=self.upos), TagConstraint(xpos=self.xpos), TagConstraint(is_symbol=is_symbol))
        return [*(other for other in weaker if other not in (self, ANY_TAG)), ANY_TAG]


ANY_TAG = TagConstraint()
