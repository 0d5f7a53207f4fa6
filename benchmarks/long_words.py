"""Word F1 on a sample of a `word/tag` corpus, such as People's Daily, with and without long words."""

import argparse
import random
from pathlib import Path

import spacy
from spacy.tokens import Doc

from spacy_synsem.corpus.evaluation import count_by_text
from spacy_synsem.corpus.files import read_lines
from spacy_synsem.corpus.scoring import named_scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline")
    parser.add_argument("corpus", type=Path)
    options = parser.parse_args()
    nlp, lines = spacy.load(options.pipeline), [line.split() for _, line in read_lines(options.corpus) if line.strip()]
    sample = [
        [item.rpartition("/")[0].removeprefix("[") for item in line] for line in random.Random(0).sample(lines, 400)
    ]
    gold = [Doc(nlp.vocab, words=words, spaces=[False] * len(words)) for words in sample]
    print(f"{sum(map(len, gold)):,} words")
    print("short words", named_scores(count_by_text(nlp, gold).sum(0))["words_f"])
    nlp.add_pipe("synsem_long_words")
    print("long words", named_scores(count_by_text(nlp, gold).sum(0))["words_f"])


if __name__ == "__main__":
    main()
