"""The graphs of SynSemGCN, from facts laid over a batch of sentences."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from ..jit import jit
from ..search.sentences import Group, Sentences
from .facts import CONSTITUENTS, ROLES, Facts

# A node table has, by position: where the character's word and that word's head start (or -1), and a bit for each
# constituent and role that covers it.
WORD, HEAD, CONSTITUENT_BITS, ROLE_BITS = range(4)
# For each graph that a kind of fact gives: its number of label nodes, and the columns of an edge's target and source.
# Arcs give two graphs, with edges from a word's head (incoming) and from its dependents (outgoing).
GRAPHS = {
    "arcs": ((0, HEAD, WORD), (0, WORD, HEAD)),
    "constituents": ((len(CONSTITUENTS), CONSTITUENT_BITS, CONSTITUENT_BITS),),
    "roles": ((len(ROLES), ROLE_BITS, ROLE_BITS),),
}
_BITS = {
    kind: {label: 1 << number for number, label in enumerate(labels)}
    for kind, labels in (("constituents", CONSTITUENTS), ("roles", ROLES))
}


def label_counts(kinds: Sequence[str]) -> list[int]:
    return [labels for kind in kinds for labels, _, _ in GRAPHS[kind]]


def empty_nodes(length: int) -> np.ndarray:
    nodes = np.zeros((length, 4), np.int64)
    nodes[:, :CONSTITUENT_BITS] = -1
    return nodes


def copy_kind(kind: str, source: np.ndarray, target: np.ndarray) -> None:
    """Copy one kind of fact between node tables."""
    columns = list(GRAPHS[kind][0][1:])
    target[:, columns] = source[:, columns]


def nodes_of_words(
    starts: np.ndarray, ends: np.ndarray, heads: np.ndarray, constituents: np.ndarray | int, roles: np.ndarray | int
) -> np.ndarray:
    """The node table of words that cover the batch, from their positions, heads' numbers and bit sets."""
    words = np.empty((len(starts), 4), np.int64)
    words[:, WORD], words[:, CONSTITUENT_BITS], words[:, ROLE_BITS] = starts, constituents, roles
    words[:, HEAD] = np.where(heads == np.arange(len(heads)), -1, starts[heads])
    return words.repeat(ends - starts, 0)


def nodes_of_facts(sentences: Sentences, placed: Iterable[tuple[Facts, int, int]]) -> np.ndarray:
    """The node table of facts, each given with the offsets at which its text starts and ends."""
    spans: list[int] = []  # flat: start, end, and the head's offset or the label's bit
    groups: list[tuple[int, int, int, int]] = []  # the column, how many spans, and their text's start and end
    for facts, first, last in placed:
        spans += chain.from_iterable(facts.arcs)
        groups.append((HEAD, len(facts.arcs), first, last))
        for kind, bits in _BITS.items():
            own = getattr(facts, kind)
            spans += chain.from_iterable([(start, end, bits.get(label, 0)) for start, end, label in own])
            groups.append((GRAPHS[kind][0][1], len(own), first, last))
    by_group = np.array(groups, np.int64).reshape(-1, 4)
    columns, _, firsts, lasts = by_group.repeat(by_group[:, 1], 0).T
    starts, ends, values = np.array(spans, np.int64).reshape(-1, 3).T
    has_head, position = (values != starts) & (values >= 0) & (firsts + values < lasts), sentences.offsets.searchsorted
    values = np.where(columns == HEAD, np.where(has_head, position(firsts + values), -1), values)
    starts, ends = position(firsts + starts.clip(0)), position(np.minimum(firsts + ends, lasts))
    nodes = empty_nodes(len(sentences.offsets))
    _cover(nodes, np.column_stack([columns, starts, ends, values]))
    return nodes


@jit
def _cover(nodes: np.ndarray, spans: np.ndarray) -> None:
    for number in range(len(spans)):
        column, start, value = spans[number, 0], spans[number, 1], spans[number, 3]
        for position in range(start, spans[number, 2]):
            if column == HEAD:
                nodes[position, WORD], nodes[position, HEAD] = start, value
            else:
                nodes[position, column] |= value


def build_graphs(nodes: np.ndarray, kinds: Sequence[str], group: Group, dropout: float = 0.0) -> list[np.ndarray]:
    """D^-1/2 (A + I) D^-1/2 for each graph (Tang et al., equation 2), as (sentences, nodes, nodes).

    [b, i, j] weighs the edge from j to i. The label nodes come before the characters, so that padding moves nothing.
    `dropout` is the chance that a sentence's graph has no edges.
    """
    count, longest = group.positions.shape
    graphs = []
    for labels, target, source in (graph for kind in kinds for graph in GRAPHS[kind]):
        graphs.append(np.zeros((count, labels + longest, labels + longest), np.float32))
        has_edges = np.random.random(count) >= dropout if dropout else np.ones(count, bool)
        _connect(graphs[-1], nodes, group.firsts, group.lengths, has_edges, labels, target, source)
    return graphs


@jit
def _connect(
    graph: np.ndarray,
    nodes: np.ndarray,
    firsts: np.ndarray,
    lengths: np.ndarray,
    has_edges: np.ndarray,
    labels: int,
    target: int,
    source: int,
) -> None:
    size = graph.shape[1]
    edges, scales = np.empty((size * size, 2), np.int32), np.empty(size, np.float32)
    # Chains of the characters that have one value in the source column.
    latest, earlier = np.empty(size, np.int64), np.empty(size, np.int64)
    for row in range(len(firsts)):
        first, length, count = firsts[row], lengths[row], 0
        for node in range(labels + length):
            scales[node], latest[node] = 1, -1
        for step in range(length):
            key = nodes[first + step, source] - first
            if not labels and 0 <= key < length:
                earlier[step], latest[key] = latest[key], step
        for step in range(length * has_edges[row]):
            value, label = nodes[first + step, target], 0
            while label < labels and value >> label:
                if value >> label & 1:
                    edges[count, 0] = edges[count + 1, 1] = labels + step
                    edges[count, 1] = edges[count + 1, 0] = label
                    count += 2
                label += 1
            other = latest[value - first] if not labels and 0 <= value - first < length else -1
            while other >= 0:
                edges[count, 0], edges[count, 1], other, count = step, other, earlier[other], count + 1
        for edge in range(count):
            scales[edges[edge, 0]] += 1
        for node in range(labels + length):
            graph[row, node, node] = 1 / scales[node]
            scales[node] = 1 / np.sqrt(scales[node])
        for edge in range(count):
            graph[row, edges[edge, 0], edges[edge, 1]] += scales[edges[edge, 0]] * scales[edges[edge, 1]]
