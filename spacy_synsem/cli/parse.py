"""Analyse raw text, and write CoNLL-U to standard output."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from ..corpus.files import STANDARD_INPUT, InputError, read_lines
from .loading import add_pipeline_arguments, load_pipeline


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", type=Path, metavar="FILE", help="text files; none or - is standard input")
    parser.add_argument("--encoding", help="of the input, such as gb18030, big5 or utf-16 (UTF-8)")
    add_pipeline_arguments(parser)


def run(options: Namespace) -> None:
    paths = options.inputs or [STANDARD_INPUT]
    for path in paths:
        if path != STANDARD_INPUT:
            path.stat()  # before the slow part, and before any output
    nlp = load_pipeline(options)

    from ..corpus.conllu_writer import format_conllu

    is_typed = STANDARD_INPUT in paths and sys.stdin.isatty()
    texts = (text for path in paths for text in _paragraphs(path, options.encoding, nlp.max_length, is_typed))
    for block in format_conllu(nlp.pipe(texts, batch_size=1 if is_typed else None)):
        sys.stdout.buffer.write(block.encode())
        if is_typed:
            sys.stdout.flush()


def _paragraphs(path: Path, encoding: str | None, limit: int, is_typed: bool) -> Iterator[str]:
    """Each line with the blank lines after it, which have no word of their own to be noted on."""
    held = ""
    for number, line in read_lines(path, encoding, advice=" Name the file's encoding with --encoding."):
        if len(line) > limit:
            raise InputError(path, number, f"the line has {len(line):,} characters, and the limit is {limit:,}.")
        if held and (not line.isspace() or len(held) + len(line) > limit):
            yield held
            held = ""
        held += line
        if is_typed:
            yield held
            held = ""
    if held:
        yield held
