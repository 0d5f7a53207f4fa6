"""What the text alone says about word boundaries and tags, by offset."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .constraints import Tokens
from .sentence import FORBIDDEN, FORCED, Tag, Wish


@dataclass(frozen=True)
class Hints:
    boundaries: NDArray[np.float32]  # the score for starting a word at each offset, and at the end
    tags: dict[int, Tag]
    wishes: list[Wish] = field(default_factory=list)  # in order

    @classmethod
    def of(cls, text: str, tokens: Tokens) -> "Hints":
        boundaries = np.full(len(text) + 1, FORBIDDEN, dtype=np.float32)
        boundaries[tokens.starts], boundaries[-1] = tokens.boundaries * np.float32(FORCED), FORCED
        known = [
            Tag(upos or {True: "+", False: "-", None: ""}[symbol], xpos)
            for upos, xpos, symbol in tokens.tag_constraints
        ]
        tags = {
            start: known[tag] for start, tag in zip(tokens.starts.tolist(), tokens.tags.tolist(), strict=True) if tag
        }
        return cls(boundaries, tags, [(start, end, known[tag]) for start, end, tag in tokens.matches.tolist()])
