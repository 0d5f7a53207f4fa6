"""Which lines of plain text are analysed together."""

from collections.abc import Iterable, Iterator

import regex

from .files import LONGEST_LINE, Line

_ENDS_A_SENTENCE = regex.compile(r"(?r)[。！？!?][”’」』）)]*\s*$")


def group_text(lines: Iterable[Line | None], *, unwrap: bool) -> Iterator[list[Line] | None]:
    """Each line, or with `unwrap` each paragraph, with the blank lines after it, which have no word to be noted on.

    A None means that input has paused. It is passed on, after all that is known to be complete.
    """
    held: list[Line] = []
    size, is_complete = 0, False
    for line in lines:
        if held and is_complete and not (line and line[1].isspace()):
            yield held
            held, size = [], 0
        if line is None:
            yield None
            continue
        while size + len(line[1]) > LONGEST_LINE and held:
            cut = _last_sentence_end(held)
            yield held[:cut]
            held = held[cut:]
            size = sum(len(text) for _, text in held)
        held.append(line)
        size, is_complete = size + len(line[1]), not unwrap or line[1].isspace()
    if held:
        yield held


def _last_sentence_end(lines: list[Line]) -> int:
    """Where a paragraph that is too long for one Doc can be cut with least harm."""
    return next((at for at in range(len(lines), 0, -1) if _ENDS_A_SENTENCE.match(lines[at - 1][1])), len(lines))
