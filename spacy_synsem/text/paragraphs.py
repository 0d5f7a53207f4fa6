"""Which line breaks of a hard-wrapped text are inside a paragraph."""

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from .characters import CLOSERS, STRONG_STOPS, VISIBLE
from .markup import fenced_blocks

_FULL = 0.75  # of the usual width. Justified and ragged lines vary that much.
_TITLE = 0.4  # of the next line's width
_LINE = regex.compile(r"(?P<indent>[ \t\u3000\xa0]*+)(?P<content>[^\n\r\u2028]*+)(?:\r\n?|[\n\u2028]|\Z)")
_EDGES_ARE_VISIBLE = regex.compile(rf"{VISIBLE}(?:[^\v\f\x85\u2029]*+(?<={VISIBLE}))")
_NUMBER = "[0-9０-９一二三四五六七八九十百千零〇]{1,8}"
_HEADING = regex.compile(rf"#{{1,6}} |第{_NUMBER}[编編章节節](?:\s|$)|\||```|[-=*_]{{3,}}$|</?[a-z]\w*>$")
_ITEM = regex.compile(
    rf"[-*+>] |[•●○■□◆◇▪※\u2460-\u249b\u3220-\u3229]|第{_NUMBER}[条條](?:之{_NUMBER})?(?:\s|【|$)"
    rf"|[(（](?:\d{{1,2}}|[一二三四五六七八九十]{{1,3}}|[a-z])[)）]|\[\d{{1,3}}\] "
    r"|(?:\d{1,2}|[一二三四五六七八九十]{1,3})(?:、|[.．](?!\d))|\d{1,2}(?:\.\d{1,2}){1,3} |[A-H][.．、](?![A-Za-z])"
)
_CITES = regex.compile("(?<=[、第和或与與及]|本法)")  # then a number refers to an item, and opens none
_UNFINISHED = regex.compile("(?<=[，,、（(“「《])")
_CANNOT_OPEN = regex.compile(rf"[，、；：。！？{CLOSERS}]")
_FINISHED = regex.compile(rf"(?<=[{STRONG_STOPS}：；][{CLOSERS}]?)")
_ASCII = "".join(map(chr, range(ord("!"), ord("~") + 1)))


class _Line(NamedTuple):
    start: int  # of the content
    indent: str
    content: str  # empty if no paragraph can run into the line, or out of it

    def size(self) -> tuple[int, int]:
        """In characters and in columns, since programs wrap by either."""
        line = self.indent + self.content
        return len(line), 2 * len(line) - len(line.encode("ascii", "ignore"))


def soft_breaks(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each stretch of white space that only wraps a line."""
    if "\n" not in text and "\r" not in text and "\u2028" not in text:
        return
    pairs = [(line, following) for line, following in pairwise(_lines(text)) if line.content and following.content]
    sizes = [line.size() for line, _ in pairs if not _FINISHED.match(line.content, len(line.content))]
    widths = [_usual(column) for column in zip(*sizes, strict=True)] or [0, 0]
    for line, following in pairs:
        if _runs_on(line, following, widths):
            yield line.start + len(line.content), following.start


def _lines(text: str) -> Iterator[_Line]:
    is_code = bytearray(len(text) + 1)
    for start, end in fenced_blocks(text):
        is_code[start:end] = b"\1" * (end - start)
    for found in _LINE.finditer(text):
        content = found["content"].rstrip(" \t\u3000\xa0")
        start = found.start("content")
        if found.start() == 0 and content.startswith("\ufeff"):
            start, content = start + 1, content[1:]
        is_prose = not is_code[start] and _EDGES_ARE_VISIBLE.fullmatch(content) and not _HEADING.match(content)
        yield _Line(start, found["indent"], content if is_prose else "")


def _usual(widths: tuple[int, ...]) -> int:
    """The median width by character, so that neither many short lines nor one long one can sway it."""
    ordered, half = sorted(widths), sum(widths) / 2
    return next(width for width, total in zip(ordered, accumulate(ordered), strict=True) if total > half)


def _runs_on(line: _Line, following: _Line, widths: list[int]) -> bool:
    if _CANNOT_OPEN.match(following.content):
        return True
    if _ITEM.match(following.content) and not _CITES.match(line.content, len(line.content)):
        return False
    is_unfinished = bool(_UNFINISHED.match(line.content, len(line.content)) or _ITEM.fullmatch(line.content))
    # The further lines of a list item may hang.
    if len(following.indent) > len(line.indent) and not _ITEM.match(line.content) and not is_unfinished:
        return False
    # A line is short for a good reason if the next starts with a word that did not fit.
    unbroken = len(following.content) - len(following.content.lstrip(_ASCII))
    is_full = any(size + unbroken >= _FULL * width for size, width in zip(line.size(), widths, strict=True))
    return is_unfinished or (is_full and line.size()[1] + unbroken >= _TITLE * following.size()[1])
