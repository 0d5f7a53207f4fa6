"""A sentence as the networks see it, the constraints on it, and an analysis of it.

A *position* counts the characters that the networks see. An *offset* counts all those of the text.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Finite, so that scores can be added and subtracted without making NaN.
FORCED = 1e4
FORBIDDEN = -FORCED
LONGEST_WORD = 16


class Tag(NamedTuple):
    """A part of speech. An empty field is unknown, and as a constraint matches anything."""

    upos: str = ""
    xpos: str = ""

    def allows(self, tag: "Tag") -> bool:
        return self.upos in ("", tag.upos) and self.xpos in ("", tag.xpos)


@dataclass(frozen=True)
class Analysis:
    """Words by the position they start at, their tags and, after parsing, their tree."""

    starts: list[int]
    tags: list[Tag]
    heads: list[int] | None = None  # word numbers; the root is its own head
    relations: list[str] | None = None


@dataclass(frozen=True)
class Sentence:
    characters: str  # folded, without white space
    offsets: NDArray[np.int64]  # by position
    boundaries: NDArray[np.float32]  # by position, the score for starting a word: FORCED, FORBIDDEN or between
    tags: dict[int, Tag] = field(default_factory=dict)  # fixed tags, by the position their word starts at

    def __len__(self) -> int:
        return len(self.characters)

    def word_positions(self, analysis: Analysis) -> Iterator[tuple[int, int]]:
        return pairwise([*analysis.starts, len(self)])

    def word_offsets(self, analysis: Analysis) -> list[tuple[int, int]]:
        offsets = self.offsets.tolist()
        return [(offsets[start], offsets[end - 1] + 1) for start, end in self.word_positions(analysis)]

    def allows(self, analysis: Analysis) -> bool:
        """Whether the analysis keeps every hard constraint."""
        signs = np.full(len(self), -1.0)
        signs[analysis.starts] = 1.0
        return bool((signs * self.boundaries > FORBIDDEN).all()) and all(
            self.tags[start].allows(tag)
            for start, tag in zip(analysis.starts, analysis.tags, strict=True)
            if start in self.tags
        )

    def splitting_overlong_words(self, analysis: Analysis) -> "Sentence | None":
        """The sentence with a boundary forced into each runaway word, or None if it has none."""
        cuts: list[int] = []
        for start, end in self.word_positions(analysis):
            if end - start > LONGEST_WORD:
                open_positions = start + 1 + np.flatnonzero(abs(self.boundaries[start + 1 : end]) < FORCED)
                cuts.extend(open_positions[LONGEST_WORD - 1 :: LONGEST_WORD])
        if not cuts:
            return None
        boundaries = self.boundaries.copy()
        boundaries[cuts] = FORCED
        return replace(self, boundaries=boundaries)
