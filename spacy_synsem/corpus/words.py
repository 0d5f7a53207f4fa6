"""A Doc's words as plain lists, which writers and scorers read many times faster than Token objects."""

from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, IDX, LEMMA, MORPH, ORTH, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc

from ..tokens.table import BEGIN, INSIDE

_ATTRIBUTES = [ORTH, SPACY, IDX, HEAD, SENT_START, LEMMA, POS, TAG, MORPH, DEP, ENT_IOB, ENT_TYPE]
_LABELS = {0: ""}  # by id, which is the same in every vocabulary


class Entity(NamedTuple):
    first: int  # word
    after: int
    label: str


class Words:
    """White space is no word, unless `keep_spaces` says so. Words are counted from the Doc's start."""

    def __init__(self, doc: Doc, *, keep_spaces: bool = False) -> None:
        self.doc, self._strings = doc, doc.vocab.strings
        array = doc.to_array(_ATTRIBUTES).T
        self._columns = columns = dict(zip(_ATTRIBUTES, array.tolist(), strict=True))
        self._distances = array[_ATTRIBUTES.index(HEAD)].view(np.int64)
        self._tokens: list[str] = [*map(self._strings.__getitem__, columns[ORTH])]
        self._kept = [at for at, text in enumerate(self._tokens) if keep_spaces or not text.isspace()]
        # Most Docs have white space only at their end, so their words keep the numbers of their tokens.
        self._has_gaps = bool(self._kept) and self._kept[-1] >= len(self._kept)
        self._has_any_entity = BEGIN in columns[ENT_IOB]
        self.texts, self.starts = self._of_words(self._tokens), self._of_words(columns[IDX])
        numbers = self._of_words([*accumulate([flag == 1 for flag in columns[SENT_START]])])
        firsts = [at for at, number in enumerate(numbers) if not at or number != numbers[at - 1]]
        self.sentences: list[tuple[int, int]] = [*pairwise([*firsts, len(numbers)])]  # first word, and the one after

    def __len__(self) -> int:
        return len(self.texts)

    def text(self) -> str:
        """The Doc's."""
        spaces = self._columns[SPACY]
        return "".join([f"{text} " if space else text for text, space in zip(self._tokens, spaces, strict=True)])

    def ends(self) -> list[int]:
        return [start + len(text) for start, text in zip(self.starts, self.texts, strict=True)]

    def ids(self, attribute: int) -> list[int]:
        return self._of_words(self._columns[attribute])

    def labels(self, attribute: int) -> list[str]:
        """Of POS, TAG, MORPH, DEP or ENT_TYPE. An empty string stands for none."""
        ids = self.ids(attribute)
        try:
            return [_LABELS[number] for number in ids]
        except KeyError:
            found = {number: self._strings[number] for number in set(ids)}
            _LABELS.update({own: "" if label == "_" else label for own, label in found.items()})
            return [_LABELS[number] for number in ids]

    def lemmas(self) -> list[str]:
        if (ids := self.ids(LEMMA)) == self.ids(ORTH):
            return self.texts
        return [self._strings[number] for number in ids]

    def heads(self) -> list[int]:
        """A root is its own head, and so is a word without a relation."""
        distances, numbers = self._distances.tolist(), {at: number for number, at in enumerate(self._kept)}
        return [numbers.get(at + distances[at], number) for at, number in numbers.items()]

    def has_entities(self) -> bool:
        """Whether they were looked for."""
        return any(self._columns[ENT_IOB])

    def entities(self, first: int = 0, after: int | None = None) -> list[Entity]:
        """Among these words. One that goes on beyond them is cut short."""
        if not self._has_any_entity:
            return []
        found: list[Entity] = []
        flags, labels = self._columns[ENT_IOB], self._columns[ENT_TYPE]
        for number, at in enumerate(self._kept[first:after], first):
            if flags[at] in (BEGIN, INSIDE):
                # The entity may have begun on white space since the last word.
                if found and found[-1].after == number and BEGIN not in flags[self._kept[number - 1] + 1 : at + 1]:
                    found[-1] = Entity(found[-1].first, number + 1, found[-1].label)
                else:
                    found.append(Entity(number, number + 1, self._strings[labels[at]]))
        return found

    def entity_tags(self) -> list[str]:
        """In IOB2, but with an empty string for O. Each sentence's stand alone."""
        tags = [""] * len(self)
        for sentence in self.sentences:
            for first, after, label in self.entities(*sentence):
                tags[first:after] = [f"B-{label}", *[f"I-{label}"] * (after - first - 1)]
        return tags

    def _of_words(self, values: list) -> list:
        return [values[at] for at in self._kept] if self._has_gaps else values[: len(self._kept)]
