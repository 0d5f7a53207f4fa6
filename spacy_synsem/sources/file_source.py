"""Analyses stored in a file as a knowledge source."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..corpus.brackets import read_trees
from ..corpus.conllu_reader import read_conllu
from ..corpus.files import InputError, read_lines
from ..knowledge.facts import KINDS, Facts
from .ltp_output import facts_of_ltp
from .pipeline_source import facts_of_doc

Stored = tuple[str, Facts]  # a sentence without its white space, and facts by offset in that


class FileSource:
    """Finds each text among the file's, ignoring white space and where the file breaks its sentences."""

    def __init__(self, name: str) -> None:
        self._path = Path(name)
        read = {".conllu": _read_conllu, ".jsonl": _read_ltp}.get(self._path.suffix.lower(), _read_trees)
        stored = list(read(self._path))
        self._facts = [facts for _, facts in stored]
        self._text = "".join(text for text, _ in stored)
        self._starts = [0, *accumulate(len(text) for text, _ in stored)]
        self._start_of = {text: start for (text, _), start in zip(stored, self._starts, strict=False)}
        self.kinds = [kind for kind in KINDS if any(getattr(facts, kind) for facts in self._facts)]

    def __call__(self, texts: Sequence[str]) -> list[Facts]:
        return [self._look_up(text) for text in texts]

    def _look_up(self, text: str) -> Facts:
        wanted = _unspaced(text)
        start = self._start_of[wanted] if wanted in self._start_of else self._text.find(wanted)
        if start < 0:
            raise ValueError(f"{self._path} holds no analysis of {text[:40]!r}.")
        found = Facts()
        for index in range(bisect_right(self._starts, start) - 1, bisect_left(self._starts, start + len(wanted))):
            found.extend(self._facts[index], self._starts[index] - start)
        return found.moved_to([offset for offset, character in enumerate(text) if not character.isspace()])


def _unspaced(text: str) -> str:
    return "".join(text.split())


def _read_conllu(path: Path) -> Iterator[Stored]:
    for doc in read_conllu(path, Vocab()):
        if not doc.has_annotation("DEP"):
            raise ValueError(f"{path} has no tree for {doc.text[:40]!r}.")
        words = [_unspaced(token.text) or token.text for token in doc]
        joined = Doc(doc.vocab, words=words, spaces=[False] * len(doc))
        joined.from_array(columns := ["POS", "TAG", "HEAD", "DEP"], doc.to_array(columns))
        yield joined.text, facts_of_doc(joined)


def _read_trees(path: Path) -> Iterator[Stored]:
    for tree in read_trees(path, read_lines(path)):
        words, labels = zip(*((leaf.word, label) for leaf, label in tree.leaves()), strict=True)
        spans = pairwise([0, *accumulate(map(len, words))])
        labelled = [(*span, label) for span, label in zip(spans, labels, strict=True) if label]
        yield "".join(words), Facts(constituents=labelled)


def _read_ltp(path: Path) -> Iterator[Stored]:
    for number, line in read_lines(path):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            words = [_unspaced(word) for word in record["cws"]]
            facts = facts_of_ltp("".join(words), words, record.get("dep"), record.get("srl", []))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cause = f"expected LTP's cws, srl and dep for one sentence ({type(error).__name__}: {error})."
            raise InputError(path, number, cause) from error
        yield "".join(words), facts
