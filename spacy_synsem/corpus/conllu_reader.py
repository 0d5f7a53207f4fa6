"""Reading CoNLL-U."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .files import InputError, Line, read_lines

Row = tuple[int, list[str]]  # the line's number, and its columns


@dataclass
class Block:
    """A sentence as it stands in the file."""

    comments: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)  # its words
    ranges: dict[str, str] = field(default_factory=dict)  # the lines of multiword tokens, by their first word

    def spaces(self) -> list[bool]:
        return [*("SpaceAfter=No" not in columns[9].split("|") for _, columns in self.rows[:-1]), False]


def read_conllu(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc a sentence. A column that is `_` throughout is left unannotated."""
    return (_sentence(path, block, vocab) for block in read_blocks(path, read_lines(path)) if block)


def read_blocks(path: Path, lines: Iterable[Line | None]) -> Iterator[Block | None]:
    """A None among the lines, which means that input has paused, is passed on."""
    block = Block()
    for numbered in chain(lines, [(0, "")]):
        if numbered is None:
            yield None
            continue
        number, line = numbered[0], numbered[1].rstrip()
        if line.startswith("#"):
            block.comments.append(line)
        elif line:
            columns = [column.strip(" ") or "_" for column in line.split("\t")]
            if len(columns) != 10:
                raise InputError(path, number, f"expected 10 columns parted by tabs, found {len(columns)}.")
            expected = str(len(block.rows) + 1)
            if columns[0] == expected:
                block.rows.append((number, columns))
            elif columns[0].startswith(f"{expected}-"):
                block.ranges[expected] = line
            elif not columns[0].startswith(f"{len(block.rows)}."):  # an empty node
                raise InputError(path, number, f"expected word number {expected}, found {columns[0]!r}.")
        elif block.rows:
            yield block
            block = Block()


def _sentence(path: Path, block: Block, vocab: Vocab) -> Doc:
    for number, columns in block.rows:
        if columns[3] != "_" and columns[3] not in UNIVERSAL_TAGS:
            raise InputError(path, number, f"{columns[3]!r} is not a universal part of speech.")
    _, words, _, upos, xpos, _, _, relations, _, _ = zip(*(columns for _, columns in block.rows), strict=True)
    heads = _heads(path, block.rows)
    return Doc(
        vocab,
        words=list(words),
        spaces=block.spaces(),
        pos=["" if tag == "_" else tag for tag in upos],
        tags=["" if tag == "_" else tag for tag in xpos],
        heads=heads,
        deps=[_relation(relations[word], head == word) for word, head in enumerate(heads)] if heads else None,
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
