"""Laying a pipeline's output, or a file of it, beside a gold corpus; and comparing two such runs."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from os.path import commonprefix
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..corpus.readers import Placed, read_corpus
from ..tokens import UNSEGMENTED
from .scoring import METRICS, count_matches, f_scores, is_annotated

Pair = tuple[Doc, Doc]  # predicted, gold


def read_gold(path: Path, per_text: int = 1, format: str = "conllu") -> list[Doc]:
    return join_sentences(read_corpus([path], Vocab(), format), per_text)


def join_sentences(docs: Sequence[Doc], per_text: int) -> list[Doc]:
    """Joined into longer texts, the sentences have to be found too. Paragraphs stay as they are."""
    if not all(is_annotated(doc, "sents_f") for doc in docs):
        return list(docs)
    alike = (
        own for _, own in groupby(docs, lambda doc: [is_annotated(doc, metric) for metric in (*METRICS, "ents_f")])
    )
    return [_joined(group) for own in alike for group in minibatch(own, per_text)]


def pair_with_pipeline(nlp: Language, gold: Sequence[Doc]) -> Iterator[Pair]:
    """The pipeline gets raw text."""
    return zip(nlp.pipe(doc.text for doc in gold), gold, strict=True)


def pair_with_file(predicted: Iterable[Placed], gold: Iterable[Placed]) -> Iterator[Pair]:
    """Stretches at whose ends both files break. The two must have the same text, but for white space."""
    streams, places = (iter(predicted), iter(gold)), ["", ""]
    docs: list[list[Doc]] = [[], []]
    ahead = ["", ""]  # the text that only this file has given so far
    while placed := next(streams[side := int(bool(ahead[0]))], None):
        places[side], ahead[side] = placed.place, "".join(placed.doc.text.split())
        docs[side].append(placed.doc)
        shared = len(commonprefix(ahead))  # noqa: RUF071 (these are not paths)
        ahead = [text[shared:] for text in ahead]
        if all(ahead):
            raise ValueError(f"{places[0]}: the text has {ahead[0][:12]!r} where {places[1]} has {ahead[1][:12]!r}.")
        if all(docs) and not any(ahead):
            yield _joined(docs[0]), _joined(docs[1])
            docs = [[], []]
    if any(ahead) or next(streams[1], None):
        raise ValueError(f"{places[side]}: the file ends here, and the other one goes on.")


def _joined(docs: list[Doc]) -> Doc:
    if len(docs) == 1:
        return docs[0]
    joined = Doc.from_docs(docs, ensure_whitespace=False, exclude=["user_data"])
    if not all(is_annotated(doc, "words_f") for doc in docs):
        joined.user_data[UNSEGMENTED] = True
    return joined


def count_by_text(nlp: Language, gold: Sequence[Doc], *, punctuation: bool = True) -> np.ndarray:
    """(text, metric, [right, predicted, gold])."""
    return np.stack([count_matches(*pair, punctuation=punctuation) for pair in pair_with_pipeline(nlp, gold)])


def paired_interval(ours: np.ndarray, theirs: np.ndarray, samples: int = 2000) -> np.ndarray:
    """The 95% bootstrap interval of our F1 minus theirs, (metric, [low, high]), resampling the same texts for both."""
    draws = np.random.default_rng(0).multinomial(len(ours), np.full(len(ours), 1 / len(ours)), samples)
    differences = f_scores(np.tensordot(draws, ours, 1)) - f_scores(np.tensordot(draws, theirs, 1))
    return np.percentile(differences, [2.5, 97.5], axis=0).T
