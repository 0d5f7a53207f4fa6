"""Preparing a corpus's entities, and a pipeline's recogniser, for fine-tuning."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..pipeline.ner import EntityRecognizer


def find_recognizer(nlp: Language) -> EntityRecognizer | None:
    return next((own for _, own in nlp.pipeline if isinstance(own, EntityRecognizer)), None)


def labels_of(docs: Sequence[Doc]) -> set[str]:
    return {entity.label_ for doc in docs for entity in doc.ents}


def complete_entities(given: Sequence[Doc], analysed: Sequence[Doc], labels: set[str]) -> dict[str, str]:
    """Put the corpus's entities into the pipeline's analysis of the same words, which keeps those of other labels.

    It gives each of the corpus's labels, with the pipeline's commonest label for those spans.
    """
    guesses: dict[str, Counter[str]] = defaultdict(Counter)
    for doc, own in zip(given, analysed, strict=True):
        if len(doc) and doc.has_annotation("ENT_IOB"):
            taken = {token.i for entity in doc.ents for token in entity}
            kept = [
                e
                for e in own.ents
                if as_in_corpus(e.label_, labels) not in labels and taken.isdisjoint(range(e.start, e.end))
            ]
            for entity in doc.ents:
                guesses[entity.label_][own[entity.end - 1].ent_type_] += 1
            own.ents = [*kept, *(Span(own, entity.start, entity.end, entity.label_) for entity in doc.ents)]
    return {label: counts.most_common(1)[0][0] for label, counts in guesses.items()}


def as_in_corpus(label: str, labels: set[str]) -> str:
    """A corpus with LOC and no GPE has one label for all places."""
    return "LOC" if label == "GPE" and "LOC" in labels and "GPE" not in labels else label


def relabel_places(docs: Sequence[Doc], labels: set[str]) -> None:
    for doc in docs if as_in_corpus("GPE", labels) == "LOC" else ():
        doc.ents = [Span(doc, own.start, own.end, as_in_corpus(own.label_, labels)) for own in doc.ents]


def teach_labels(nlp: Language, guesses: dict[str, str], encoder: str) -> None:
    """Give the recogniser these labels. A pipeline that has none gets one."""
    if recognizer := find_recognizer(nlp):
        recognizer.add_labels(guesses)
    elif guesses:
        rewriters = [name for name, own in nlp.components if getattr(own, "rewrites_words", False)]
        place = {"before": rewriters[0]} if rewriters else {}
        added = nlp.add_pipe("synsem_ner", name="ner", config={"encoder": encoder, "rules": False}, **place)  # type: ignore[arg-type]
        added.build_for(guesses)  # type: ignore[attr-defined]
