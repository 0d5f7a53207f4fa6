"""Convert CoNLL-U files to one DocBin file for `spacy train`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--output", "-o", type=Path, required=True, help="the .spacy file to write")


def run(options: Namespace) -> None:
    from spacy.vocab import Vocab

    from ..corpus.conllu_reader import read_conllu
    from ..corpus.docbin import write_docs

    vocab = Vocab()
    count = write_docs((doc for path in options.inputs for doc in read_conllu(path, vocab)), options.output)
    print(f"Wrote {count:,} sentences to {options.output}")
