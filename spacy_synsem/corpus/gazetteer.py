"""Reading a gazetteer: on each line a word, a tab and its kind. A word may be listed as several kinds."""

import csv
from collections.abc import Callable
from pathlib import Path

from .files import InputError, read_lines


def read_gazetteer(path: Path, most_kinds: int, fold: Callable[[str], str]) -> dict[str, int]:
    """Each folded word, with a bit for each of its kinds, which are numbered as they first occur."""
    numbers, words = dict[str, int](), dict[str, int]()
    for number, line in read_lines(path):
        if len(fields := [field.strip() for field in next(csv.reader([line.strip()], "excel-tab"))]) == 2:
            if numbers.setdefault(fields[1], len(numbers)) == most_kinds:
                raise InputError(path, number, f"{fields[1]!r} is one kind more than gazetteer_kinds, {most_kinds}.")
            word = fold(fields[0])
            words[word] = words.get(word, 0) | 1 << numbers[fields[1]]
        elif line.strip():
            raise InputError(path, number, f"expected a word, a tab and its kind, found {line.strip()[:40]!r}.")
    return words
