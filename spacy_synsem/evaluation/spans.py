"""A Doc's words by their character spans."""

from functools import cached_property
from itertools import accumulate, pairwise

from spacy.attrs import DEP
from spacy.tokens import Doc

from ..corpus.words import Words


class SpannedWords(Words):
    """As in UD's scorer, offsets skip white space, and relations lose their subtypes."""

    def __init__(self, doc: Doc) -> None:
        super().__init__(doc)
        self.unspaced = ["".join(text.split()) for text in self.texts]
        self.spans = [*pairwise(accumulate(map(len, self.unspaced), initial=0))]

    @cached_property
    def head_spans(self) -> list[tuple[int, int]]:
        return [self.spans[head] for head in self.heads()]

    @cached_property
    def relations(self) -> list[str]:
        return [label.lower().partition(":")[0] for label in self.labels(DEP)]

    def span(self, first: int, after: int) -> tuple[int, int]:
        return self.spans[first][0], self.spans[after - 1][1]
