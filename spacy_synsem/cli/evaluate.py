"""Score a pipeline from raw text against a treebank, by F1 over character spans."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .loading import add_pipeline_arguments, load_pipeline


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, help="a CoNLL-U or .spacy file")
    parser.add_argument("--per-text", type=int, default=10, metavar="N", help="sentences joined into one text (10)")
    parser.add_argument("--output", "-o", type=Path, help="also write the scores here, as JSON")
    add_pipeline_arguments(parser)


def run(options: Namespace) -> None:
    if options.per_text < 1:
        raise ValueError("--per-text has to be 1 or more.")
    options.gold.stat()
    nlp = load_pipeline(options)

    from ..corpus.evaluation import count_by_text, read_gold
    from ..corpus.scoring import named_scores

    scores = named_scores(count_by_text(nlp, read_gold(options.gold, options.per_text)).sum(0))
    print(*(f"{name} {100 * score:.2f}" for name, score in scores.items() if score is not None), sep="  ")
    if options.output:
        options.output.write_text(json.dumps(scores, indent=2) + "\n", encoding="utf-8")
