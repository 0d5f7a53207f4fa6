"""Analyse text, and write the result to standard output."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import chain, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.files import STANDARD_INPUT, read_arriving_lines
from .loading import add_pipeline_arguments, load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from ..corpus.records import Record


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", type=Path, metavar="FILE", help="none or - is standard input")
    parser.add_argument(
        "--input",
        choices=["text", "sentences", "words", "conllu", "jsonl"],
        default="text",
        help="plain text (the default), one sentence a line, the same with words parted by spaces, CoNLL-U, JSON lines",
    )
    parser.add_argument("--field", default="text", help="the field of a JSON line that holds its text (text)")
    parser.add_argument("--format", "-f", choices=["conllu", "words", "tagged", "jsonl", "html"], default="conllu")
    parser.add_argument("--encoding", help="of inputs without a byte order mark, such as gb18030 or big5 (UTF-8)")
    parser.add_argument("--dict", type=Path, action="append", default=[], metavar="FILE", help="a user dictionary")
    parser.add_argument("--dict-encoding", metavar="ENCODING", help="of the dictionaries (UTF-8)")
    parser.add_argument("--long-words", action="store_true", help="join affixes and the parts of names")
    add_pipeline_arguments(parser)


def run(options: Namespace) -> None:
    options.inputs = options.inputs or [STANDARD_INPUT]
    for path in (*options.inputs, *options.dict):
        if path != STANDARD_INPUT:
            path.stat()  # before the slow part, and before any output
    nlp = load_pipeline(options)
    _add_dictionaries(nlp, options)
    if options.long_words and "synsem_long_words" not in nlp.pipe_names:
        nlp.add_pipe("synsem_long_words")

    from ..corpus import formats

    for piece in getattr(formats, options.format)(_analyse(nlp, options)):
        sys.stdout.buffer.write(piece.encode())


def _add_dictionaries(nlp: "Language", options: Namespace) -> None:
    from ..pipeline.tokenizer import AtomTokenizer

    with warnings.catch_warnings(record=True) as notes:
        for path in options.dict:
            if not isinstance(nlp.tokenizer, AtomTokenizer):
                raise ValueError(f"The pipeline {options.pipeline!r} takes no dictionary.")
            nlp.tokenizer.load_words(path, encoding=options.dict_encoding)
    for note in notes:
        print(f"synsem: {note.message}", file=sys.stderr)


def _analyse(nlp: "Language", options: Namespace) -> Iterator[tuple["Doc", "Record"]]:
    """Analyses in batches, but all that has arrived is answered before more is waited for."""
    from tqdm import tqdm

    records = chain.from_iterable(_read(nlp, path, options) for path in options.inputs)
    is_watched = sys.stderr.isatty() and not sys.stdout.isatty()
    with tqdm(unit=" characters", unit_scale=True, delay=2, disable=not is_watched) as progress:
        for first in filter(None, records):
            arrived = chain([first], filter(None, takewhile(bool, records)))
            for doc, record in nlp.pipe(((record.text, record) for record in arrived), as_tuples=True):
                yield doc, record
                progress.update(doc[-1].idx + len(doc[-1]) if len(doc) else 0)
            sys.stdout.flush()


def _read(nlp: "Language", path: Path, options: Namespace) -> Iterator["Record | None"]:
    from ..corpus.records import RecordReader

    lines = read_arriving_lines(path, options.encoding, advice=" Name the file's encoding with --encoding.")
    return getattr(RecordReader(nlp, path, options.field), options.input)(lines)
