"""Reading dictionaries as jieba (`word [frequency] [tag]`) and pkuseg (`word<tab>tag`) write them."""

from collections.abc import Collection, Iterator
from pathlib import Path

from .files import InputError, read_lines


def read_dictionary(path: Path, known_tags: Collection[str], encoding: str | None = None) -> Iterator[tuple[str, str]]:
    """(word, tag) pairs. Frequencies are not used, but 0 means to jieba that the word is none."""
    for number, line in read_lines(path, encoding, advice=" Save the dictionary as UTF-8, or name its encoding."):
        fields = [field.strip() for field in line.strip().split("\t")] if "\t" in line else _fields(line, known_tags)
        word, *rest = list(filter(None, fields)) or [""]
        frequency = int(rest.pop(0)) if rest and rest[0].isdecimal() else 1
        if len(rest) > 1:
            raise InputError(path, number, f"expected a word, a frequency and a tag at most, found {line.strip()!r}.")
        if word and frequency:
            yield word, "".join(rest)


def _fields(line: str, known_tags: Collection[str]) -> list[str]:
    """Without tabs, only a frequency or something shaped like a tag shows where a word with spaces ends."""
    parts, fields = line.split(), []
    if len(parts) > 1 and parts[-1].isascii() and parts[-1].isalpha():
        follows_chinese = parts[-1].islower() and len(parts[-1]) <= 4 and not parts[-2].isascii()
        if parts[-1] in known_tags or follows_chinese or (len(parts) > 2 and parts[-2].isdecimal()):
            fields.append(parts.pop())
    if len(parts) > 1 and parts[-1].isdecimal():
        fields.insert(0, parts.pop())
    return [" ".join(parts), *fields]
