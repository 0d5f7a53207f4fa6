"""What a knowledge source says about a text, by character offset."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

CONSTITUENTS = ("ADJP", "ADVP", "CLP", "DNP", "DP", "DVP", "LCP", "LST", "NP", "PP", "QP", "VP")
ROLES = (
    *("A0", "A1", "A2", "A3", "A4", "ADV", "BNF", "CND", "CRD", "DGR", "DIR", "DIS"),
    *("EXT", "FRQ", "LOC", "MNR", "PRP", "QTY", "TMP", "TPC", "PRD", "PSR", "PSE", "ROOT"),
)
KINDS = ("arcs", "constituents", "roles")

Arc = tuple[int, int, int]  # the dependent's start and end, and the head's start; the root names itself
Labelled = tuple[int, int, str]


@dataclass
class Facts:
    """The words behind these need not be the tagger's."""

    arcs: list[Arc] = field(default_factory=list)
    constituents: list[Labelled] = field(default_factory=list)
    roles: list[Labelled] = field(default_factory=list)

    def extend(self, other: "Facts", shift: int = 0) -> None:
        self.arcs += [(start + shift, end + shift, head + shift) for start, end, head in other.arcs]
        self.constituents += [(start + shift, end + shift, label) for start, end, label in other.constituents]
        self.roles += [(start + shift, end + shift, label) for start, end, label in other.roles]

    def moved_to(self, offsets: Sequence[int]) -> "Facts":
        """The facts about characters 0 to n, which now stand at these n offsets. Others are dropped."""

        def moved(facts: Sequence[tuple[int, int, Any]]) -> list[tuple[int, int, Any]]:
            clipped = ((max(start, 0), min(end, len(offsets)), value) for start, end, value in facts)
            return [(offsets[start], offsets[end - 1] + 1, value) for start, end, value in clipped if start < end]

        arcs = [
            (start, end, offsets[head] if 0 <= head < len(offsets) else start) for start, end, head in moved(self.arcs)
        ]
        return Facts(arcs, moved(self.constituents), moved(self.roles))

    def seen_at(self, offsets: Sequence[int]) -> "Facts":
        """The facts about the characters at these n offsets, counted from 0 to n."""

        def seen(facts: Sequence[tuple[int, int, Any]]) -> list[tuple[int, int, Any]]:
            return [(bisect_left(offsets, start), bisect_left(offsets, end), value) for start, end, value in facts]

        arcs = [
            (start, end, bisect_left(offsets, head) if head >= 0 else start) for start, end, head in seen(self.arcs)
        ]
        return Facts(arcs, seen(self.constituents), seen(self.roles))


class Source(Protocol):
    kinds: Collection[str]  # those that it can give

    def __call__(self, texts: Sequence[str]) -> list[Facts]:
        """Facts about each sentence, with offsets counted from its start."""
