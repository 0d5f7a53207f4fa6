"""The adjacency matrices of SynSemGCN, from facts laid over a sentence."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ..nn.padding import pad
from ..text.sentence import Sentence
from .facts import CONSTITUENTS, ROLES, Facts

# The number of label nodes in each graph that a kind of fact gives.
LABEL_COUNTS = {"arcs": (0, 0), "constituents": (len(CONSTITUENTS),), "roles": (len(ROLES),)}
_LABELS = {"constituents": CONSTITUENTS, "roles": ROLES}


def build_graphs(
    sentences: Sequence[Sentence], facts: Sequence[Facts], kinds: Sequence[str], device: torch.device
) -> list[Tensor]:
    """(batch, nodes, nodes) for each graph, where [b, i, j] lets node i hear node j.

    The offsets in the facts count from each sentence's first character. Arcs give two graphs: a
    word's characters hear its head's (incoming), and its dependents' (outgoing).
    """
    offsets = [sentence.offsets - sentence.offsets[0] for sentence in sentences]
    graphs = []
    for kind in kinds:
        rows = zip(offsets, [getattr(known, kind) for known in facts], strict=True)
        if kind == "arcs":
            words, heads = pad([_words_and_heads(*row) for row in rows], device, fill=-1).unbind(-1)
            incoming = ((heads[:, :, None] == words[:, None, :]) & (heads >= 0)[:, :, None]).float()
            graphs += [incoming, incoming.mT]
        else:
            members = pad([_members(*row, _LABELS[kind]) for row in rows], device, dtype=np.float32)
            length, labels = members.shape[1:]
            to_labels = torch.nn.functional.pad(members, (length, 0, 0, labels))
            graphs.append(to_labels + to_labels.mT)
    return graphs


def _words_and_heads(offsets: np.ndarray, arcs: Sequence[tuple[int, int, int]]) -> np.ndarray:
    """By position: the offset at which its word starts, and its head; -1 for none."""
    by_offset = np.full((offsets[-1] + 1, 2), -1)
    for start, end, head in arcs:
        by_offset[max(start, 0) : max(end, 0)] = start, head if head != start else -1
    return by_offset[offsets]


def _members(offsets: np.ndarray, spans: Sequence[tuple[int, int, str]], labels: Sequence[str]) -> np.ndarray:
    by_offset = np.zeros((offsets[-1] + 1, len(labels)), dtype=np.float32)
    for start, end, label in spans:
        if label in labels:
            by_offset[max(start, 0) : max(end, 0), labels.index(label)] = 1
    return by_offset[offsets]
