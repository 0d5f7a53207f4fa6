"""Layers that several networks share."""

import torch
from torch import Tensor, nn

from .padding import take


class Dropout(nn.Module):
    """Dropout with one mask for all positions of a sentence, which is also far cheaper to draw."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, vectors: Tensor) -> Tensor:
        if not self.training or not self.rate:
            return vectors
        kept = torch.rand(len(vectors), 1, vectors.shape[-1], device=vectors.device) >= self.rate
        return vectors * (kept / (1 - self.rate))


class BiLSTM(nn.Module):
    """(batch, length, input_width) -> (batch, length, 2 * units).

    The backward direction reads each row reversed within its own length, so padding never leaks
    in. Packed sequences would do the same, but lose PyTorch's fused CPU kernel.
    """

    def __init__(self, *, input_width: int, units: int, depth: int, dropout: float, lower_units: int = 0) -> None:
        super().__init__()
        lower = [lower_units or units] * (depth - 1)
        sizes = list(zip([input_width, *(2 * own for own in lower)], [*lower, units], strict=True))
        self.forwards = nn.ModuleList(_lstm(*size) for size in sizes)
        self.backwards = nn.ModuleList(_lstm(*size) for size in sizes)
        self.dropout = Dropout(dropout)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        mirror = (lengths[:, None] - 1 - torch.arange(vectors.shape[1], device=lengths.device)) % vectors.shape[1]
        for forward, backward in zip(self.forwards, self.backwards, strict=True):
            vectors = self.dropout(vectors)
            vectors = torch.cat([forward(vectors)[0], take(backward(take(vectors, mirror))[0], mirror)], -1)
        return vectors


def _lstm(input_width: int, units: int) -> nn.LSTM:
    lstm = nn.LSTM(input_width, units, batch_first=True)
    for name, parameter in lstm.named_parameters():
        if name.startswith("weight"):
            for gate in parameter.data.chunk(4):
                nn.init.orthogonal_(gate)
    return lstm
