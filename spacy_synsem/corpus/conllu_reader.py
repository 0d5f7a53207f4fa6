"""Reading CoNLL-U, and CoNLL-X, which came before it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .entries import Entry, natural_spaces
from .files import InputError, Line, read_lines

Row = tuple[int, list[str]]  # the line's number, and its columns


@dataclass
class Block:
    """A sentence as it stands in the file."""

    comments: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)  # its words
    ranges: dict[str, str] = field(default_factory=dict)  # the lines of multiword tokens, by their first word

    def column(self, number: int) -> list[str]:
        return ["" if columns[number] == "_" and number != 1 else columns[number] for _, columns in self.rows]

    def spaces(self) -> list[bool]:
        """Files that were converted from other formats often mark no spacing at all."""
        notes = self.column(9)
        if not any("SpaceAfter" in note or "SpacesAfter" in note for note in notes):
            texts = [comment.partition("=")[2] for comment in self.comments if comment[1:].split()[:1] == ["text"]]
            if not texts or texts[0].split() != " ".join(self.column(1)).split():
                return natural_spaces(self.column(1))
        return [*("SpaceAfter=No" not in note.split("|") for note in notes[:-1]), False]


def read_conllu(path: Path, vocab: Vocab) -> Iterator[Doc]:
    return (entry.to_doc(vocab) for entry in conllu_entries(path, read_lines(path)))


def conllu_entries(path: Path, lines: Iterable[Line]) -> Iterator[Entry]:
    for block in filter(None, read_blocks(path, lines)):
        for (number, _), upos in zip(block.rows, block.column(3), strict=True):
            if upos not in UNIVERSAL_TAGS:
                raise InputError(path, number, f"{upos!r} is not a universal part of speech. Is the file CoNLL-X?")
        heads = _heads(path, block.rows)
        if heads and (roots := sum(head == word for word, head in enumerate(heads))) != 1:
            raise InputError(path, block.rows[0][0], f"the sentence has {roots} roots, not one.")
        yield _entry(path, block, block.column(3), block.column(4), heads)


def conllx_entries(path: Path, lines: Iterable[Line]) -> Iterator[Entry]:
    """The last two columns may be missing, and a sentence may have several roots."""
    for block in filter(None, read_blocks(path, lines, fewest_columns=8)):
        coarse, fine, heads = block.column(3), block.column(4), _heads(path, block.rows)
        if heads:
            root = next((word for word, head in enumerate(heads) if head == word), 0)
            heads = [root if head == word else head for word, head in enumerate(heads)]
        if all(tag in UNIVERSAL_TAGS for tag in coarse):
            yield _entry(path, block, coarse, fine, heads)
        else:
            yield _entry(path, block, None, [own or wide for own, wide in zip(fine, coarse, strict=True)], heads)


def read_blocks(path: Path, lines: Iterable[Line | None], fewest_columns: int = 10) -> Iterator[Block | None]:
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
            if not fewest_columns <= len(columns) <= 10:
                raise InputError(path, number, f"expected 10 columns parted by tabs, found {len(columns)}.")
            expected = str(len(block.rows) + 1)
            if columns[0] == expected:
                block.rows.append((number, columns + ["_"] * (10 - len(columns))))
            elif columns[0].startswith(f"{expected}-"):
                block.ranges[expected] = line
            elif not columns[0].startswith(f"{len(block.rows)}."):  # an empty node
                raise InputError(path, number, f"expected word number {expected}, found {columns[0]!r}.")
        elif block.rows:
            yield block
            block = Block()


def _entry(path: Path, block: Block, upos: Sequence[str] | None, xpos: Sequence[str], heads: list[int] | None) -> Entry:
    entry = Entry(block.rows[0][0], block.column(1), block.spaces(), upos, xpos, heads, is_sentence=True)
    if heads:
        _check_for_cycles(path, block.rows, heads)
        entry.relations = [
            "ROOT" if head == word else "dep" if label.lower() in ("", "root") else label
            for word, (head, label) in enumerate(zip(heads, block.column(7), strict=True))
        ]
    return entry


def _heads(path: Path, rows: list[Row]) -> list[int] | None:
    if all(columns[6] == "_" for _, columns in rows):
        return None
    numbers = {str(word + 1): word for word in range(len(rows))}
    heads = []
    for word, (number, columns) in enumerate(rows):
        if columns[6] != "0" and numbers.get(columns[6], word) == word:
            raise InputError(path, number, f"the head {columns[6]!r} is neither 0 nor another word's number.")
        heads.append(numbers.get(columns[6], word))
    return heads


def _check_for_cycles(path: Path, rows: list[Row], heads: list[int]) -> None:
    ancestors = heads
    for _ in range(len(heads).bit_length()):
        ancestors = [ancestors[ancestor] for ancestor in ancestors]
    for (number, _), ancestor in zip(rows, ancestors, strict=True):
        if heads[ancestor] != ancestor:
            raise InputError(path, number, "the word's heads lead into a cycle.")
