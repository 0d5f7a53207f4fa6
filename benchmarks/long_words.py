"""Word F1 on a sample of a `word/tag` corpus, such as People's Daily, at each level of words."""

import argparse
import random
from pathlib import Path

import spacy

from spacy_synsem.evaluation.pairing import count_by_text, read_gold
from spacy_synsem.evaluation.scoring import named_scores

LEVELS = {"GSD": ["synsem_conventions", "synsem_long_words"], "default": ["synsem_long_words"], "long words": []}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("corpus", type=Path)
    options = parser.parse_args()
    nlp, gold = spacy.load(options.pipeline), random.Random(0).sample(read_gold(options.corpus, format="pku"), 400)
    print(f"{sum(map(len, gold)):,} words")
    nlp.add_pipe("synsem_long_words")
    for level, disabled in LEVELS.items():
        with nlp.select_pipes(disable=disabled):
            print(level, named_scores(count_by_text(nlp, gold).sum(0))["words_f"])


if __name__ == "__main__":
    main()
