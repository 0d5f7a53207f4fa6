"""Reading word lists as jieba, pkuseg, HanLP, ansj, input methods and spreadsheets write them."""

import csv
import warnings
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

import regex

from .files import InputError, InputWarning, Line, read_lines

# Peking University's tags with those that ICTCLAS, jieba, HanLP and LAC add, the Chinese Treebank's, and UD's.
_COMMON_TAGS = regex.compile(
    r"[a-z]|[A-Za-z]g|a[dnl]|bl|cc|d[fl]|eng|g[bcimp]c?|mq|n[abcdfhilmnprstwxz]|nr(?:[fjt12]|fg)|nsf|nt[cho]|nt[us]"
    r"|nh[dm]|ni[cst]|nn[dt]|q[tv]|r[ryz]|u[djlvz]|v[dfilnqx]|ws|x[cx]|userDefine"
    r"|N[NRT]|V[ACEV]|JJ|NNP|PER|PERSON|LOC|GPE|ORG|TIME|NOUN|PROPN|VERB|ADJ|ADV"
)
_USUAL_LINE = regex.compile(r"(\p{Han}++)(?! +\S.*\t)(?:[ \t]++[1-9][0-9]*+)?(?:[ \t]++([a-z]++))?\s*+")  # a short cut
_TAG = regex.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_LOWER_CASE_TAG = regex.compile(r"[a-z][a-z_]*")
_NUMBER = regex.compile(r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d*\.\d+|\d+)(?:[eE][-+]?\d+)?")
_PINYIN = regex.compile(r"'[a-z]+|'?[a-z]+(?:['|][a-z]+)+'?")
_SPACED_PINYIN = regex.compile(r"[a-z]+\d?(?: [a-z]+\d?)+")
_HAN = regex.compile(r"\p{Han}")
_CSV = regex.compile(r'(?:"[^"]+"|[^,;]*[^\x00-\x7f][^,;]*(?<!\d))([,;])[\w.,; "+-]*', regex.ASCII)
_QUOTED = regex.compile(r'"((?:[^"]|"")++)"')
_SLASHED = regex.compile(r"(\S+)/(\w+)")
_HEADER = regex.compile(
    r"(?i)(?:words?|terms?|词语?|詞語?)[\s,;]+(?:freq|frequency|count|tag|pos|[词詞][频頻性])\b.*\s*"
)
# More likely two columns than one word.
_DOUBTFUL = regex.compile(r"\p{Han}[ ,;:|=\[(]|[ ,;|=]\p{Han}|\p{Han}/[A-Za-z]| \d+\.\d+$")


def read_dictionary(path: Path, known_tags: Collection[str], encoding: str | None = None) -> Iterator[tuple[str, str]]:
    """(word, tag) pairs. Frequencies are not used, but 0 means to jieba that the word is none."""
    lines = list(read_lines(path, encoding, advice=" Save the dictionary as UTF-8, or name its encoding."))
    columns, blocked, doubtful = _Columns(lines, known_tags), [], []
    for number, line in lines:
        if line.isspace() or line.startswith(("# ", "// ")) or (number == 1 and _HEADER.fullmatch(line)):
            continue
        if usual := _USUAL_LINE.fullmatch(line):
            yield usual[1], usual[2] or ""
            continue
        word, *rest = columns.split(line)
        if (values := _tag_and_frequency(rest)) is None:
            raise InputError(path, number, f"expected a word, then a frequency or tags, found {line.strip()[:60]!r}.")
        if not values[1]:
            blocked.append(number)
        elif word:
            if "\t" not in line and (_HAN.search(word) or not rest) and _DOUBTFUL.search(word):
                doubtful.append((number, word))
            yield word, values[0]
    if blocked:
        warnings.warn(
            f"{path}: words with frequency 0 are skipped, as in jieba: {len(blocked):,} here, the first on line "
            f"{blocked[0]}. To keep them, give them another frequency or remove the column (cut -f1).",
            InputWarning,
            stacklevel=2,
        )
    if doubtful:
        more = f", and so were {len(doubtful) - 1:,} more such lines" if len(doubtful) > 1 else ""
        warnings.warn(
            f"{path}, line {doubtful[0][0]}: {doubtful[0][1][:40]!r} was read as one word{more}. "
            "Put a tab where the word ends.",
            InputWarning,
            stacklevel=2,
        )


