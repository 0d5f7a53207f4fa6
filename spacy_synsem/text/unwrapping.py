"""Hard-wrapped text without the line breaks inside its paragraphs, and the way back."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from .characters import LETTER
from .paragraphs import soft_breaks

# Programs wrap Latin text at its spaces, but may cut a number or a URL anywhere.
_STANDS_FOR_SPACE = regex.compile(
    rf"(?<=[{LETTER}\d.,;:!?)%])(?<!://[!-~]{{0,200}})(?!(?<=\d[.,:]?)\s++\d)\s++[{LETTER}\d(]", regex.V1
)


class Unwrapped(NamedTuple):
    texts: list[str]
    offsets: NDArray[np.int64]  # where each of their characters was in the wrapped texts, both laid end to end
    breaks: NDArray[np.int64]  # (breaks, 2): the white space that was taken out, as offsets in the wrapped texts


def unwrap_texts(texts: Sequence[str]) -> Unwrapped:
    is_kept, unwrapped, breaks, offset = np.ones(sum(map(len, texts)), bool), [], [], 0
    for text in texts:
        parts, position = [], 0
        for start, end in soft_breaks(text):
            space = " " if _STANDS_FOR_SPACE.match(text, start) else ""
            parts += [text[position:start], space]
            is_kept[offset + start + len(space) : offset + end] = False
            breaks.append((offset + start, offset + end))
            position = end
        unwrapped.append("".join([*parts, text[position:]]))
        offset += len(text)
    return Unwrapped(unwrapped, np.flatnonzero(is_kept), np.array(breaks, np.int64).reshape(-1, 2))
