"""The user dictionary: its entries, and where they occur in a text."""

import os
import pickle
import threading
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import ahocorasick
import regex

from .characters import VISIBLE
from .spellings import fold_variants, spellings

# From the first character that can be seen to the last.
_VISIBLE = regex.compile(rf"(?s){VISIBLE}(?:.*{VISIBLE})?")
_MOST_CHANGES = 500

# A search holds the GIL anyway, so one lock for all dictionaries costs nothing, and they can still be pickled.
_LOCK = threading.RLock()
if hasattr(os, "register_at_fork"):  # or a child could inherit a lock that no thread of its own will release
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)


class Entry(NamedTuple):
    word: str
    tag: str = ""
    force: bool = False


_Value = tuple[int, str, bool]  # an entry's length, tag and force
Occurrence = tuple[int, _Value]  # with the offset of its last character


class Dictionary:
    """Words are kept folded and in each spelling, so one entry matches both scripts, any width and any case.

    Any change means rebuilding an automaton, which is slow for a large one. So the latest changes have their own.
    """

    def __init__(self) -> None:
        self._main, self._size = ahocorasick.Automaton(), 0
        self._changes: dict[str, _Value | None] = {}  # these override the main automaton; None is a removal
        self._changed_words: ahocorasick.Automaton | None = None

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Entry]:
        with _LOCK:
            values = dict(self._main.items()) | self._changes
        return (Entry(word, *value[1:]) for word, value in values.items() if value)

    def __getstate__(self) -> bytes:
        with _LOCK:
            return pickle.dumps(vars(self))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))

    def add(self, entries: Iterable[Entry]) -> None:
        """Other threads see all of the entries, or none."""
        changes: dict[str, _Value | None] = {}
        values: dict[_Value, _Value] = {}  # shared, since a list may be huge
        for word, tag, force in entries:
            for key in _keys(word):
                value = (len(key), tag, force)
                changes[key] = values.setdefault(value, value)
        self._apply(changes)

    def remove(self, words: Iterable[str]) -> None:
        self._apply({key: None for word in words for key in _keys(word)})

    def find(self, text: str) -> list[Occurrence]:
        """Every occurrence of every entry, in the order of their ends."""
        folded = fold_variants(text)
        with _LOCK:
            found, changes = _search(self._main, folded), self._changes
            if not changes:
                return found
            if self._changed_words is None:
                self._changed_words = ahocorasick.Automaton()
                _update(self._changed_words, changes)
            found = [(last, value) for last, value in found if folded[last + 1 - value[0] : last + 1] not in changes]
            return sorted(found + _search(self._changed_words, folded))

    def _apply(self, changes: dict[str, _Value | None]) -> None:
        with _LOCK:
            self._changed_words = None
            if len(self._changes) + len(changes) > min(len(self._main), _MOST_CHANGES):
                _update(self._main, self._changes)
                _update(self._main, changes)
                self._changes, self._size = {}, len(self._main)
            else:
                for key, value in changes.items():
                    self._size += bool(value) - bool(self._changes.get(key, key in self._main))
                    self._changes[key] = value


def _keys(word: str) -> Iterable[str]:
    if not word.isalnum():
        visible = _VISIBLE.search(word)
        word = " ".join(visible[0].split()) if visible else ""
    return spellings(word) if word else ()


def _update(automaton: ahocorasick.Automaton, changes: dict[str, _Value | None]) -> None:
    for key, value in changes.items():
        if value:
            automaton.add_word(key, value)
        else:
            automaton.remove_word(key)


def _search(automaton: ahocorasick.Automaton, text: str) -> list[Occurrence]:
    if not len(automaton):
        return []
    if automaton.kind != ahocorasick.AHOCORASICK:
        automaton.make_automaton()
    return list(automaton.iter(text))
