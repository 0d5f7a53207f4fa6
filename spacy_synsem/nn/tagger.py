"""The tagger's network: encoder vectors and graphs in, words and tags out."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .constraints import Constraints
from .crf import BEGIN, WordCRF, constraint_scores
from .gcn import GatedGCN
from .layers import Dropout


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
        graph_dropout: float,
    ) -> None:
        super().__init__()
        if combine not in ("concatenate", "sum"):
            raise ValueError(f"combine is 'concatenate' or 'sum', not {combine!r}.")
        self.sums, self.graph_dropout = combine == "sum", graph_dropout
        self.dropout = Dropout(dropout)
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
        self.shared_output = nn.Linear(width, 4 + tag_count, bias=False)
        self.crf = WordCRF(tag_count)

    def emissions(self, vectors: Tensor, graphs: Sequence[Tensor]) -> Tensor:
        """(batch, length, 4, tags)."""
        vectors = self.dropout(vectors)
        if self.gcn:
            if self.training:
                graphs = [graph * (torch.rand_like(graph[:, :1, :1]) >= self.graph_dropout) for graph in graphs]
            convolved = self.gcn(vectors, graphs)
            vectors = vectors + convolved if self.sums else torch.cat([vectors, convolved], -1)
        return nn.functional.linear(vectors, self.output_weight(), self.output.bias).unflatten(-1, (4, -1))

    def output_weight(self) -> Tensor:
        shared = self.shared_output.weight
        return self.output.weight + (shared[:4, None] + shared[None, 4:]).flatten(0, 1)

    def loss(self, vectors: Tensor, graphs: Sequence[Tensor], gold: Constraints) -> Tensor:
        """Minus the log probability of all paths that agree with `gold`, which may be partial."""
        emissions = self.emissions(vectors, graphs)
        both = torch.cat([emissions, emissions + constraint_scores(gold)])
        every_path, gold_paths = self.crf.log_partition(both, gold.lengths.repeat(2)).chunk(2)
        return (every_path - gold_paths).sum()

    def forward(
        self, vectors: Tensor, graphs: Sequence[Tensor], constraints: Constraints
    ) -> list[tuple[list[int], list[int]]]:
        """For each sentence, the positions at which words start, and those words' tags."""
        emissions = self.emissions(vectors, graphs)
        emissions = emissions - emissions.amax((2, 3), keepdim=True)
        # Bounded emissions cannot outweigh a hard constraint.
        emissions = emissions.nan_to_num().clamp(min=-100) + constraint_scores(constraints)
        places, tags = (path.cpu().numpy() for path in self.crf.best_path(emissions, constraints.lengths))
        results = []
        for row, length in enumerate(constraints.lengths.tolist()):
            (starts,) = (places[row, :length] >= BEGIN).nonzero()
            results.append((starts.tolist(), tags[row, starts].tolist()))
        return results
