"""Reading entity corpora: a word or character a line with its tag, and a blank line after each text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import regex

from .entries import Entry, natural_spaces, spaces_in, text_comment
from .files import InputError, Line
from .iob import ENTITY_TAG, to_iob2

_COMMENT = regex.compile(r"#\s*[\w.]+(?: \w+)?\s*=")
_SEVERAL_HAN = regex.compile(r"\p{Han}.|.\p{Han}")
_HAN = regex.compile(r"\p{Han}")
_NUMBERED_CHARACTER = regex.compile(r"(\D+|\d)\d+")  # Weibo NER adds each character's place in its word
_NOISE = 0.01  # the share of lines that may break a file's pattern


@dataclass
class _Block:
    comments: list[str] = field(default_factory=list)
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def entity_entries(path: Path, lines: Iterable[Line]) -> Iterator[Entry]:
    """The file as a whole shows which columns are meant, and whether it has words or characters."""
    if not (blocks := list(_blocks(lines))):
        return
    columns = _columns(blocks)
    entries = [_entry(path, block, *columns) for block in blocks]
    words = [word for entry in entries for word in entry.words]
    unnumbered = sum(not (word.isspace() or _NUMBERED_CHARACTER.fullmatch(word)) for word in words)
    if unnumbered <= _NOISE * len(words) and _count(_HAN, words):
        entries = [replace(entry, words=[*map(_without_number, entry.words)], spaces=None) for entry in entries]
        words = [word for entry in entries for word in entry.words]
    # Files by character often keep numbers and Latin words whole.
    han = _count(_HAN, words)
    by_character = _count(_SEVERAL_HAN, words) <= _NOISE * han if han else all(len(word) == 1 for word in words)
    yield from map(_as_characters, entries) if by_character else entries


def _blocks(lines: Iterable[Line]) -> Iterator[_Block]:
    block = _Block()
    for number, line in chain(lines, [(0, "")]):
        columns = _split(line)
        if not columns or columns[0] == "-DOCSTART-":
            if block.rows:
                yield block
                block = _Block()
        elif _is_comment(line, columns):
            block.comments.append(line.rstrip())
        else:
            block.rows.append((number, columns))


def _split(line: str) -> list[str]:
    """Where there are tabs, a word may hold a space. A tag with only white space before it is that of a space."""
    columns = line.strip().split("\t")
    columns = [column.strip() for column in columns] if len(columns) > 1 else line.split()
    return [" ", *columns] if len(columns) == 1 and line[0].isspace() else columns


def _is_comment(line: str, columns: list[str]) -> bool:
    return line[0] == "#" and bool(_COMMENT.match(line) or not any(map(ENTITY_TAG.fullmatch, columns[1:])))


def _columns(blocks: Sequence[_Block]) -> tuple[int, int]:
    """Of the word and the tag. Universal NER numbers its words, and has further columns after the tag."""
    firsts = [block.rows[0][1] for block in blocks]
    is_numbered = 2 * sum(len(columns) > 2 and columns[0] in ("0", "1") for columns in firsts) > len(firsts)
    tags = [number for number, column in enumerate(firsts[0]) if number > is_numbered and ENTITY_TAG.fullmatch(column)]
    if not tags or (not is_numbered and tags[-1] == len(firsts[0]) - 1):
        return int(is_numbered), -1
    return int(is_numbered), tags[0]


def _entry(path: Path, block: _Block, word: int, tag: int) -> Entry:
    for number, columns in block.rows:
        if len(columns) <= max(word + 1, tag) or not columns[word] or not ENTITY_TAG.fullmatch(columns[tag]):
            found = " ".join(columns)[:40]
            raise InputError(path, number, f"expected a word and a tag such as O or B-PER, found {found!r}.")
    words, text = [columns[word] for _, columns in block.rows], text_comment(block.comments)
    return Entry(
        block.rows[0][0],
        words,
        spaces_in(text, words),
        entities=to_iob2(columns[tag] for _, columns in block.rows),
        is_sentence=bool(text),  # other files often hold a paragraph or a whole post
    )


def _as_characters(entry: Entry) -> Entry:
    # Two Latin letters on two lines belong together, and two Latin words do not.
    natural = zip(entry.words, [*entry.words[1:], ""], natural_spaces(entry.words), strict=True)
    spaces = entry.spaces or [space and len(word) > 1 and len(following) > 1 for word, following, space in natural]
    rows = [
        (character, space and at == len(word) - 1, tag if not at or tag == "O" else f"I{tag[1:]}")
        for word, space, tag in zip(entry.words, spaces, entry.entities or (), strict=True)
        for at, character in enumerate(word)
    ]
    characters, after, tags = map(list, zip(*rows, strict=True))
    return replace(entry, words=characters, spaces=after, entities=tags, is_segmented=False)


def _without_number(word: str) -> str:
    return found[1] if (found := _NUMBERED_CHARACTER.fullmatch(word)) else word


def _count(pattern: regex.Pattern[str], words: Iterable[str]) -> int:
    return sum(map(bool, map(pattern.search, words)))
