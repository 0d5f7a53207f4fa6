"""A Doc's words as plain lists, which writers and scorers read faster than Token objects."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from itertools import compress, count, pairwise
from operator import add
from typing import NamedTuple

import numpy as np
from spacy.attrs import DEP, ENT_IOB, ENT_TYPE, HEAD, IDX, LEMMA, MORPH, ORTH, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc

from ..tokens.table import BEGIN

_ATTRIBUTES = [ORTH, SENT_START, IDX, POS, TAG, SPACY, HEAD, LEMMA, MORPH, DEP, ENT_IOB, ENT_TYPE]
_COLUMN = {attribute: column for column, attribute in enumerate(_ATTRIBUTES)}
# By the way of showing them and by id, which is the same in every vocabulary.
_LABELS: dict[Callable[[str], str], dict[int, str]] = defaultdict(dict)


class Entity(NamedTuple):
    first: int  # word
    after: int
    label: str


class Words:
    """Words are counted from the Doc's start. White space is no word, unless `keep_spaces` says so.

    With `tags_only`, which is quicker, there are only texts, offsets, sentences, POS and TAG.
    """

    def __init__(self, doc: Doc, *, keep_spaces: bool = False, tags_only: bool = False) -> None:
        self.doc = doc
        self._strings = strings = doc.vocab.strings
        self._by_token = self._by_word = doc.to_array(_ATTRIBUTES[: _COLUMN[TAG] + 1] if tags_only else _ATTRIBUTES).T
        self._tokens: list[str] = [strings[number] for number in self._by_token[_COLUMN[ORTH]].tolist()]
        self._spaces = spaces = [] if keep_spaces else [*compress(count(), map(str.isspace, self._tokens))]
        size = len(self._tokens) - len(spaces)
        # Most Docs have white space only at their end, so their words keep the numbers of their tokens.
        self._kept: list[int] | None = None
        if spaces and spaces[0] < size:
            self._kept = [at for at, text in enumerate(self._tokens) if not text.isspace()]
            self.texts, self._by_word = [self._tokens[at] for at in self._kept], self._by_token[:, self._kept]
        else:
            self.texts, self._by_word = self._tokens[:size], self._by_token[:, :size]
        self.sentences = [(0, size)] if size else []  # the first word, and the one after the last
        if 1 in (flags := self._by_token[_COLUMN[SENT_START]].tolist())[1:]:
            firsts = (self._word_from(at) for at, flag in enumerate(flags) if flag == 1)
            self.sentences = [*pairwise(sorted({0, *firsts, size}))]

    def __len__(self) -> int:
        return len(self.texts)

    def text(self) -> str:
        """The Doc's."""
        if 1 not in (spaces := self._by_token[_COLUMN[SPACY]].tolist()):
            return "".join(self._tokens)
        return "".join([f"{text} " if space else text for text, space in zip(self._tokens, spaces, strict=True)])

    def ids(self, attribute: int) -> list[int]:
        return self._by_word[_COLUMN[attribute]].tolist()

    def offsets(self) -> tuple[list[int], list[int]]:
        """Where each word starts and ends."""
        starts = self.ids(IDX)
        return starts, [*map(add, starts, map(len, self.texts))]

    def sentence_offsets(self) -> list[int]:
        starts = self.ids(IDX)
        return [starts[first] for first, _ in self.sentences]

    def labels(self, attribute: int, show: Callable[[str], str] = str) -> list[str]:
        """Of POS, TAG, MORPH or DEP. `show` is called once a label, and with an empty string for none."""
        ids, shown = self.ids(attribute), _LABELS[show]
        try:
            return [shown[number] for number in ids]
        except KeyError:
            found = {number: self._strings[number] for number in set(ids)}
            shown.update({number: show("" if label == "_" else label) for number, label in found.items()})
            return [shown[number] for number in ids]

    def lemmas(self) -> list[str]:
        if (ids := self.ids(LEMMA)) == self.ids(ORTH):
            return self.texts
        return [self._strings[number] for number in ids]

    def heads(self) -> list[int]:
        """A root is its own head, and so is a word that has no head among the words."""
        distances = self._by_word[_COLUMN[HEAD]].view(np.int64).tolist()
        heads = [*map(add, tokens := self._kept or range(len(self)), distances)]
        if not self._kept and max(heads, default=-1) < len(self):
            return heads
        return [*map(dict(zip(tokens, count())).get, heads, count())]

    def has_entities(self) -> bool:
        """Whether they were looked for."""
        return any(self.ids(ENT_IOB))

    def entities(self) -> list[Entity]:
        found: list[Entity] = []
        if BEGIN in (flags := self._by_token[_COLUMN[ENT_IOB]].tolist()):
            labels = self._by_token[_COLUMN[ENT_TYPE]].tolist()
            for at in compress(count(), labels):
                if flags[at] == BEGIN or not found:
                    first, label = self._word_from(at), self._strings[labels[at]]
                    found.append(Entity(first, first, label))
                found[-1] = Entity(first, self._word_from(at + 1), label)
        return [entity for entity in found if entity.first < entity.after]

    def sentence_entities(self) -> list[list[Entity]]:
        """One that runs over a sentence's end is cut in two."""
        found: list[list[Entity]] = [[] for _ in self.sentences]
        for first, after, label in self.entities():
            while first < after:
                number = bisect_left(self.sentences, (first + 1,)) - 1
                found[number].append(Entity(first, first := min(after, self.sentences[number][1]), label))
        return found

    def entity_tags(self, outside: str, show: Callable[[str], str]) -> list[str]:
        """In IOB2."""
        tags = [outside] * len(self)
        for entities in self.sentence_entities():
            for first, after, label in entities:
                tags[first:after] = [show(f"B-{label}"), *[show(f"I-{label}")] * (after - first - 1)]
        return tags

    def _word_from(self, token: int) -> int:
        return token - bisect_left(self._spaces, token)
