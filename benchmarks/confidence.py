"""How well the confidences are calibrated, and how many errors the least confident tenth holds."""

import argparse
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Token

from spacy_synsem.evaluation.pairing import read_gold
from spacy_synsem.pipeline.confidence import EXTENSIONS


def answers(token: Token) -> list[tuple[object, ...]]:
    word = (token.idx, token.text)
    return [word, (*word, token.pos_, token.tag_), (*word, token.head.idx, token.head.text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("treebank", type=Path)
    options = parser.parse_args()
    nlp, gold, rows = spacy.load(options.pipeline, disable=["synsem_conventions"]), read_gold(options.treebank), []
    nlp.add_pipe("synsem_confidence")
    for reference, doc in zip(gold, nlp.pipe(doc.text for doc in gold), strict=True):
        right = {answer for token in reference for answer in answers(token)}
        for token in (token for token in doc if token._.word_confidence is not None):
            rows.append(
                [(token._.get(name), own in right) for name, own in zip(EXTENSIONS, answers(token), strict=True)]
            )
    for name, (confidence, is_right) in zip(EXTENSIONS, np.transpose(rows, (1, 2, 0)), strict=True):
        bins = np.minimum(confidence * 10, 9).astype(int)
        error = np.abs(np.bincount(bins, confidence - is_right)).sum() / len(rows)
        caught = (1 - is_right[confidence.argsort()[: len(rows) // 10]]).sum() / (1 - is_right).sum()
        print(f"{name}: calibration error {100 * error:.1f} points, {100 * caught:.0f}% of errors in the lowest tenth")


if __name__ == "__main__":
    main()
