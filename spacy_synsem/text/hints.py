"""What the text alone says about word boundaries and tags, by offset."""

import unicodedata
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .atoms import Atoms
from .sentence import FORBIDDEN, FORCED, Tag, Wish

_TAGS = {"address": Tag("SYM", "ADD"), "symbol": Tag("SYM")}
_PUNCTUATION = Tag("PUNCT")
_SIGNS = "/%％‰#&@*\\"  # punctuation to Unicode, but not to UD


@dataclass(frozen=True)
class Hints:
    boundaries: NDArray[np.float32]  # the score for starting a word at each offset, and at the end
    tags: dict[int, Tag]
    wishes: list[Wish] = field(default_factory=list)  # in order

    @classmethod
    def of(cls, text: str, atoms: Atoms) -> "Hints":
        hints = cls(np.full(len(text) + 1, FORBIDDEN, dtype=np.float32), {})
        hints.boundaries[[*atoms.starts, len(text)]] = 0
        for start, end, kind in atoms.notable:
            if kind == "word" and _may_join_han(text[start:end]):
                continue
            hints.boundaries[start] = hints.boundaries[end] = FORCED
            if kind in _TAGS:
                hints.tags[start] = _TAGS[kind]
            elif unicodedata.category(text[start]).startswith("P") and text[start] not in _SIGNS:
                hints.tags[start] = _PUNCTUATION
        return hints


def _may_join_han(word: str) -> bool:
    """Numbers and a letter or two can be part of a Chinese word: 第3, 1.7万, T恤, 卡拉OK."""
    return not any(map(str.isalpha, word)) or (len(word) <= 2 and unicodedata.normalize("NFKC", word).isascii())
