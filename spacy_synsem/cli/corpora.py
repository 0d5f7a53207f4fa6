"""The options of commands that read annotated corpora."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ..corpus.files import list_files
from ..corpus.iob import ENTITY_FORMATS
from ..corpus.splits import SPLITS, select_files

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

FORMATS = ("conllu", "conllx", "ctb", "pku", "word_tag", "sighan", *ENTITY_FORMATS)


def add_corpus_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--format", "-f", choices=FORMATS, help="of all but .spacy and entity files (conllu; with --split, ctb)"
    )
    parser.add_argument("--encoding", help="of files without a byte order mark, such as gb18030 or big5 (UTF-8)")
    parser.add_argument("--split", choices=SPLITS, help="take the Chinese Treebank's files by their numbers")


def format_of(options: Namespace) -> str:
    return options.format or ("ctb" if options.split else "conllu")


def files_of(options: Namespace, paths: Iterable[Path], part: str) -> list[Path]:
    """With --split, only the files of that part."""
    if not options.split:
        return list(paths)
    return select_files([file for path in paths for file in list_files(path)], options.split, part)


def read(options: Namespace, paths: Iterable[Path], vocab: "Vocab") -> list["Doc"]:
    from ..corpus.readers import read_corpus

    return read_corpus(paths, vocab, format_of(options), options.encoding)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number, 1 or more, found {text!r}")
    return int(text)