class _Columns:
    """Without tabs, only the look of what follows shows where a word with spaces ends."""

    def __init__(self, lines: list[Line], known_tags: Collection[str]) -> None:
        self._lines, self._known_tags = lines, known_tags

    @cached_property
    def _after_chinese(self) -> set[str]:
        """What ends a line after a Chinese word shows how to read the like after a Latin one: `iPhone brand`."""
        split = (line.split() for _, line in self._lines)
        return {parts[-1] for parts in split if len(parts) > 1 and not parts[-2].isascii()}

    @cached_property
    def _has_decimals(self) -> bool:
        return any("." in field and _NUMBER.fullmatch(field) for field in self._after_chinese)

    def split(self, line: str) -> list[str]:
        """The word, and its other columns but for any pinyin."""
        if "\t" in line:
            return _without_pinyin([_unquoted(field.strip()) for field in line.split("\t") if field.strip()])
        if found := _CSV.fullmatch(line.strip()):
            fields = next(csv.reader([found[0]], delimiter=found[1], skipinitialspace=True))
            fields = [field.strip() for field in fields if field.strip()]
            if fields and all(_NUMBER.fullmatch(own) or _TAG.fullmatch(own) for own in fields[1:]):
                return fields
        if (found := _SLASHED.fullmatch(line.strip())) and _HAN.search(found[1]) and self._is_tag(found[2]):
            return [found[1], found[2]]
        parts = _without_pinyin(_unquoted(line.strip()).split())
        end = self._end_of_word(parts)
        return [" ".join(parts[:end]), *parts[end:]]

    def _end_of_word(self, parts: list[str]) -> int:
        end = len(parts)
        # HanLP: a tag and its frequency, any number of times.
        while end > 2 and _NUMBER.fullmatch(parts[end - 1]) and self._may_be_tag(parts[end - 2], parts[end - 3]):
            end -= 2
        if end < len(parts):
            return end
        if end > 1 and self._may_be_tag(parts[-1], parts[-2]):
            end -= 1
        elif end > 2 and _TAG.fullmatch(parts[-1]) and _NUMBER.fullmatch(parts[-2]):
            return end - 2
        if end > 1 and _NUMBER.fullmatch(parts[end - 1]):
            is_version = "." in parts[end - 1] and end == len(parts) and parts[end - 2].isascii()
            end -= not is_version or self._has_decimals
        return end

    def _is_tag(self, field: str) -> bool:
        return bool(_TAG.fullmatch(field) and (field in self._known_tags or _COMMON_TAGS.fullmatch(field)))

    def _may_be_tag(self, field: str, before: str) -> bool:
        if self._is_tag(field):
            return True
        return bool(_LOWER_CASE_TAG.fullmatch(field)) and (not before.isascii() or field in self._after_chinese)


def _unquoted(field: str) -> str:
    """Spreadsheets may put every cell in quotes."""
    return found[1].replace('""', '"') if (found := _QUOTED.fullmatch(field)) else field


def _without_pinyin(fields: list[str]) -> list[str]:
    """Input methods give a Chinese word's syllables before or after it."""
    kept = [
        own for at, own in enumerate(fields) if not (_PINYIN.fullmatch(own) or (at and _SPACED_PINYIN.fullmatch(own)))
    ]
    return kept if len(kept) < len(fields) and kept and _HAN.search(kept[0]) else fields


def _tag_and_frequency(fields: list[str]) -> tuple[str, float] | None:
    """Of several tags, the most frequent. None if the fields are something else."""
    found = [_NUMBER.match(field) for field in fields]  # THUOCL has frequencies such as 3?
    numbers = [float(number[0].replace(",", "")) for number in found if number]
    tags = [field for field, number in zip(fields, found, strict=True) if not number]
    if len(tags) <= 1 and len(numbers) <= 1:
        return "".join(tags), numbers[0] if numbers else 1
    if tags == fields[::2] and len(tags) == len(numbers):
        return max(zip(tags, numbers, strict=True), key=lambda pair: pair[1])
    return None
