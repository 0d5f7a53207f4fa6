"""Reading CoNLL-U, and CoNLL-X, which came before it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .entries import Entry, natural_spaces, spaces_in, text_comment
from .files import InputError, Line, read_lines
from .iob import tags_in_misc

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(COLUMNS))
PLACEHOLDERS = "# placeholders = "  # names the columns that were filled in only to make the sentence valid

Row = tuple[int, list[str]]  # the line's number, and its columns


class Token(NamedTuple):
    """In CoNLL-U's sense: a word, or several that the text writes as one."""

    first: int  # of its words, counted from 0
    after: int
    columns: list[str]


@dataclass
class Block:
    """A sentence as it stands in the file."""

    comments: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)  # its words
    ranges: list[Token] = field(default_factory=list)  # its multiword tokens

    def column(self, number: int) -> list[str]:
        """An empty string stands for what is not annotated."""
        if number != FORM and number in self.placeholders():
            return [""] * len(self.rows)
        return ["" if columns[number] == "_" and number != FORM else columns[number] for _, columns in self.rows]

    def placeholders(self) -> list[int]:
        names = next((own[len(PLACEHOLDERS) :].split() for own in self.comments if own.startswith(PLACEHOLDERS)), [])
        return [COLUMNS.index(name) for name in names if name in COLUMNS]

    def tokens(self) -> list[Token]:
        """The tokens of the text: the multiword tokens, and the words outside them."""
        ranges, tokens = {token.first: token for token in self.ranges}, list[Token]()
        while (word := tokens[-1].after if tokens else 0) < len(self.rows):
            tokens.append(ranges.get(word) or Token(word, word + 1, self.rows[word][1]))
        return tokens

    def spaces(self) -> list[bool]:
        """By word. Files that were converted from other formats often mark no spacing at all."""
        tokens = self.tokens()
        forms, notes = ([token.columns[number] for token in tokens] for number in (FORM, MISC))
        if any("SpaceAfter" in note or "SpacesAfter" in note for note in notes):
            after = [*("SpaceAfter=No" not in note.split("|") for note in notes[:-1]), False]
        else:
            after = spaces_in(text_comment(self.comments), forms) or natural_spaces(forms)
        if not self.ranges:
            return after
        spaces = natural_spaces(self.column(FORM))
        for token, space in zip(tokens, after, strict=True):
            spaces[token.after - 1] = space
        return spaces


def read_conllu(path: Path, vocab: Vocab) -> Iterator[Doc]:
    return (entry.to_doc(vocab) for entry in conllu_entries(path, read_lines(path)))


def conllu_entries(path: Path, lines: Iterable[Line]) -> Iterator[Entry]:
    """If any word of the file has an entity tag, all its sentences count as annotated with entities."""
    entries = []
    for block in filter(None, read_blocks(path, lines)):
        for (number, _), upos in zip(block.rows, block.column(UPOS), strict=True):
            if upos not in UNIVERSAL_TAGS:
                raise InputError(path, number, f"{upos!r} is not a universal part of speech. Is the file CoNLL-X?")
        heads = _heads(path, block)
        if heads and (roots := sum(head == word for word, head in enumerate(heads))) != 1:
            raise InputError(path, block.rows[0][0], f"the sentence has {roots} roots, not one.")
        entries.append(_entry(path, block, block.column(UPOS), block.column(XPOS), heads))
        entries[-1].entities = tags_in_misc(block.column(MISC))
    if any(entry.entities for entry in entries):
        for entry in entries:
            entry.entities = entry.entities or ["O"] * len(entry.words)
    yield from entries


def conllx_entries(path: Path, lines: Iterable[Line]) -> Iterator[Entry]:
    """The last two columns may be missing, and a sentence may have several roots."""
    for block in filter(None, read_blocks(path, lines, fewest_columns=8)):
        coarse, fine, heads = block.column(UPOS), block.column(XPOS), _heads(path, block)
        if heads:
            root = next((word for word, head in enumerate(heads) if head == word), 0)
            heads = [root if head == word else head for word, head in enumerate(heads)]
        if all(tag in UNIVERSAL_TAGS for tag in coarse):
            yield _entry(path, block, coarse, fine, heads)
        else:
            yield _entry(path, block, None, [own or wide for own, wide in zip(fine, coarse, strict=True)], heads)


def read_blocks(path: Path, lines: Iterable[Line | None], fewest_columns: int = 10) -> Iterator[Block | None]:
    """A None among the lines, which means that input has paused, is passed on."""
    block, reach = Block(), 0  # the last word that a multiword token covers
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
            columns += ["_"] * (10 - len(columns))
            expected = str(len(block.rows) + 1)
            if columns[0] == expected:
                block.rows.append((number, columns))
            elif columns[0].startswith(f"{expected}-"):
                last = columns[0].partition("-")[2]
                if not last.isdecimal() or int(last) < int(expected) or len(block.rows) < reach:
                    raise InputError(path, number, f"{columns[0]!r} is no range of words, or overlaps another.")
                block.ranges.append(Token(len(block.rows), reach := int(last), columns))
            elif not columns[0].startswith(f"{len(block.rows)}."):  # an empty node
                raise InputError(path, number, f"expected word number {expected}, found {columns[0]!r}.")
        elif block.rows:
            if reach > len(block.rows):
                raise InputError(path, block.rows[-1][0], f"the sentence ends here, in a token that runs to {reach}.")
            yield block
            block, reach = Block(), 0


def _entry(path: Path, block: Block, upos: Sequence[str] | None, xpos: Sequence[str], heads: list[int] | None) -> Entry:
    entry = Entry(block.rows[0][0], block.column(FORM), block.spaces(), upos, xpos, heads, is_sentence=True)
    if heads:
        _check_for_cycles(path, block.rows, heads)
        entry.relations = [
            "ROOT" if head == word else "dep" if label.lower() in ("", "root") else label
            for word, (head, label) in enumerate(zip(heads, block.column(DEPREL), strict=True))
        ]
    return entry


def _heads(path: Path, block: Block) -> list[int] | None:
    if not any(block.column(HEAD)):
        return None
    rows = block.rows
    numbers = {str(word + 1): word for word in range(len(rows))}
    heads = []
    for word, (number, columns) in enumerate(rows):
        if columns[HEAD] != "0" and numbers.get(columns[HEAD], word) == word:
            raise InputError(path, number, f"the head {columns[HEAD]!r} is neither 0 nor another word's number.")
        heads.append(numbers.get(columns[HEAD], word))
    return heads


def _check_for_cycles(path: Path, rows: list[Row], heads: list[int]) -> None:
    ancestors = heads
    for _ in range(len(heads).bit_length()):
        ancestors = [ancestors[ancestor] for ancestor in ancestors]
    for (number, _), ancestor in zip(rows, ancestors, strict=True):
        if heads[ancestor] != ancestor:
            raise InputError(path, number, "the word's heads lead into a cycle.")
