"""What the text alone says about a batch's tokens, word boundaries, tags and sentences."""

from collections.abc import Container, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import atoms
from .dictionary import Dictionary
from .folding import code_points
from .matching import find_matches
from .sentences import sentence_starts
from .tag_constraint import ANY_TAG, TagConstraint
from .unwrapping import Unwrapped, unwrap_texts

__all__ = ["TagConstraint", "Tokens", "atomize", "describe_words"]

_WORD_TAG = TagConstraint(is_symbol=False)
# By the kind of an atom: whether it is always a word of its own, and the constraint on a word that it starts.
_RULES = {
    atoms.INSIDE: (False, ANY_TAG),
    atoms.CHARACTER: (False, _WORD_TAG),
    atoms.SHORT_WORD: (False, _WORD_TAG),
    atoms.WORD: (True, _WORD_TAG),
    atoms.NUMERAL: (True, TagConstraint("NUM")),
    atoms.UNIT: (False, ANY_TAG),
    atoms.ADDRESS: (True, TagConstraint("SYM", "ADD")),
    atoms.EMOJI: (True, TagConstraint("SYM")),
    atoms.PUNCTUATION: (True, TagConstraint("PUNCT")),
    atoms.SYMBOL: (True, TagConstraint(is_symbol=True)),
    atoms.SPACE: (True, ANY_TAG),
    atoms.INVISIBLE: (True, ANY_TAG),
}
_CONSTRAINTS = list(dict.fromkeys(constraint for _, constraint in _RULES.values()))
_STANDS_ALONE = np.array([_RULES[kind][0] for kind in sorted(_RULES)], np.int8)
_TAGS = np.array([_CONSTRAINTS.index(_RULES[kind][1]) for kind in sorted(_RULES)], np.int64)
_NO_MATCHES = np.zeros((0, 3), np.int64)


class Tokens(NamedTuple):
    """The tokens of texts laid end to end. As in spaCy, one plain space after a token is outside every token."""

    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    boundaries: NDArray[np.int8]  # 1: a word starts here; 0: the networks decide; -1: it joins the word before
    tags: NDArray[np.int64]  # the number of the constraint on a word that starts here; 0 allows anything
    is_filler: NDArray[np.bool_]  # white space and invisible characters, which the networks skip
    opens_sentence: NDArray[np.bool_]
    is_dictionary_word: NDArray[np.bool_]  # the first token of a forced word
    matches: NDArray[np.int64]  # (matches, 3): start, end and constraint of entries that become words if they fit
    tag_constraints: list[TagConstraint]


def atomize(
    texts: Sequence[str],
    *,
    dictionary: Dictionary | None = None,
    known_tags: Container[str] = frozenset(),
    unwrap: bool = False,
) -> Tokens:
    """The atoms of raw texts. `known_tags` are the dictionary's tags that the pipeline can give.

    A filler always has the boundary 1. So has the token after it, unless a word may run across the filler.
    """
    text = "".join(texts)
    _check_encodable(text, texts)
    if unwrap and len((unwrapped := unwrap_texts(texts)).breaks):
        return _restore_breaks(atomize(unwrapped.texts, dictionary=dictionary, known_tags=known_tags), unwrapped, text)

    kinds = atoms.find_atoms(texts)
    constraints, forced, matches = list(_CONSTRAINTS), _NO_MATCHES, _NO_MATCHES
    if dictionary:
        forced, matches = _match_dictionary(texts, kinds, dictionary, known_tags, constraints)
    by_offset = np.frombuffer(kinds, np.uint8)
    if len(forced):
        cuts = forced[:, :2][forced[:, :2] < len(text)]
        by_offset[cuts[by_offset[cuts] == atoms.INSIDE]] = atoms.UNIT
    (starts,) = by_offset.nonzero()
    ends, token_kinds = np.empty_like(starts), by_offset[starts]
    ends[:-1], ends[-1:] = starts[1:], len(text)
    boundaries = _STANDS_ALONE.take(token_kinds)
    boundaries[1:] |= boundaries[:-1]
    if " " in text:
        is_owned = code_points(text)[starts] == ord(" ")
        is_owned[starts.searchsorted([at for at in _offsets(texts) if at < len(text)])] = False
        starts += is_owned
        (kept,) = (starts < ends).nonzero()
        starts, ends, token_kinds, boundaries = starts[kept], ends[kept], token_kinds[kept], boundaries[kept]

    tags, is_filler = _TAGS.take(token_kinds), token_kinds >= atoms.SPACE
    is_forced, may_open = np.zeros(len(starts), bool), starts
    if len(forced):
        firsts, afters = starts.searchsorted(forced[:, :2].T)
        is_inside = np.zeros(len(starts), bool)
        is_inside[list(chain.from_iterable(map(range, (firsts + 1).tolist(), afters.tolist())))] = True
        boundaries[is_inside & ~is_filler], tags[is_inside], may_open = -1, 0, starts[~is_inside]
        boundaries[firsts] = boundaries[afters[afters < len(starts)]] = 1
        tags[firsts], is_forced[firsts] = forced[:, 2], True
    openers = starts.searchsorted(_sentence_starts(texts, may_open))
    opens_sentence = np.zeros(len(starts), bool)
    opens_sentence[openers] = boundaries[openers] = 1
    return Tokens(starts, ends, boundaries, tags, is_filler, opens_sentence, is_forced, matches, constraints)


