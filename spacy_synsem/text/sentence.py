"""A sentence as the networks see it, the constraints on it, and an analysis of it.

A *position* counts the characters that the networks see. An *offset* counts all those of the text.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import sub
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Finite, so that scores can be added and subtracted without making NaN.
FORCED = 1e4
FORBIDDEN = -FORCED
LONGEST_WORD = 16
LONGEST_SENTENCE = 2000
WISH_STRENGTH = 4.0  # see benchmarks/dictionary.py


class Tag(NamedTuple):
    """A part of speech. An empty field is unknown, and as a constraint matches anything."""

    upos: str = ""
    xpos: str = ""

    def allows(self, tag: "Tag") -> bool:
        if self.upos in ("+", "-"):  # a symbol, or anything else
            return (self.upos == "+") == (tag.upos in ("PUNCT", "SYM"))
        return self.upos in ("", tag.upos) and self.xpos in ("", tag.xpos)


# An occurrence of a dictionary word, which becomes a word if it fits its neighbours: its start, end and tag.
# A plain tuple, since a large dictionary has one for every few characters.
Wish = tuple[int, int, Tag]


def longest_apart(wishes: Sequence[Wish]) -> Sequence[Wish]:
    """Of those that overlap, the longest, and then the first."""
    if all(before[1] <= after[0] for before, after in pairwise(wishes)):
        return wishes
    taken: set[int] = set()
    chosen = []
    for wish in sorted(wishes, key=lambda wish: (wish[0] - wish[1], wish[0])):
        if taken.isdisjoint(places := range(wish[0], wish[1])):
            taken.update(places)
            chosen.append(wish)
    return chosen


def grant(wishes: Iterable[Wish], boundaries: NDArray[np.float32], tags: dict[int, Tag]) -> None:
    scores = [*boundaries.tolist(), FORCED]
    for start, end, tag in wishes:
        scores[start:end] = [FORBIDDEN] * (end - start)
        scores[start] = scores[end] = FORCED
        # A tag fixed on the first atom, such as a bracket's, is not the longer word's.
        tags.pop(start, None)
        if any(tag):
            tags[start] = Tag(*tag)
    boundaries[:] = scores[:-1]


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
    wishes: Sequence[Wish] = ()

    def __len__(self) -> int:
        return len(self.characters)

    def boundary_scores(self) -> NDArray[np.float32]:
        """The boundaries, with the edges of wishes favoured."""
        if not self.wishes:
            return self.boundaries
        scores = [*self.boundaries.tolist(), FORCED]
        for start, end, _ in self.wishes:
            scores[start], scores[end] = scores[start] or WISH_STRENGTH, scores[end] or WISH_STRENGTH
        return np.array(scores[:-1], dtype=np.float32)

    def given_words(self) -> list[str]:
        starts = np.flatnonzero(self.boundaries >= FORCED).tolist()
        return [self.characters[start:end] for start, end in pairwise([*starts, len(self)])]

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

    def settled(self, analysis: Analysis) -> "Sentence":
        """The sentence with these words and tags as its constraints."""
        boundaries = np.full(len(self), FORBIDDEN, dtype=np.float32)
        boundaries[analysis.starts] = FORCED
        return Sentence(
            self.characters, self.offsets, boundaries, dict(zip(analysis.starts, analysis.tags, strict=True))
        )

    def settling_wishes(self, analysis: Analysis) -> "Sentence":
        """The sentence with each wish granted or dropped.

        A wish is granted if the analysis has a boundary at both its edges. How the analysis cuts its
        inside does not count, so a long term is joined, while 和服 cannot take 服 from 服务.
        """
        found = {*analysis.starts, len(self)}
        granted = longest_apart([wish for wish in self.wishes if wish[0] in found and wish[1] in found])
        settled = Sentence(self.characters, self.offsets, self.boundaries.copy(), dict(self.tags))
        grant(granted, settled.boundaries, settled.tags)
        return settled

    def splitting_overlong_words(self, analysis: Analysis) -> "Sentence | None":
        """The sentence with a boundary forced into each runaway word, or None if it has none."""
        if max(map(sub, [*analysis.starts[1:], len(self)], analysis.starts)) <= LONGEST_WORD:
            return None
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
