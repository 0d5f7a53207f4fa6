"""Reading corpora that have a sentence or a paragraph on each line."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from .entries import Entry
from .files import InputError, Line
from .sgml import without_markup

_TAG = r"[A-Za-z][A-Za-z0-9]*"
_STRAY_MARK = "(?:/?%+)?"  # as in 近年来/l/%
# The 1998 corpus closes a compound with ]nt, and later ones with ]/nt. Some give a reading: 为{wei4}/p.
_PKU_ITEM = regex.compile(
    rf"(?P<opened>\[{{0,4}})(?P<word>.+?)(?:\{{[a-z]+\d?\}})?/(?P<tag>{_TAG})(?:/(?P=tag))?{_STRAY_MARK}"
    rf"(?P<closed>(?:\]/?{_TAG}{_STRAY_MARK})*)"
)
_TAG_INSIDE = regex.compile(r"[^\x00-\x7f]/[a-z]")  # not in a URL
_PKU_LINE_ID = regex.compile(r"\d{8}-\d\d-\d{3}-\d{3}(?:/m)?")
_WORD_TAG = regex.compile(r"(?P<word>.+)_(?P<tag>[^_]+)")


def sighan_entries(path: Path, lines: Iterable[Line]) -> Iterator[Entry]:
    return (Entry(number, words) for number, line in without_markup(lines) if (words := line.split()))


def word_tag_entries(path: Path, lines: Iterable[Line]) -> Iterator[Entry]:
    for number, line in without_markup(lines):
        if items := _match_items(path, number, line.split(), _WORD_TAG, "word_tag"):
            yield Entry(number, [item["word"] for item in items], xpos=[item["tag"] for item in items])


def pku_entries(path: Path, lines: Iterable[Line]) -> Iterator[Entry]:
    """A compound's own words are kept, and its brackets and tag are dropped."""
    for number, line in lines:
        parts = line.split()
        if parts and _PKU_LINE_ID.fullmatch(parts[0]):
            del parts[0]
        items, depth = _match_items(path, number, parts, _PKU_ITEM, "word/tag"), 0
        for item in items:
            if _TAG_INSIDE.search(item["word"]):
                raise InputError(path, number, f"{item[0][:40]!r} has two tags. Is a space missing?")
            if (depth := depth + len(item["opened"]) - item["closed"].count("]")) < 0:
                raise InputError(path, number, f"{item[0]!r} closes a compound that no [ has opened.")
        if depth:
            raise InputError(path, number, "a compound opens with [ and is never closed.")
        if items:
            yield Entry(number, [item["word"] for item in items], xpos=[item["tag"] for item in items])


def _match_items(
    path: Path, number: int, parts: list[str], pattern: regex.Pattern[str], shape: str
) -> list[regex.Match[str]]:
    items = []
    for part in parts:
        if not (item := pattern.fullmatch(part)):
            raise InputError(path, number, f"expected {shape}, found {part[:40]!r}.")
        items.append(item)
    return items
