"""The gated graph convolution of SynSemGCN (Tang et al., section 3.1)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .layers import Dropout, Projection


class GraphConvolution(nn.Module):
    """One graph's weights in one layer."""

    def __init__(self, *, input_width: int, width: int, gate: bool) -> None:
        super().__init__()
        self.transform = nn.Linear(input_width, width, bias=False)
        self.gate = nn.Linear(input_width, 1) if gate else None


class GatedGCN(nn.Module):
    """Layers of H' = ReLU(sum over graphs of sigmoid(H w + b) * (A H W)): equations 5 and 6.

    The gate is one scalar a node and graph. A graph's nodes are its own label nodes, followed by the characters,
    which all graphs share.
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
        self.label_counts, self.dropout, self.project = list(label_counts), Dropout(dropout), Projection()

    def forward(self, characters: Tensor, graphs: Sequence[Tensor]) -> Tensor:
        """(batch, length, input_width) and a normalized adjacency matrix a graph -> (batch, length, widths[-1])."""
        labels: list[Tensor] = list(self.labels)
        for depth, layer in enumerate(self.layers):
            convolutions: list[GraphConvolution] = list(layer.children())  # type: ignore[arg-type]
            transformed, gates = self._transform(characters, convolutions, is_first=depth == 0)
            total = None
            for graph, (convolution, count) in enumerate(zip(convolutions, self.label_counts, strict=True)):
                nodes, adjacency = transformed[graph], graphs[graph]
                if count:
                    own = convolution.transform(labels[graph]).expand(characters.shape[0], -1, -1)
                    nodes = torch.cat([own, nodes], 1)
                message = adjacency @ nodes
                if count:
                    own, message = message[:, :count], message[:, count:]
                    labels[graph] = (
                        own * convolution.gate(labels[graph]).sigmoid() if convolution.gate else own
                    ).relu()
                message = message * gates[graph] if gates else message
                total = message if total is None else total + message
            assert total is not None
            characters = self.dropout(total.relu())
        return characters

    def _transform(
        self, characters: Tensor, convolutions: Sequence[GraphConvolution], is_first: bool
    ) -> tuple[Sequence[Tensor], Sequence[Tensor]]:
        """H W and the gate for every graph, from one matrix product."""
        transforms = [convolution.transform.weight for convolution in convolutions]
        gates = [convolution.gate for convolution in convolutions if convolution.gate]
        sizes = [len(weight) for weight in transforms]
        weight = torch.cat([*transforms, *(gate.weight for gate in gates)])
        bias = torch.cat([weight.new_zeros(sum(sizes)), *(gate.bias for gate in gates)])
        product = self.project(characters, weight, bias) if is_first else nn.functional.linear(characters, weight, bias)
        if not gates:
            return product.split(sizes, -1), ()
        *transformed, opened = product.split([*sizes, len(gates)], -1)
        return transformed, opened.sigmoid().split(1, -1)
