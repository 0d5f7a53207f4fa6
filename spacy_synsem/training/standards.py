"""Fitting a corpus and `synsem_conventions` to each other before fine-tuning."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..conventions.restoring import restore_gsd
from ..conventions.standards import Standard, detect_standard
from ..pipeline.conventions import Conventions
from ..tokens import UNSEGMENTED

_MOST_COMPARED = 2000  # Docs, to tell the standard


def fit_conventions(nlp: Language, docs: Sequence[Doc]) -> Sequence[Doc]:
    """The Docs to train on. For a corpus in another standard, the component is changed so as not to rewrite it."""
    if not (components := _conventions(nlp)):
        return docs
    standard = _standard_of(nlp, docs)
    if standard == "default" and all(own.rewrites_words for own in components.values()):
        return restore_gsd(docs, _analysed(nlp, docs))
    if standard == "other":
        has_labels = any(doc.has_annotation(name) for doc in docs for name in ("POS", "TAG", "DEP") if len(doc))
        for name in components:
            if has_labels:
                nlp.remove_pipe(name)
            else:  # the corpus says nothing about labels, so they stay as they were
                nlp.replace_pipe(name, "synsem_conventions", config={"words": False})
    return docs


def off_for_scoring(nlp: Language, gold: Sequence[Doc]) -> list[str]:
    """The components whose every rewrite would count as an error, because the gold Docs follow GSD."""
    names, segmented = list(_conventions(nlp)), [doc for doc in gold if UNSEGMENTED not in doc.user_data]
    return names if names and segmented and _standard_of(nlp, segmented) == "gsd" else []


def _conventions(nlp: Language) -> dict[str, Conventions]:
    return {name: own for name, own in nlp.pipeline if isinstance(own, Conventions)}


def _standard_of(nlp: Language, docs: Sequence[Doc]) -> Standard:
    sample = docs[:: 1 + len(docs) // _MOST_COMPARED]
    return detect_standard(sample, _analysed(nlp, sample))


def _analysed(nlp: Language, docs: Sequence[Doc]) -> list[Doc]:
    rewriters = [name for name, own in nlp.pipeline if getattr(own, "rewrites_words", False)]
    return list(nlp.pipe((doc.text for doc in docs), disable=[*rewriters, *_conventions(nlp)]))
