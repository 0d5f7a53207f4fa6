"""F1 over character spans, which stays fair when the predicted words differ from the gold ones."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from spacy.attrs import POS, TAG
from spacy.lang.lex_attrs import is_punct
from spacy.tokens import Doc
from spacy.training import Example

from ..tokens import UNSEGMENTED
from .entities import EntityComparison
from .spans import SpannedWords

METRICS = ("sents_f", "words_f", "upos_f", "xpos_f", "uas_f", "las_f")
_NEEDS = {
    "sents_f": "SENT_START",
    "upos_f": "POS",
    "xpos_f": "TAG",
    "uas_f": "DEP",
    "las_f": "DEP",
    "ents_f": "ENT_IOB",
}


def count_matches(predicted: Doc, reference: Doc, *, punctuation: bool = True) -> np.ndarray:
    """(metric, [right, predicted, gold]), with zeros for what the reference does not annotate.

    `punctuation=False` leaves punctuation out of UAS and LAS.
    """
    return count_word_matches(SpannedWords(predicted), SpannedWords(reference), punctuation=punctuation)


def count_word_matches(predicted: SpannedWords, reference: SpannedWords, *, punctuation: bool = True) -> np.ndarray:
    ours, gold = _items(predicted, punctuation), _items(reference, punctuation)
    return np.array(
        [
            (len(ours[metric] & gold[metric]), len(ours[metric]), len(gold[metric]))
            if is_annotated(reference.doc, metric)
            else (0, 0, 0)
            for metric in METRICS
        ]
    )


def is_annotated(doc: Doc, metric: str) -> bool:
    if metric == "words_f":
        return doc.user_data.get(UNSEGMENTED) is not True
    return doc.has_annotation(_NEEDS[metric], require_complete=metric == "sents_f")


def f_scores(counts: np.ndarray) -> np.ndarray:
    """F1 from counts whose last axis is [right, predicted, gold]."""
    return 2 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def score_examples(examples: Iterable[Example]) -> dict[str, float | None]:
    return named_scores(
        sum((count_matches(eg.predicted, eg.reference) for eg in examples), np.zeros((len(METRICS), 3)))
    )


def score_entities(examples: Iterable[Example]) -> dict[str, Any]:
    """`ents_p`, `ents_r`, `ents_f` and `ents_per_type`, or None for each if the references have no entity."""
    comparison = EntityComparison()
    for example in examples:
        comparison.add(SpannedWords(example.predicted), SpannedWords(example.reference))
    return comparison.scores()


def named_scores(counts: np.ndarray) -> dict[str, float | None]:
    """None for what the gold data does not annotate."""
    return {m: float(f) if gold else None for m, f, gold in zip(METRICS, f_scores(counts), counts[:, 2], strict=True)}


def _items(words: SpannedWords, punctuation: bool) -> dict[str, set[Hashable]]:
    """What each metric counts."""
    arcs = [*zip(words.spans, words.head_spans, words.relations, strict=True)]
    if not punctuation:  # `token.is_punct` needs a language's vocabulary
        arcs = [arc for arc, text in zip(arcs, words.texts, strict=True) if text.isalnum() or not is_punct(text)]
    has_sentences = words.doc.has_annotation("SENT_START")
    return {
        "sents_f": {words.span(*sentence) for sentence in words.sentences if has_sentences},
        "words_f": set(words.spans),
        "upos_f": set(zip(words.spans, words.ids(POS), strict=True)),
        "xpos_f": set(zip(words.spans, words.ids(TAG), strict=True)),
        "uas_f": {arc[:2] for arc in arcs},
        "las_f": set(arcs),
    }
