"""The raw text that the teacher labels."""

import json
import random
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from spacy_synsem.corpus.files import read_lines
from spacy_synsem.text.atoms import find_atoms
from spacy_synsem.text.folding import fold
from spacy_synsem.text.sentences import sentence_starts

SHARED_RUN = 14  # characters in a row that make a passage a copy of held-out text
_FRESH_SHARE = 0.15


class Excerpt(NamedTuple):
    """A sentence, by its place in the raw text."""

    file: str
    passage: int
    start: int
    text: str


def read_passages(folder: Path) -> dict[str, list[str]]:
    """Each file's passages, by the file's name."""
    readers = {".json": _squad, ".zip": _dialogues, ".tsv": _third_column, ".txt": _lines}
    return {path.name: list(readers[path.suffix](path)) for path in sorted(folder.iterdir()) if path.suffix in readers}


def choose_sentences(passages: dict[str, list[str]], held_out: Iterable[str]) -> list[Excerpt]:
    """Distinct sentences, without any passage that overlaps the held-out text.

    The order is fixed, mixes the files, and puts last those that bring their file few new bigrams.
    So a run that stops early has labelled the most useful part.
    """
    seen = {_plain(text) for text in held_out}
    banned = {run for text in seen for run in _runs(text, SHARED_RUN)}
    excerpts = []
    for file, texts in passages.items():
        for number, passage in enumerate(texts):
            if banned.isdisjoint(_runs(_plain(passage), SHARED_RUN)):
                starts = sentence_starts(passage, find_atoms([passage]))
                for start, end in pairwise([*starts, len(passage)]):
                    text = passage[start:end].rstrip()
                    if (plain := _plain(text)) and plain not in seen:
                        seen.add(plain)
                        excerpts.append(Excerpt(file, number, start, text))
    random.Random(0).shuffle(excerpts)
    bigrams: dict[str, set[str]] = defaultdict(set)

    def is_stale(excerpt: Excerpt) -> bool:
        fresh = set(_runs(_plain(excerpt.text), 2)) - bigrams[excerpt.file]
        if len(fresh) < _FRESH_SHARE * len(excerpt.text):
            return True
        bigrams[excerpt.file] |= fresh
        return False

    return sorted(excerpts, key=is_stale)


def _plain(text: str) -> str:
    return fold("".join(text.split()))


def _runs(text: str, length: int) -> Iterator[str]:
    return (text[start : start + length] for start in range(len(text) - length + 1))


def _squad(path: Path) -> Iterator[str]:
    for article in json.loads(path.read_bytes())["data"]:
        for paragraph in article["paragraphs"]:
            yield paragraph["context"]
            yield from (pair["question"] for pair in paragraph["qas"])


def _dialogues(path: Path) -> Iterator[str]:
    with zipfile.ZipFile(path) as archive:
        dialogues = json.loads(archive.read(archive.namelist()[0]))
    return (message["content"] for dialogue in dialogues.values() for message in dialogue["messages"])


def _third_column(path: Path) -> Iterator[str]:
    return (line.split("\t")[2] for line in _lines(path))


def _lines(path: Path) -> Iterator[str]:
    return (line.rstrip("\n") for _, line in read_lines(path))
