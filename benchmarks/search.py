"""BM25 recall@1 on a SQuAD-style file, such as CMRC 2018's: how often a question finds its own passage first."""

import argparse
import json
import logging
from collections.abc import Sequence
from pathlib import Path

import jieba
import numpy as np
import spacy
from rank_bm25 import BM25Okapi


def recall(passages: Sequence[list[str]], questions: Sequence[list[str]], answers: Sequence[int]) -> float:
    index, scores = BM25Okapi(passages), {}
    for term in {term for question in questions for term in question}:  # each once, since the library is slow
        scores[term] = index.get_scores([term])
    best = [np.argmax(sum(scores[term] for term in question)) for question in questions]
    return 100 * float(np.mean(np.equal(best, answers)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("questions", type=Path)
    options = parser.parse_args()
    articles = json.loads(options.questions.read_text(encoding="utf-8"))["data"]
    paragraphs = [paragraph for article in articles for paragraph in article["paragraphs"]]
    answers = [number for number, paragraph in enumerate(paragraphs) for _ in paragraph["qas"]]
    texts = [paragraph["context"] for paragraph in paragraphs]
    texts += [entry["question"] for paragraph in paragraphs for entry in paragraph["qas"]]
    jieba.setLogLevel(logging.ERROR)
    docs = list(spacy.load(options.pipeline).pipe(texts))
    terms = {
        "search terms": [doc._.search_terms for doc in docs],
        "words": [[token.text for token in doc] for doc in docs],
        "jieba.cut_for_search": [jieba.lcut_for_search(text) for text in texts],
        "jieba.cut": [jieba.lcut(text) for text in texts],
    }
    print(f"{len(answers):,} questions, {len(paragraphs):,} passages")
    for name, own in terms.items():
        # All get the same treatment: lower case, and no punctuation.
        kept = [[term.lower() for term in text if any(map(str.isalnum, term))] for text in own]
        print(f"{name}: {recall(kept[: len(paragraphs)], kept[len(paragraphs) :], answers):.2f}")


if __name__ == "__main__":
    main()
