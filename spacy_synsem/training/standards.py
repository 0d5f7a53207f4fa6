"""Fitting a corpus and `synsem_conventions` to each other before fine-tuning."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..conventions.restoring import restore_gsd
from ..conventions.standards import detect_standard
from ..pipeline.conventions import Conventions

_MOST_COMPARED = 2000  # Docs, to tell the standard


def fit_conventions(nlp: Language, docs: Sequence[Doc]) -> Sequence[Doc]:
    """The Docs to train on. For a corpus in another standard, the component is changed so as not to rewrite it."""
    components = {name: own for name, own in nlp.pipeline if isinstance(own, Conventions)}
    if not components:
        return docs

    def analysed(own: Sequence[Doc]) -> list[Doc]:
        rewriters = [name for name, pipe in nlp.pipeline if getattr(pipe, "rewrites_words", False)]
        return list(nlp.pipe((doc.text for doc in own), disable=[*rewriters, *components]))

    sample = docs[:: 1 + len(docs) // _MOST_COMPARED]
    standard = detect_standard(sample, analysed(sample))
    if standard == "default" and all(own.rewrites_words for own in components.values()):
        return restore_gsd(docs, analysed(docs))
    if standard == "other":
        has_labels = any(doc.has_annotation(name) for doc in docs for name in ("POS", "TAG", "DEP") if len(doc))
        for name in components:
            if has_labels:
                nlp.remove_pipe(name)
            else:  # the corpus says nothing about labels, so they stay as they were
                nlp.replace_pipe(name, "synsem_conventions", config={"words": False})
    return docs
