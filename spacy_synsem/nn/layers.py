"""Layers that several networks share."""

import torch
from torch import Tensor, nn

# For each method: its sample arguments, each with the number of leading dimensions whose size may vary.
Examples = dict[str, list[tuple[Tensor, int]]]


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


class Projection(nn.Module):
    """A linear map of the encoder's vectors. An LSTM's lie between -1 and 1, so the export can give it integers."""

    def forward(self, vectors: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        return nn.functional.linear(vectors, weight, bias)


class BiLSTM(nn.Module):
    """(batch, length, input_width) -> (batch, length, 2 * units)."""

    def __init__(self, *, input_width: int, units: int, depth: int, dropout: float, lower_units: int = 0) -> None:
        super().__init__()
        lower = [lower_units or units] * (depth - 1)
        sizes = list(zip([input_width, *(2 * own for own in lower)], [*lower, units], strict=True))
        self.forwards = nn.ModuleList(_lstm(*size) for size in sizes)
        self.backwards = nn.ModuleList(_lstm(*size) for size in sizes)
        self.dropout, self.both_ways = Dropout(dropout), BothWays()

    def forward(self, vectors: Tensor, lengths: Tensor, norm: nn.LayerNorm) -> Tensor:
        """`norm` goes before the first layer."""
        limits: Tensor | None = 4 * norm.weight.abs() + norm.bias.abs() + 1e-6
        vectors = norm(vectors)
        for forward, backward in zip(self.forwards, self.backwards, strict=True):
            vectors, limits = self.both_ways(self.dropout(vectors), lengths, forward, backward, limits), None
        return vectors


class BothWays(nn.Module):
    """One layer of a BiLSTM.

    The backward direction reads each row reversed within its own length, so padding never leaks in. Packed sequences
    would do the same, but lose PyTorch's fused CPU kernel. `limits` tells the export the usual range of each input,
    where that is not -1 to 1.
    """

    def forward(
        self, vectors: Tensor, lengths: Tensor, forward: nn.LSTM, backward: nn.LSTM, limits: Tensor | None
    ) -> Tensor:
        count, length, _ = vectors.shape
        steps, rows = torch.arange(length, device=lengths.device), torch.arange(count, device=lengths.device)[:, None]
        mirror = (lengths[:, None] - 1 - steps) % length + rows * length
        backwards = backward(take(vectors.flatten(0, 1), mirror))[0]
        return torch.cat([forward(vectors)[0], take(backwards.flatten(0, 1), mirror)], -1)


def take(rows: Tensor, indices: Tensor) -> Tensor:
    """`rows[indices]`, with a quick backward pass."""
    return rows.index_select(0, indices.flatten()).unflatten(0, indices.shape)


def length_mask(lengths: Tensor, width: int) -> Tensor:
    """(batch,) -> (batch, width), true inside each row's length."""
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def has_bf16(device: torch.device) -> bool:
    """Elsewhere bf16 is emulated, and many times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def _lstm(input_width: int, units: int) -> nn.LSTM:
    lstm = nn.LSTM(input_width, units, batch_first=True)
    for name, parameter in lstm.named_parameters():
        if name.startswith("weight"):
            for gate in parameter.data.chunk(4):
                nn.init.orthogonal_(gate)
    return lstm
