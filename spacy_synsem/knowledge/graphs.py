"""The graphs of SynSemGCN, from facts laid over a sentence."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from ..nn.padding import pad
from ..text.sentence import Analysis, Sentence
from .derive import derive_from_words
from .facts import CONSTITUENTS, ROLES, Facts, Labelled

WORD, HEAD, CONSTITUENT_BITS, ROLE_BITS = range(4)
# The number of label nodes in each graph that a kind of fact gives.
LABEL_COUNTS = {"arcs": (0, 0), "constituents": (len(CONSTITUENTS),), "roles": (len(ROLES),)}
# Arcs give two graphs: a word's characters hear its head's (incoming), and its dependents' (outgoing).
_COLUMNS = {
    "arcs": ((HEAD, WORD), (WORD, HEAD)),
    "constituents": ((CONSTITUENT_BITS, CONSTITUENT_BITS),),
    "roles": ((ROLE_BITS, ROLE_BITS),),
}
_CONSTITUENT_BIT, _ROLE_BIT = ({label: 1 << n for n, label in enumerate(labels)} for labels in (CONSTITUENTS, ROLES))


def graph_columns(kinds: Sequence[str]) -> list[tuple[int, int]]:
    """For each graph, the columns of the node table by which a character listens and speaks."""
    return [columns for kind in kinds for columns in _COLUMNS[kind]]


def node_table(sentence: Sentence, facts: Facts) -> np.ndarray:
    """(length, 4): where each character's word and its head start (or -1), and a bit for each of its labels.

    The offsets in the facts count from the sentence's first character.
    """
    offsets = sentence.offsets - sentence.offsets[0]
    if offsets[-1] >= len(sentence):
        facts = facts.seen_at(offsets.tolist())
    length = len(sentence)
    words, heads = [-1] * length, [-1] * length
    for start, end, head in facts.arcs:
        first, head = max(start, 0), head if head != start and 0 <= head < length else -1
        for position in range(first, min(end, length)):
            words[position], heads[position] = first, head
    bits = _bits(facts.constituents, _CONSTITUENT_BIT, length), _bits(facts.roles, _ROLE_BIT, length)
    return np.array([words, heads, *bits], dtype=np.int32).T


def draft_table(sentence: Sentence, draft: Analysis) -> np.ndarray:
    """The node table of a parser's analysis of this very sentence, made without the detour through offsets."""
    assert draft.heads is not None and draft.relations is not None
    words = [sentence.characters[start:end] for start, end in sentence.word_positions(draft)]
    labels = derive_from_words(words, draft.tags, draft.heads, draft.relations)
    starts = draft.starts
    columns = [
        starts,
        [-1 if head == word else starts[head] for word, head in enumerate(draft.heads)],
        *labels,
    ]
    return np.array(columns, dtype=np.int32).T.repeat([len(word) for word in words], 0)


def mix_tables(length: int, by_kind: Mapping[str, np.ndarray]) -> np.ndarray:
    """One node table from a table for each kind of fact. Other kinds' graphs are empty."""
    mixed = np.tile(np.array([-1, -1, 0, 0], dtype=np.int32), (length, 1))
    for kind, table in by_kind.items():
        mixed[:, _COLUMNS[kind][0]] = table[:, _COLUMNS[kind][0]]
    return mixed


def _bits(spans: Sequence[Labelled], bit_of: dict[str, int], length: int) -> list[int]:
    bits = [0] * length
    for start, end, label in spans:
        for position in range(start if start > 0 else 0, end if end < length else length):
            bits[position] |= bit_of.get(label, 0)
    return bits


def build_graphs(tables: Sequence[np.ndarray], kinds: Sequence[str], device: torch.device) -> list[Tensor]:
    """(batch, nodes, nodes) for each graph, where [b, i, j] lets node i hear node j."""
    table = pad(tables, device, fill=-1)
    graphs = []
    label_counts = [count for kind in kinds for count in LABEL_COUNTS[kind]]
    for (listens, speaks), labels in zip(graph_columns(kinds), label_counts, strict=True):
        own = table[:, :, listens, None]
        if labels:
            members = own.clamp(min=0) >> torch.arange(labels, device=device) & 1
            to_labels = torch.nn.functional.pad(members.float(), (table.shape[1], 0, 0, labels))
            graphs.append(to_labels + to_labels.mT)
        else:
            graphs.append(((own == table[:, None, :, speaks]) & (own >= 0)).float())
    return graphs