def describe_words(
    texts: Sequence[str], starts: NDArray[np.int64], ends: NDArray[np.int64], *, unwrap: bool = False
) -> Tokens:
    """The same for words that are given. They must cover the texts as a Doc's tokens do."""
    text, count = "".join(texts), len(starts)
    words = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    kinds = np.fromiter(map(atoms.word_kind, words), np.uint8, count)
    is_filler = kinds >= atoms.SPACE
    if unwrap:
        unwrapped = unwrap_texts(texts)
        may_open = unwrapped.offsets.searchsorted(starts[~is_filler])
        breaks = unwrapped.offsets[_sentence_starts(unwrapped.texts, may_open)]
    else:
        breaks = _sentence_starts(texts, starts)
    opens_sentence = np.zeros(count, bool)
    opens_sentence[starts.searchsorted(breaks, "right") - 1] = True
    boundaries, is_forced, tags = np.ones(count, np.int8), np.zeros(count, bool), _TAGS.take(kinds)
    return Tokens(starts, ends, boundaries, tags, is_filler, opens_sentence, is_forced, _NO_MATCHES, list(_CONSTRAINTS))


def _offsets(texts: Sequence[str]) -> list[int]:
    return list(accumulate(map(len, texts), initial=0))


def _sentence_starts(texts: Sequence[str], allowed: NDArray[np.int64]) -> NDArray[np.int64]:
    offsets = _offsets(texts)
    may_start = bytearray(offsets[-1])
    np.frombuffer(may_start, np.uint8)[allowed] = 1
    starts = [
        offset + start
        for text, offset in zip(texts, offsets, strict=False)
        for start in sentence_starts(text, may_start[offset : offset + len(text)])
    ]
    return np.array(starts, np.int64)


def _match_dictionary(
    texts: Sequence[str],
    kinds: bytearray,
    dictionary: Dictionary,
    known_tags: Container[str],
    constraints: list[TagConstraint],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The forced words and the other matches. Their tags are added to `constraints`."""
    numbers = {"": 0}
    columns: tuple[list[int], list[int]] = ([], [])
    for text, offset in zip(texts, _offsets(texts), strict=False):
        found = find_matches(text, kinds[offset : offset + len(text)], dictionary, known_tags)
        for matches, values in zip(found, columns, strict=True):
            for start, end, tag in matches:
                if tag not in numbers:
                    numbers[tag] = len(constraints)
                    constraints.append(TagConstraint.of_label(tag))
                values += (offset + start, offset + end, numbers[tag])
    forced, others = (np.array(values, np.int64).reshape(-1, 3) for values in columns)
    return forced, others


def _restore_breaks(tokens: Tokens, unwrapped: Unwrapped, text: str) -> Tokens:
    """Move tokens back to the wrapped text. Each line break is a filler, and may cut an atom in two."""
    offsets, (break_starts, break_ends) = unwrapped.offsets, unwrapped.breaks.T
    starts, ends = offsets[tokens.starts], offsets[tokens.ends - 1] + 1
    is_cut = ~np.isin(break_ends, starts)
    filler_starts = break_starts + (code_points(text)[break_starts] == ord(" "))
    starts = np.concatenate([starts, filler_starts, break_ends[is_cut]])
    ends = np.concatenate([ends, break_ends, break_starts[is_cut]])
    order = starts.argsort()

    def column(values: np.ndarray, at_filler: int = 0, after_cut: int = 0) -> np.ndarray:
        added = np.array([at_filler, after_cut], values.dtype).repeat([len(is_cut), is_cut.sum()])
        return np.concatenate([values, added])[order]

    matches = tokens.matches
    return Tokens(
        starts[order],
        np.sort(ends),
        column(tokens.boundaries, at_filler=1, after_cut=-1),
        column(tokens.tags),
        column(tokens.is_filler, at_filler=True),
        column(tokens.opens_sentence),
        column(tokens.is_dictionary_word),
        np.column_stack([offsets[matches[:, 0]], offsets[matches[:, 1] - 1] + 1, matches[:, 2]]),
        tokens.tag_constraints,
    )


def _check_encodable(joined: str, texts: Sequence[str]) -> None:
    try:
        joined.encode("utf-32-le")
    except UnicodeEncodeError as error:
        offset = error.start - max(start for start in _offsets(texts) if start <= error.start)
        raise ValueError(
            f"The text holds the lone surrogate U+{ord(joined[error.start]):04X} at offset {offset}, which a Doc "
            "cannot store. It was probably cut in the middle of a character, or decoded with the wrong encoding."
        ) from None
