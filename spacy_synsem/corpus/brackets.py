"""Reading bracketed constituent trees."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import regex

from ..knowledge.facts import CONSTITUENTS
from .files import InputError, Line
from .sgml import split_at_markup

DEEPEST = 200
_TOKEN = regex.compile(r"[()]|[^\s()]+")
_OPENER = regex.compile(r"(?P<indent>\s*+)\((?P<wrapper>\s*+(?:\(|$|(?:ROOT|TOP)\b))?")
_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"&lt;": "<", "&gt;": ">", "&amp;": "&"},
}
_ESCAPE = regex.compile("|".join(_ESCAPES))
_LABEL_PARTS = regex.compile(r"(?<=\w)[-=](?=\w)")


@dataclass
class Node:
    """A phrase with children, or a tag with a word."""

    line: int
    label: str = ""
    functions: tuple[str, ...] = ()  # SBJ, in NP-SBJ
    children: list["Node"] = field(default_factory=list)
    word: str = ""

    def leaves(self, constituent: str = "") -> Iterator[tuple["Node", str]]:
        """Each word's node, and the nearest phrase above it that the constituent graph has."""
        if self.word:
            yield self, constituent
        for child in self.children:
            yield from child.leaves(self.label if self.label in CONSTITUENTS else constituent)


def read_trees(path: Path, lines: Iterable[Line]) -> Iterator[Node]:
    """Stops at a broken tree."""
    for tree in scan_trees(path, lines):
        if isinstance(tree, InputError):
            raise tree
        yield tree


def scan_trees(path: Path, lines: Iterable[Line | InputError]) -> Iterator[Node | InputError]:
    """A broken tree comes as an error in its place, and so does one with a line that could not be read."""
    lines = list(lines)
    unread = {line.line: line for line in lines if isinstance(line, InputError)}
    for stretch in split_at_markup((line.line, line.text) if isinstance(line, InputError) else line for line in lines):
        trees = _trees_or_error(path, stretch, unread)
        if isinstance(trees, list):
            yield from trees
        else:
            for own in _split_at_openers(stretch):
                trees = _trees_or_error(path, own, unread)
                yield from trees if isinstance(trees, list) else [trees]


def _trees_or_error(path: Path, lines: list[Line], unread: Mapping[int, InputError]) -> list[Node] | InputError:
    """All or nothing, since a bracket too many makes the rest of a tree look like further trees."""
    try:
        return next((unread[number] for number, _ in lines if number in unread), None) or list(_parse(path, lines))
    except InputError as error:
        return error


def _split_at_openers(lines: list[Line]) -> list[list[Line]]:
    """Where brackets do not balance, a tree starts at each line that starts as the first tree does."""
    groups: list[list[Line]] = [[]]
    first = None
    for line in lines:
        if found := _OPENER.match(line[1]):
            first = first or found
            is_wrapped, needs_wrapper = found["wrapper"] is not None, first["wrapper"] is not None
            if len(found["indent"]) <= len(first["indent"]) and (is_wrapped or not needs_wrapper):
                groups.append([])
        groups[-1].append(line)
    return groups


def _parse(path: Path, lines: Iterable[Line]) -> Iterator[Node]:
    """Trees may take one line or many. Empty elements are left out, with the phrases that hold nothing else."""
    opened: list[Node] = []
    previous, has_brackets = "", False
    for number, line in lines:
        for token in _TOKEN.findall(line):
            if token == "(":
                if opened and opened[-1].word:
                    raise InputError(path, number, f"a bracket is missing after the word {opened[-1].word!r}.")
                if len(opened) == DEEPEST:
                    raise InputError(path, number, f"brackets are nested more than {DEEPEST} deep.")
                if previous == "(" and len(opened) > 1 and (opened[-2].label or opened[-2].children):
                    raise InputError(path, opened[0].line, f"the tree that opens here is still open on line {number}.")
                opened.append(Node(number))
                has_brackets = False
            elif not opened:
                raise InputError(path, number, f"{token[:40]!r} stands outside any tree.")
            elif token == ")":
                node = opened.pop()
                if not node.word and not has_brackets:
                    raise InputError(path, number, f"the bracket ({node.label}) holds no word.")
                has_brackets = True
                if node.children or (node.word and not node.label.startswith("-NONE")):
                    if opened:
                        opened[-1].children.append(node)
                    else:
                        yield node
            elif previous == "(":
                opened[-1].label, *functions = _LABEL_PARTS.split(token)
                opened[-1].functions = tuple(functions)
            elif opened[-1].word or has_brackets:
                raise InputError(path, number, f"{token[:40]!r} has no tag: expected (TAG word) or a closing bracket.")
            else:
                opened[-1].word = _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], token)
            previous = token
    if opened:
        raise InputError(path, opened[0].line, "the tree that opens here is never closed.")
