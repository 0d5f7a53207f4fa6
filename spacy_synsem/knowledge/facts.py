"""What a knowledge source says about a text, by character offset."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol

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


class Source(Protocol):
    kinds: Collection[str]  # those that it can give

    def __call__(self, texts: Sequence[str]) -> list[Facts]:
        """Facts about each sentence, with offsets counted from its start."""
