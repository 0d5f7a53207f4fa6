"""The network of the tagger and the entity recogniser: encoder vectors and graphs in, a CRF's emissions out."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..search.crf import Constraints
from ..search.sentences import Group
from .crf import WordCRF
from .gcn import GatedGCN
from .layers import Dropout, Examples, Projection


class TaggerNetwork(nn.Module):
    def __init__(
        self,
        *,
        input_width: int,
        tag_count: int,
        label_counts: Sequence[int],
        gcn_widths: Sequence[int],
        gate: bool,
        combine: str,
        dropout: float,
        gcn_dropout: float,
        shared_output: bool,
    ) -> None:
        super().__init__()
        self.input_width, self.sums = input_width, combine == "sum"
        self.dropout, self.project = Dropout(dropout), Projection()
        self.gcn = None
        width = input_width
        if label_counts:
            widths = [*gcn_widths[:-1], input_width if self.sums else gcn_widths[-1]]
            self.gcn = GatedGCN(
                input_width=input_width, widths=widths, label_counts=label_counts, gate=gate, dropout=gcn_dropout
            )
            width += 0 if self.sums else widths[-1]
        self.output = nn.Linear(width, 4 * tag_count)
        # What all tags share at a place, and all places with a tag, is learnt once.
        self.shared_output = nn.Linear(width, 4 + tag_count, bias=False) if shared_output else None
        self.crf = WordCRF(tag_count)

    def emissions(self, vectors: Tensor, *graphs: Tensor) -> Tensor:
        """(batch, length, 4 * tags): a linear layer over the vectors and the GCN's output (equations 7 and 8).

        The layer is applied to each apart, which comes to the same for their concatenation and for their sum.
        """
        vectors, weight = self.dropout(vectors), self.output.weight
        if self.shared_output:
            shared = self.shared_output.weight
            weight = weight + (shared[:4, None] + shared[None, 4:]).flatten(0, 1)
        scores = self.project(vectors, weight[:, : self.input_width], self.output.bias)
        if not self.gcn:
            return scores
        return scores + self.gcn(vectors, graphs) @ (weight if self.sums else weight[:, self.input_width :]).T

    def loss(self, vectors: Tensor, graphs: Sequence[Tensor], group: Group, gold: Constraints) -> Tensor:
        return self.crf.loss(self.emissions(vectors, *graphs).unflatten(-1, (4, -1)), group, gold)

    def examples(self) -> Examples:
        graphs = [(torch.zeros(3, 5 + count, 5 + count), 3) for count in (self.gcn.label_counts if self.gcn else ())]
        return {"emissions": [(torch.zeros(3, 5, self.input_width), 2), *graphs]}
