"""Convert annotated corpora to DocBin files for `spacy train`."""

from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

from ..corpus.splits import PARTS
from .corpora import add_corpus_arguments, files_of, read
from .guard import DOCBIN, check_output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="CORPUS", help="files or folders")
    parser.add_argument(
        "--output", "-o", type=Path, required=True, help="the .spacy file; with --split, a folder for its three parts"
    )
    add_corpus_arguments(parser)


def run(options: Namespace) -> None:
    outputs = {part: options.output / f"{part}.spacy" for part in PARTS} if options.split else {"": options.output}
    inputs = {path: files_of(options, options.inputs, part) for part, path in outputs.items()}
    for path in inputs:
        check_output(path, DOCBIN, chain(*inputs.values()))

    from spacy.vocab import Vocab

    from ..corpus.docbin import write_docs

    vocab = Vocab()
    # Everything is read first, so that a malformed file leaves no output.
    corpora = {path: read(options, files, vocab) for path, files in inputs.items()}
    for path, docs in corpora.items():
        print(f"Wrote {write_docs(docs, path):,} Docs to {path}")
