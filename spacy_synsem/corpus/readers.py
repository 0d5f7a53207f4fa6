"""Reading an annotated corpus in any of the formats."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..text.sentence import LONGEST_SENTENCE
from .conllu_reader import conllu_entries, conllx_entries
from .ctb import ctb_entries
from .docbin import read_docs
from .files import ENCODING_ADVICE, InputError, list_files, read_lines
from .line_readers import pku_entries, sighan_entries, word_tag_entries

_READERS = {
    "conllu": conllu_entries,
    "conllx": conllx_entries,
    "ctb": ctb_entries,
    "pku": pku_entries,
    "word_tag": word_tag_entries,
    "sighan": sighan_entries,
}


class Placed(NamedTuple):
    place: str  # for messages
    doc: Doc


def read_corpus(paths: Iterable[Path], vocab: Vocab, format: str = "conllu", encoding: str | None = None) -> list[Doc]:
    return [doc for _, doc in read_placed(paths, vocab, format, encoding)]


def read_placed(
    paths: Iterable[Path], vocab: Vocab, format: str = "conllu", encoding: str | None = None
) -> Iterator[Placed]:
    """The Docs of these files and folders. A `.spacy` file is a DocBin, whatever the format."""
    paths, is_empty = list(paths), True
    for path in paths:
        for file in list_files(path):
            for placed in _read_file(file, vocab, format, encoding):
                is_empty = False
                yield placed
    if is_empty:
        raise ValueError(f"{paths[0]} holds no sentence.")


def _read_file(path: Path, vocab: Vocab, format: str, encoding: str | None) -> Iterator[Placed]:
    if path.suffix == ".spacy":
        yield from (Placed(f"{path}, Doc {number}", doc) for number, doc in enumerate(read_docs(path, vocab), 1))
        return
    for entry in _READERS[format](path, read_lines(path, encoding, advice=ENCODING_ADVICE)):
        if entry.is_sentence:
            check_length(path, entry.line, "".join(entry.words))
        yield Placed(f"{path}, line {entry.line}", entry.to_doc(vocab))


def check_length(path: Path, line: int, sentence: str) -> None:
    if (length := len("".join(sentence.split()))) > LONGEST_SENTENCE:
        raise InputError(path, line, f"the sentence has {length:,} characters, and the limit is {LONGEST_SENTENCE:,}.")
