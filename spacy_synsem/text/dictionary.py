"""The user dictionary: its entries, and where they occur in a text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import ahocorasick
import regex

from .folding import fold

_INVISIBLE_EDGES = regex.compile(r"^[\s\p{Cc}\p{Cf}]+|[\s\p{Cc}\p{Cf}]+$")


class Entry(NamedTuple):
    word: str
    tag: str = ""
    force: bool = False


Match = tuple[int, tuple[int, str, bool]]  # the last character's offset; the entry's length, tag and force


class Dictionary:
    """Words are kept folded, so one entry matches both scripts, any width and any case."""

    def __init__(self) -> None:
        self._matcher = ahocorasick.Automaton()

    def __len__(self) -> int:
        return len(self._matcher)

    def __iter__(self) -> Iterator[Entry]:
        return (Entry(word, tag, force) for word, (_, tag, force) in self._matcher.items())

    def add(self, entries: Iterable[Entry]) -> None:
        values: dict[tuple[int, str, bool], tuple[int, str, bool]] = {}  # shared, since a list may be huge
        for word, tag, force in entries:
            if key := _key(word):
                value = (len(key), tag, force)
                self._matcher.add_word(key, values.setdefault(value, value))

    def remove(self, words: Iterable[str]) -> None:
        for key in filter(None, map(_key, words)):
            self._matcher.remove_word(key)

    def find(self, text: str) -> list[Match]:
        """Every occurrence of every entry, in the order of their ends."""
        if not len(self._matcher):
            return []
        if self._matcher.kind != ahocorasick.AHOCORASICK:
            self._matcher.make_automaton()
        return list(self._matcher.iter(fold(text)))


def _key(word: str) -> str:
    """A word begins and ends with a character that can be seen."""
    return fold(" ".join(_INVISIBLE_EDGES.sub("", word).split()))
