"""F1 over character spans, which stays fair when the predicted words differ from the gold ones."""

from collections.abc import Hashable, Iterable

import numpy as np
from spacy.lang.lex_attrs import is_punct
from spacy.tokens import Doc, Token
from spacy.training import Example

METRICS = ("sents_f", "words_f", "upos_f", "xpos_f", "uas_f", "las_f")
_NEEDS = {"sents_f": "SENT_START", "upos_f": "POS", "xpos_f": "TAG", "uas_f": "DEP", "las_f": "DEP"}


def count_matches(predicted: Doc, reference: Doc, *, punctuation: bool = True) -> np.ndarray:
    """(metric, [right, predicted, gold]), with zeros for what the reference does not annotate.

    `punctuation=False` leaves punctuation out of UAS and LAS.
    """
    ours, gold = _items(predicted, punctuation), _items(reference, punctuation)
    return np.array(
        [
            (len(ours[metric] & gold[metric]), len(ours[metric]), len(gold[metric]))
            if is_annotated(reference, metric)
            else (0, 0, 0)
            for metric in METRICS
        ]
    )


def is_annotated(doc: Doc, metric: str) -> bool:
    return metric not in _NEEDS or doc.has_annotation(_NEEDS[metric], require_complete=metric == "sents_f")


def f_scores(counts: np.ndarray) -> np.ndarray:
    """F1 from counts whose last axis is [right, predicted, gold]."""
    return 2 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def score_examples(examples: Iterable[Example]) -> dict[str, float | None]:
    return named_scores(
        sum((count_matches(eg.predicted, eg.reference) for eg in examples), np.zeros((len(METRICS), 3)))
    )


def named_scores(counts: np.ndarray) -> dict[str, float | None]:
    """None for what the gold data does not annotate."""
    return {m: float(f) if gold else None for m, f, gold in zip(METRICS, f_scores(counts), counts[:, 2], strict=True)}


def word_spans(doc: Doc) -> dict[int, tuple[int, int]]:
    """By token. As in UD's scorer, offsets skip white space."""
    spans, offset = {}, 0
    for token in doc:
        if length := len("".join(token.text.split())):
            spans[token.i] = (offset, offset + length)
            offset += length
    return spans


def relation_of(token: Token) -> str:
    """As in UD's scorer, without its subtype."""
    return token.dep_.lower().partition(":")[0]


def _items(doc: Doc, punctuation: bool) -> dict[str, set[Hashable]]:
    """What each metric counts."""
    spans = word_spans(doc)
    items: dict[str, set[Hashable]] = {metric: set() for metric in METRICS}
    for index, span in spans.items():
        token = doc[index]
        items["words_f"].add(span)
        items["upos_f"].add((span, token.pos))
        items["xpos_f"].add((span, token.tag))
        if punctuation or not is_punct(token.text):  # `token.is_punct` needs a language's vocabulary
            arc = (span, spans.get(token.head.i))
            items["uas_f"].add(arc)
            items["las_f"].add((arc, relation_of(token)))
    if doc.has_annotation("SENT_START"):
        for sentence in doc.sents:
            if own := [spans[token.i] for token in sentence if token.i in spans]:
                items["sents_f"].add((own[0][0], own[-1][1]))
    return items
