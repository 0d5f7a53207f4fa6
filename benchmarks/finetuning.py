"""What pipelines score on a new corpus, and what they have kept of the old one."""

import argparse
from pathlib import Path

import spacy

from spacy_synsem.evaluation.pairing import pair_with_pipeline, read_gold
from spacy_synsem.evaluation.report import Report
from spacy_synsem.training.completing import reanalyse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("new", type=Path, help="a corpus")
    parser.add_argument("old", type=Path, help="a treebank in GSD's conventions")
    parser.add_argument("pipelines", nargs="+")
    parser.add_argument("--format", default="pku", help="the new corpus's")
    options = parser.parse_args()
    new, old = read_gold(options.new, format=options.format), read_gold(options.old)
    for name in options.pipelines:
        nlp = spacy.load(name)
        print(name)
        print("  new:", Report.of(pair_with_pipeline(nlp, new)).describe())
        if "synsem_conventions" in nlp.pipe_names:  # the treebank does not follow those
            nlp.disable_pipe("synsem_conventions")
        print("  old:", Report.of(pair_with_pipeline(nlp, old)).describe())
        print("  old, words given:", Report.of(zip(reanalyse(nlp, old), old, strict=True)).describe(), flush=True)


if __name__ == "__main__":
    main()
