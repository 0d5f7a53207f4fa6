"""Running a pipeline on a treebank's raw text, and comparing two such runs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from spacy.vocab import Vocab

from .conllu_reader import read_conllu
from .docbin import read_docs
from .scoring import count_matches, f_scores


def read_gold(path: Path, per_text: int = 1) -> list[Doc]:
    """Joined into longer texts, the sentences have to be found too."""
    docs = (read_docs if path.suffix == ".spacy" else read_conllu)(path, Vocab())
    texts = [
        Doc.from_docs(group, ensure_whitespace=False, exclude=["user_data"]) for group in minibatch(docs, per_text)
    ]
    if not texts:
        raise ValueError(f"{path} holds no sentence.")
    return texts


def count_by_text(nlp: Language, gold: Sequence[Doc], *, punctuation: bool = True) -> np.ndarray:
    """(text, metric, [right, predicted, gold])."""
    pairs = zip(nlp.pipe(doc.text for doc in gold), gold, strict=True)
    return np.stack([count_matches(predicted, reference, punctuation=punctuation) for predicted, reference in pairs])


def paired_interval(ours: np.ndarray, theirs: np.ndarray, samples: int = 2000) -> np.ndarray:
    """The 95% bootstrap interval of our F1 minus theirs, (metric, [low, high]), resampling the same texts for both."""
    draws = np.random.default_rng(0).multinomial(len(ours), np.full(len(ours), 1 / len(ours)), samples)
    differences = f_scores(np.tensordot(draws, ours, 1)) - f_scores(np.tensordot(draws, theirs, 1))
    return np.percentile(differences, [2.5, 97.5], axis=0).T
