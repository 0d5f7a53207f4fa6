"""Reading bracketed constituent trees."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import regex

from .files import InputError, read_lines

DEEPEST = 200
_TOKEN = regex.compile(r"[()]|[^\s()]+")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = regex.compile("|".join(_ESCAPES))


class Leaf(NamedTuple):
    word: str
    tag: str
    phrases: tuple[str, ...]  # from the nearest ancestor up, without function tags


def read_trees(path: Path) -> Iterator[list[Leaf]]:
    """Each tree's words. Trees may take one line or many, and empty elements are left out."""
    labels: list[str] = []
    leaves: list[Leaf] = []
    previous, opened_on = "", 0
    for number, line in read_lines(path):
        for token in _TOKEN.findall(line):
            if token == "(":
                opened_on = opened_on if labels else number
                labels.append("")
                if len(labels) > DEEPEST:
                    raise InputError(path, number, f"brackets are nested more than {DEEPEST} deep.")
            elif not labels:
                raise InputError(path, number, f"{token!r} stands outside any tree.")
            elif token == ")":
                labels.pop()
                if not labels and leaves:
                    yield leaves
                    leaves = []
            elif previous == "(":
                labels[-1] = token
            elif labels[-1] != "-NONE-":
                phrases = tuple(regex.split("[-=]", label)[0] for label in labels[-2::-1])
                leaves.append(Leaf(_ESCAPE.sub(lambda found: _ESCAPES[found[0]], token), labels[-1], phrases))
            previous = token
    if labels:
        raise InputError(path, opened_on, "the tree that opens here is never closed.")
