"""Join the teacher's labels to their text, vary it, and add the gold data: the small pipeline's corpus."""

import argparse
import sys
from itertools import chain
from pathlib import Path

import spacy

from spacy_synsem.corpus.docbin import read_docs, write_docs
from spacy_synsem.knowledge.facts import KINDS
from spacy_synsem.sources.registry import Sources
from spacy_synsem.training.annotating import add_facts

from .ambiguities import AmbiguityMaker, listed_words
from .augmentation import Rates, augment
from .label_files import read_labels
from .raw_text import read_passages
from .swapping import Swapper
from .word_rows import words_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("raw", type=Path, help="the folder of raw text")
    parser.add_argument("lists", type=Path, help="the folder of word lists")
    parser.add_argument("gold", type=Path, help="with its drafts stored")
    parser.add_argument("drafter", help="a pipeline that has not seen the raw text")
    parser.add_argument("output", type=Path)
    parser.add_argument("--gold-copies", type=int, default=3)
    parser.add_argument("--swap", type=float, default=0.0, help="the share of sentences to copy with other names")
    parser.add_argument("--drop-stop", type=float, default=0.0, help="the share that lose their final stop")
    parser.add_argument("--markup", type=float, default=0.0, help="the share that get a bullet, emphasis or an emoji")
    parser.add_argument("--ambiguity", type=float, default=0.0, help="the share to copy with an ambiguous boundary")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    vocab, passages = spacy.blank("zh").vocab, read_passages(options.raw)
    shards = (read_labels(path, passages, vocab) for path in sorted(options.labels.glob("*.npz")))
    labelled = list(chain.from_iterable(shards))
    if not labelled:
        sys.exit(f"{options.labels} holds no labels.")
    rates = Rates(options.swap, options.drop_stop, options.markup, options.ambiguity)
    maker = AmbiguityMaker(map(words_of, labelled), listed_words(options.lists))
    labelled = list(augment(labelled, Swapper.from_lists(options.lists), maker, rates, options.seed))
    add_facts(labelled, Sources(**dict.fromkeys(KINDS, f"pipeline:{options.drafter}")))
    count = write_docs(labelled + list(read_docs(options.gold, vocab)) * options.gold_copies, options.output)
    print(f"Wrote {count:,} sentences to {options.output}")


if __name__ == "__main__":
    main()
