"""What tagger and parser share: both find words and their tags, under the same constraints."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import POS, TAG
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..evaluation.scoring import score_examples
from ..labels import label_id
from ..search.sentences import Sentences
from ..text.tag_constraint import TagConstraint
from ..tokens.sentences import tag_patterns
from ..tokens.table import TokenTable
from .listener import Listener

# The names that `spacy evaluate` prints.
_ALIASES = {"token_acc": "words_f", "pos_acc": "upos_f", "tag_acc": "xpos_f", "dep_uas": "uas_f", "dep_las": "las_f"}


class Tag(NamedTuple):
    """A part of speech. An empty field is unknown."""

    upos: str = ""
    xpos: str = ""

    def allows(self, tag: "Tag") -> bool:
        return TagConstraint(*self).allows(*tag)


class Segmenter(Listener):
    makes_words = True
    scores: tuple[str, ...]

    def __init__(self, vocab: Vocab, name: str, model: Model, encoder: str) -> None:
        super().__init__(vocab, name, model, encoder)
        self.cfg["tags"] = []

    @property
    def tags(self) -> tuple[Tag, ...]:
        return self.network.derived("tags", lambda: tuple(map(Tag._make, self.cfg["tags"])), outlasts_training=True)

    @property
    def tag_names(self) -> frozenset[str]:
        return self.network.derived("names", lambda: frozenset().union(*self.tags) - {""}, outlasts_training=True)

    @property
    def tag_ids(self) -> np.ndarray:
        """(tags, 2): UPOS and XPOS."""
        ids = lambda: np.array([[*map(label_id, tag)] for tag in self.tags])  # noqa: E731
        return self.network.derived("tag ids", ids, outlasts_training=True)

    def read(self, table: TokenTable) -> tuple[Sentences, list[TagConstraint]]:
        """The sentences, with the table's words and tags among their constraints."""
        sentences = self.encoder.read(table)
        patterns, constraints = tag_patterns(table, sentences)
        return replace(sentences, patterns=patterns), constraints

    def allowed(self, constraints: Sequence[TagConstraint]) -> np.ndarray:
        """(constraints, tags). A constraint that no tag meets is relaxed."""
        known, tags = (
            self.network.derived("allowed", dict[TagConstraint, np.ndarray], outlasts_training=True),
            self.tags,
        )
        for constraint in set(constraints) - known.keys():
            fits = (np.array([own.allows(*tag) for tag in tags]) for own in (constraint, *constraint.relaxed()))
            known[constraint] = next(own for own in fits if own.any())
        return np.array([known[constraint] for constraint in constraints])

    def check_known(self, constraints: Sequence[TagConstraint], patterns: np.ndarray) -> None:
        for pattern in np.unique(patterns).tolist():
            if not _is_met(constraints[pattern], self.tags):
                name = "/".join(constraints[pattern][:2])
                raise ValueError(f"'{self.name}' has no tag {name}. `synsem finetune` adds new labels.")

    def add_labels(self, tags: Mapping[Tag, Tag], relations: Mapping[str, str]) -> None:
        """Grow the trained network by the keys that it lacks. Each starts as a copy of its value."""
        raise NotImplementedError

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
        scores = {name: value for name, value in score_examples(examples).items() if name in self.scores}
        return scores | {alias: scores[name] for alias, name in _ALIASES.items() if name in scores}

    def _collect_tags(self, examples: Iterable[Example]) -> None:
        """A tag with a field missing is a label only if no fuller tag fits it."""
        pairs = {(eg.reference.vocab, *pair) for eg in examples for pair in eg.reference.to_array([POS, TAG]).tolist()}
        seen = {Tag(vocab.strings[upos], vocab.strings[xpos]) for vocab, upos, xpos in pairs} - set(_FILLER_TAGS)
        fullest = [tag for tag in seen if not any(tag != other and tag.allows(other) for other in seen)]
        self.cfg["tags"] = [list(tag) for tag in sorted(fullest) or [Tag()]]

    def _add_tags(self, tags: Mapping[Tag, Tag]) -> list[int]:
        """For each tag from now on, the number of the old tag that it copies."""
        old = list(self.tags)
        new = sorted(tag for tag in tags if not any(map(tag.allows, old)))
        self.cfg["tags"] = [list(tag) for tag in old + new]
        return copied_labels(old, [tags[tag] for tag in new])


_FILLER_TAGS = (Tag("SPACE", "_SP"), Tag("X", "XX"))


def copied_labels(old: Sequence[Any], originals: Sequence[Any]) -> list[int]:
    """For the old labels and then the new ones, the number of the old label that each copies."""
    return [*range(len(old)), *(old.index(label) if label in old else 0 for label in originals)]


@lru_cache(maxsize=4096)
def _is_met(constraint: TagConstraint, tags: tuple[Tag, ...]) -> bool:
    return any(constraint.allows(*tag) for tag in tags)
