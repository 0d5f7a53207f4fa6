"""A batch of sentences as the networks see them, the constraints on them, and an analysis of them.

A *position* counts the characters that the networks see, over the whole batch. An *offset* counts all of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

FORCED, FORBIDDEN = 1e4, -1e4
LONGEST_SENTENCE = 2000


class Group(NamedTuple):
    """Sentences that are padded to one length."""

    numbers: np.ndarray
    firsts: np.ndarray  # the position at which each starts
    lengths: np.ndarray
    positions: np.ndarray  # (sentences, longest); the padding repeats a sentence's last position
    inside: np.ndarray  # likewise; false in the padding

    @classmethod
    def of(cls, bounds: np.ndarray, numbers: np.ndarray) -> "Group":
        firsts = bounds[numbers]
        lengths = bounds[numbers + 1] - firsts
        steps, lasts = np.arange(lengths.max()), lengths[:, None] - 1
        return cls(numbers, firsts, lengths, firsts[:, None] + np.minimum(steps, lasts), steps <= lasts)


@dataclass(frozen=True)
class Sentences:
    bounds: np.ndarray  # the position at which each sentence starts, and the end
    # By position:
    codes: np.ndarray  # folded code points
    offsets: np.ndarray
    tokens: np.ndarray  # the row of the character's token
    boundaries: np.ndarray  # float32, the score for starting a word here: FORCED, FORBIDDEN or between
    patterns: np.ndarray  # the number of the constraint on the tag of a word that starts here; 0 is none
    # Dictionary entries as (start, end, pattern): those that become words if they fit, and those that have.
    matches: np.ndarray = field(default_factory=lambda: np.zeros((0, 3), np.int64))
    dictionary_words: np.ndarray = field(default_factory=lambda: np.zeros((0, 3), np.int64))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def key(self) -> bytes:
        """The same for two batches that the networks cannot tell apart, whatever their constraints."""
        return self.bounds.tobytes() + self.codes.tobytes()

    def groups(self, cells: int, numbers: np.ndarray | None = None) -> list[Group]:
        """The sentences, or only those with these numbers, in groups of like length."""
        numbers = np.arange(len(self)) if numbers is None else numbers
        lengths = (self.bounds[numbers + 1] - self.bounds[numbers]).tolist()
        return [Group.of(self.bounds, numbers[own]) for own in group_by_length(lengths, cells)]

    def spans(self) -> list[tuple[int, int]]:
        """The offsets at which each sentence starts and ends."""
        starts, lasts = self.offsets[self.bounds[:-1]], self.offsets[self.bounds[1:] - 1]
        return list(zip(starts.tolist(), (lasts + 1).tolist(), strict=True))

    def numbers_at(self, positions: np.ndarray) -> np.ndarray:
        """The sentence that each position is in."""
        return self.bounds.searchsorted(positions, "right") - 1


class Analysis(NamedTuple):
    """One entry a word, with labels by their numbers in the component that made it."""

    starts: np.ndarray  # positions
    tags: np.ndarray
    heads: np.ndarray | None = None  # word numbers; a root is its own head, and its relation means nothing
    relations: np.ndarray | None = None


def group_by_length(lengths: Sequence[int], cells: int) -> Iterator[list[int]]:
    """Indices in groups of like length, each at most `cells` when padded, or a single row."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[index] > cells:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
