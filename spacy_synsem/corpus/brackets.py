"""Reading bracketed constituent trees."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import regex

from ..knowledge.facts import CONSTITUENTS
from .files import InputError, Line

DEEPEST = 200
_TOKEN = regex.compile(r"\s*+([()]|[^\s()]+)")
# The Chinese Treebank wraps its trees in SGML, some of which has content: <DATE>1996-02-14</DATE>.
_MARKUP = regex.compile(r"\s*+(?:<(\w+)[^<>]*+>(?!\s*\()[^<>]*+</\1>|<[^<>]*+>)")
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
    """Trees may take one line or many. Empty elements are left out, with the phrases that hold nothing else."""
    opened: list[Node] = []
    previous, has_brackets = "", False
    for number, line in lines:
        position = 0
        while found := (not opened and _MARKUP.match(line, position)) or _TOKEN.match(line, position):
            position = found.end()
            if found.re is _MARKUP:
                continue
            token = found[1]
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
                if node.children or (node.word and node.label != "-NONE-"):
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
