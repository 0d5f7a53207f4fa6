"""The gated graph convolution of SynSemGCN (Tang et al., section 3.1)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .layers import Dropout


def normalize(adjacency: Tensor) -> Tensor:
    """D^-1/2 (A + I) D^-1/2 for (batch, nodes, nodes), where A[i, j] lets node i hear node j."""
    looped = adjacency + torch.eye(adjacency.shape[-1], device=adjacency.device)
    scale = looped.sum(-1).rsqrt()
    return scale[:, :, None] * looped * scale[:, None, :]


class GraphConvolution(nn.Module):
    """One graph's message: sigmoid(H w + b) * (A H W), the gate being one scalar a node."""

    def __init__(self, *, input_width: int, width: int, gate: bool) -> None:
        super().__init__()
        self.transform = nn.Linear(input_width, width, bias=False)
        self.gate = nn.Linear(input_width, 1) if gate else None

    def forward(self, nodes: Tensor, adjacency: Tensor) -> Tensor:
        message = adjacency @ self.transform(nodes)
        return message * self.gate(nodes).sigmoid() if self.gate else message


class GatedGCN(nn.Module):
    """Layers of ReLU(sum of the graphs' messages).

    A graph's nodes are the characters, which all graphs share, followed by its own label nodes.
    """

    def __init__(
        self, *, input_width: int, widths: Sequence[int], label_counts: Sequence[int], gate: bool, dropout: float
    ) -> None:
        super().__init__()
        self.labels = nn.ParameterList(0.1 * torch.randn(count, input_width) for count in label_counts)
        self.layers = nn.ModuleList(
            nn.ModuleList(GraphConvolution(input_width=before, width=width, gate=gate) for _ in label_counts)
            for before, width in zip([input_width, *widths], widths, strict=False)
        )
        self.dropout = Dropout(dropout)

    def forward(self, characters: Tensor, graphs: Sequence[Tensor]) -> Tensor:
        """(batch, length, input_width) and an adjacency matrix a graph -> (batch, length, widths[-1])."""
        batch, length, _ = characters.shape
        adjacencies = [normalize(graph) for graph in graphs]
        labels = [embeddings.expand(batch, -1, -1) for embeddings in self.labels]
        for layer in self.layers:
            messages = [
                convolve(torch.cat([characters, own], 1) if own.shape[1] else characters, adjacency)
                for convolve, own, adjacency in zip(layer.children(), labels, adjacencies, strict=True)
            ]
            characters = self.dropout(torch.stack([message[:, :length] for message in messages]).sum(0).relu())
            labels = [message[:, length:].relu() for message in messages]
        return characters
