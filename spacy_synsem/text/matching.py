"""Choosing among the places where dictionary entries occur."""

from collections.abc import Container, Sequence
from itertools import pairwise

import regex

from .characters import CLUSTER
from .dictionary import Dictionary

# An entry's start, end and tag. A plain tuple, since a large dictionary has one for every few characters.
DictionaryMatch = tuple[int, int, str]
_CLUSTER = regex.compile(CLUSTER)


def find_matches(
    text: str, atom_starts: bytes | bytearray, dictionary: Dictionary, known_tags: Container[str]
) -> tuple[Sequence[DictionaryMatch], list[DictionaryMatch]]:
    """Forced words, which may cut any atom but a grapheme cluster, and other matches, which may cut none."""
    if not (found := dictionary.find(text)):
        return [], []
    is_edge = atom_starts + b"\1"
    forced: Sequence[DictionaryMatch] = [
        (last + 1 - size, last + 1, tag) for last, (size, tag, force) in found if force
    ]
    if forced:
        clusters = {cluster.start() for cluster in _CLUSTER.finditer(text)}
        forced = _longest_apart([match for match in forced if all(is_edge[at] or at in clusters for at in match[:2])])
        taken = {offset for start, end, _ in forced for offset in range(start, end)}
        found = [(last, entry) for last, entry in found if taken.isdisjoint(range(last + 1 - entry[0], last + 1))]
    # A lone character counts only for its tag.
    longest = {
        last + 1 - size: (last + 1, tag)
        for last, (size, tag, force) in found
        if (size > 1 or tag in known_tags) and not force and is_edge[last + 1] and is_edge[last + 1 - size]
    }
    matches, reach = [], 0
    for start, (end, tag) in sorted(longest.items()):
        if end > reach:  # a word inside a longer one is no match of its own
            matches.append((start, reach := end, tag if tag in known_tags else ""))
    return forced, matches


def _longest_apart(matches: Sequence[DictionaryMatch]) -> Sequence[DictionaryMatch]:
    """Of those that overlap, the longest, and then the first."""
    if all(before[1] <= after[0] for before, after in pairwise(matches)):
        return matches
    taken: set[int] = set()
    chosen = []
    for match in sorted(matches, key=lambda match: (match[0] - match[1], match[0])):
        if taken.isdisjoint(offsets := range(match[0], match[1])):
            taken.update(offsets)
            chosen.append(match)
    return sorted(chosen)
