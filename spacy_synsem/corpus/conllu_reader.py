"""Reading CoNLL-U."""

from collections.abc import Iterator
from pathlib import Path

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .files import InputError, read_lines

Row = tuple[int, list[str]]  # the line's number, and its columns


def read_conllu(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc a sentence. A column that is `_` throughout is left unannotated."""
    rows: list[Row] = []
    for number, line in read_lines(path):
        if not line.strip():
            if rows:
                yield _sentence(path, rows, vocab)
            rows = []
        elif not line.startswith("#"):
            columns = [column.strip(" \n") or "_" for column in line.rstrip().split("\t")]
            if len(columns) != 10:
                raise InputError(path, number, f"expected 10 columns parted by tabs, found {len(columns)}.")
            if "-" not in columns[0] and "." not in columns[0]:  # multiword tokens and empty nodes
                rows.append((number, columns))
    if rows:
        yield _sentence(path, rows, vocab)


def _sentence(path: Path, rows: list[Row], vocab: Vocab) -> Doc:
    for expected, (number, columns) in enumerate(rows, 1):
        if columns[0] != str(expected):
            raise InputError(path, number, f"expected word number {expected}, found {columns[0]!r}.")
        if columns[3] != "_" and columns[3] not in UNIVERSAL_TAGS:
            raise InputError(path, number, f"{columns[3]!r} is not a universal part of speech.")
    _, words, _, upos, xpos, _, _, relations, _, notes = zip(*(columns for _, columns in rows), strict=True)
    heads = _heads(path, rows)
    return Doc(
        vocab,
        words=list(words),
        spaces=[*("SpaceAfter=No" not in note.split("|") for note in notes[:-1]), False],
        pos=["" if tag == "_" else tag for tag in upos],
        tags=["" if tag == "_" else tag for tag in xpos],
        heads=heads,
        deps=heads and [_relation(relations[word], head == word) for word, head in enumerate(heads)],
        sent_starts=None if heads else [word == 0 for word in range(len(words))],
    )


def _relation(label: str, is_root: bool) -> str:
    return "ROOT" if is_root else "dep" if label == "_" else label


def _heads(path: Path, rows: list[Row]) -> list[int] | None:
    if all(columns[6] == "_" for _, columns in rows):
        return None
    heads = []
    for word, (number, columns) in enumerate(rows):
        if not columns[6].isdecimal() or int(columns[6]) > len(rows) or int(columns[6]) == word + 1:
            raise InputError(path, number, f"the head {columns[6]!r} is neither 0 nor another word's number.")
        heads.append(int(columns[6]) - 1 if int(columns[6]) else word)
    if (roots := sum(head == word for word, head in enumerate(heads))) != 1:
        raise InputError(path, rows[0][0], f"the sentence has {roots} roots, not one.")
    ancestors = heads
    for _ in range(len(heads).bit_length()):
        ancestors = [ancestors[ancestor] for ancestor in ancestors]
    for (number, _), ancestor in zip(rows, ancestors, strict=True):
        if heads[ancestor] != ancestor:
            raise InputError(path, number, "the word's heads lead into a cycle.")
    return heads
