"""A training batch: the reference Docs as arrays, and the encoder's vectors for them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..knowledge.graphs import nodes_of_facts
from ..knowledge.stored import stored_facts
from ..search.projective import projectivize
from ..search.sentences import Group, Sentences
from ..text.folding import Folding
from ..text.tag_constraint import TagConstraint
from ..tokens import UNSEGMENTED
from ..tokens.reading import read_words
from ..tokens.sentences import read_sentences, tag_patterns, word_starts
from ..tokens.table import DEP, TAG_CONSTRAINT, TokenTable


@dataclass
class TrainingBatch:
    references: Sequence[Doc]
    table: TokenTable
    sentences: Sentences
    vectors: Any = None  # (sentences, longest, width): a leaf tensor, in which the listeners' gradients add up
    backprop: Callable[[Any], None] | None = None

    @classmethod
    def of(cls, references: Sequence[Doc], folding: Folding) -> "TrainingBatch":
        table = read_words(references)
        table.rows[:, TAG_CONSTRAINT] = 0  # the annotation alone decides
        return cls(references, table, read_sentences(table, folding))

    @cached_property
    def owners(self) -> np.ndarray:
        """By sentence, the number of its Doc."""
        return self.table.text_starts.searchsorted(self.sentences.offsets[self.sentences.bounds[:-1]], "right") - 1

    @cached_property
    def has_words(self) -> np.ndarray:
        """By sentence, whether its tokens are its words."""
        return np.array([UNSEGMENTED not in doc.user_data for doc in self.references])[self.owners]

    @cached_property
    def tags(self) -> tuple[np.ndarray, list[TagConstraint]]:
        """By position, the number of the word's gold tag, which may be partial; and those tags."""
        return tag_patterns(self.table, self.sentences)

    def trees(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The sentences that have one whole tree; and their words' positions, projective heads and relation ids."""
        starts = word_starts(self.sentences)
        rows, owners = self.sentences.tokens[starts], self.sentences.numbers_at(starts)
        words = np.full(len(self.table), -1)
        words[rows] = np.arange(len(rows))
        heads, relations = words[self.table.heads()[rows]], self.table.rows[rows, DEP]
        roots = heads
        for _ in range(len(heads).bit_length()):
            roots = roots[roots]
        is_sound = (relations != 0) & (heads >= 0) & (owners[heads] == owners) & (heads[roots] == roots)
        firsts = starts.searchsorted(self.sentences.bounds[:-1])
        has_tree = np.minimum.reduceat(is_sound & (roots == roots[firsts[owners]]), firsts) & self.has_words
        (kept,), (numbers,) = has_tree[owners].nonzero(), has_tree.nonzero()
        bounds = np.append(kept.searchsorted(firsts[numbers]), len(kept))
        return numbers, starts[kept], projectivize(kept.searchsorted(heads[kept]), bounds), relations[kept]

    def select(self, numbers: np.ndarray) -> tuple[Any, Group]:
        """The vectors of these sentences, and their group."""
        group = Group.of(self.sentences.bounds, numbers)
        is_all = len(numbers) == len(self.sentences)
        return self.vectors if is_all else self.vectors[numbers.tolist(), : group.positions.shape[1]], group

    def stored_nodes(self, kinds: Sequence[str], numbers: np.ndarray) -> np.ndarray:
        """The node table of the facts that are stored with these sentences' Docs."""
        edges = self.table.text_starts.tolist()
        owners = set(self.owners[numbers].tolist())
        placed = ((stored_facts(self.references[own], kinds), edges[own], edges[own + 1]) for own in owners)
        return nodes_of_facts(self.sentences, placed)
