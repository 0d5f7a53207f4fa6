"""Convert annotated corpora to DocBin files for `spacy train`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..corpus.splits import PARTS
from .corpora import add_corpus_arguments, files_of, read


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", type=Path, metavar="CORPUS", help="files or folders")
    parser.add_argument(
        "--output", "-o", type=Path, required=True, help="the .spacy file; with --split, a folder for its three parts"
    )
    add_corpus_arguments(parser)


def run(options: Namespace) -> None:
    from spacy.vocab import Vocab

    from ..corpus.docbin import write_docs

    if options.output.is_file() and any(map(options.output.samefile, options.inputs)):
        raise ValueError(f"{options.output} is an input. Name another file with --output.")
    outputs = {part: options.output / f"{part}.spacy" for part in PARTS} if options.split else {"": options.output}
    vocab = Vocab()
    # Everything is read first, so that a malformed file leaves no output.
    corpora = {path: read(options, files_of(options, options.inputs, part), vocab) for part, path in outputs.items()}
    for path, docs in corpora.items():
        print(f"Wrote {write_docs(docs, path):,} Docs to {path}")
