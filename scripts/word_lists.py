"""The open word lists: jieba's dictionary and THUOCL's lists."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Entry(NamedTuple):
    word: str
    frequency: int
    tag: str  # jieba's part of speech; THUOCL has none


def read_word_list(path: Path) -> Iterator[Entry]:
    # Some of THUOCL's lists end their lines with a bare carriage return, and some lines lack a count.
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        if fields := line.split():
            word, count, tag = [*fields, "", ""][:3]
            yield Entry(word, int(count) if count.isdecimal() else 1, tag)
