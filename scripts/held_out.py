"""Evaluation text, which the raw text must not overlap."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.vocab import Vocab

from spacy_synsem.corpus.docbin import read_docs
from spacy_synsem.corpus.files import list_files
from spacy_synsem.text.folding import fold

SHARED_RUN = 14  # characters in a row that make a passage a copy of held-out text
_COLUMN_FORMATS = (".conllu", ".conllx", ".conll", ".sdp", ".iob2", ".iob", ".bio", ".bmes")


class HeldOut:
    def __init__(self, texts: Iterable[str]) -> None:
        self.sentences = {plain(text) for text in texts}
        self._runs = {run for text in self.sentences for run in runs(text, SHARED_RUN)}

    def overlaps(self, passage: str) -> bool:
        return not self._runs.isdisjoint(runs(plain(passage), SHARED_RUN))


def read_sentences(path: Path) -> Iterator[str]:
    """From a file or a folder: DocBin, a word or a character a row, or else a sentence a line."""
    for file in list_files(path):
        if file.suffix == ".spacy":
            yield from (doc.text for doc in read_docs(file, Vocab()))
        elif file.suffix in _COLUMN_FORMATS:
            yield from map(_text_of_rows, re.split(r"\n\s*\n", file.read_text(encoding="utf-8-sig").strip()))
        else:
            yield from file.read_text(encoding="utf-8-sig").splitlines()


def _text_of_rows(block: str) -> str:
    rows = [line.split("\t" if "\t" in line else None) for line in block.splitlines() if not re.match(r"# \w\w", line)]
    if all(len(row) <= 2 for row in rows):
        return "".join(row[0] for row in rows)
    # By number, since a semantic graph has a row for each of a word's heads.
    return "".join({row[0]: row[1] for row in rows if row[0].isdecimal()}.values())


def plain(text: str) -> str:
    """What copies of a text have in common, whatever their script and spacing."""
    return fold("".join(text.split()))


def runs(text: str, length: int) -> Iterator[str]:
    return (text[start : start + length] for start in range(len(text) - length + 1))
