"""Any spaCy pipeline with a parser as a knowledge source."""

from collections.abc import Sequence

import spacy
from spacy.tokens import Doc

from ..knowledge.derive import derive_facts
from ..knowledge.facts import KINDS, Facts
from ..text.folding import fold


class PipelineSource:
    kinds = KINDS

    def __init__(self, name: str) -> None:
        self._name, self._nlp = name, spacy.load(name)
        # The tagger learns from words and trees in GSD's conventions.
        if "synsem_conventions" in self._nlp.pipe_names:
            self._nlp.disable_pipe("synsem_conventions")

    def __call__(self, texts: Sequence[str]) -> list[Facts]:
        docs = list(self._nlp.pipe(texts))
        for text, doc in zip(texts, docs, strict=True):
            if not doc.has_annotation("DEP"):
                raise ValueError(f"The knowledge source 'pipeline:{self._name}' gave no tree. It needs a parser.")
            if doc.text != text:
                raise ValueError(f"The knowledge source 'pipeline:{self._name}' changed the text {text[:20]!r}.")
        return [facts_of_doc(doc) for doc in docs]


def facts_of_doc(doc: Doc) -> Facts:
    return derive_facts(
        [(token.idx, token.idx + len(token)) for token in doc],
        [fold(token.text) for token in doc],
        [(token.pos_, token.tag_) for token in doc],
        [token.head.i for token in doc],
        [token.dep_ for token in doc],
    )
