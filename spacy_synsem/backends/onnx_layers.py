"""Stand-ins that the export puts in place of the widest layers, to run them on 8-bit integers.

Weights keep to 7 bits, or their products would saturate on processors without VNNI. Every range of activations is
fixed, so a sentence's result is the same to the bit in any batch.
"""

import torch
from torch import Tensor, nn
from torch.onnx.ops import symbolic

_LARGEST_WEIGHT, _MICROSOFT = 63, "com.microsoft::"
_PINNED_CELL, _SATURATED = 30.0, 100.0


class IntegerProjection(nn.Module):
    def forward(self, vectors: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        scale, zero = torch.tensor(1 / 127), torch.tensor(128, dtype=torch.uint8)
        integers = symbolic("QuantizeLinear", (vectors, scale, zero), dtype=torch.uint8, shape=vectors.shape)
        inputs = (integers, *(quantized := _quantize(weight.T))[:1], scale, quantized[1], zero, None, bias)
        shape = (*vectors.shape[:-1], len(weight))
        return symbolic(_MICROSOFT + "MatMulIntegerToFloat", inputs, dtype=torch.float32, shape=shape, version=1)


class IntegerBothWays(nn.Module):
    """The operator takes its ranges from the whole batch, so they are pinned.

    The input is clipped and gets two constant columns, and each direction gets two units that stay at 1 and -1.
    """

    def forward(
        self, vectors: Tensor, lengths: Tensor, forward: nn.LSTM, backward: nn.LSTM, limits: Tensor | None
    ) -> Tensor:
        (count, length, _), units = vectors.shape, forward.hidden_size
        from_input, from_state, bias, other_bias = (
            _by_gate(torch.stack(pair), units) for pair in zip(forward.parameters(), backward.parameters(), strict=True)
        )
        if limits is not None:
            vectors, from_input = (vectors * (1 / limits)).clamp(-1, 1), from_input * limits
        signs = torch.tensor([1.0, -1.0])
        vectors = torch.cat([vectors, signs.expand(count, length, 2)], -1).transpose(0, 1)
        # The pinned units keep their cells and show them: their output and forget gates are open.
        open_gates = nn.functional.pad(_SATURATED * torch.tensor([[0.0], [1], [1], [0]]).expand(4, 2), (units, 0))
        biases = nn.functional.pad((bias + other_bias + open_gates).flatten(1), (0, 4 * (units + 2)))
        state = nn.functional.pad(signs, (units, 0)).expand(2, count, -1)
        (w, w_scales), (r, r_scales) = (
            _quantize(nn.functional.pad(own, (0, 2)).flatten(1, 2).mT) for own in (from_input, from_state)
        )
        zeros = torch.zeros(w_scales.shape, dtype=torch.int8)
        output = symbolic(
            _MICROSOFT + "DynamicQuantizeLSTM",
            (vectors, w, r, biases, lengths, state, _PINNED_CELL * state, None, w_scales, zeros, r_scales, zeros),
            {"direction": "bidirectional", "hidden_size": units + 2},
            dtype=torch.float32,
            shape=(length, 2, count, units + 2),
            version=1,
        )
        return output[..., :units].permute(2, 0, 1, 3).flatten(2)


def _by_gate(parameters: Tensor, units: int) -> Tensor:
    """(directions, 4 * units, ...) -> (directions, 4, units + 2, ...), in ONNX's order of gates."""
    input_gate, forget_gate, update, output_gate = parameters.split(units, 1)
    gates = torch.stack([input_gate, output_gate, forget_gate, update], 1)
    return nn.functional.pad(gates, (0, 0) * (gates.dim() - 3) + (0, 2))


def _quantize(weight: Tensor) -> tuple[Tensor, Tensor]:
    """(..., inputs, outputs) as integers, with a scale for each output."""
    scales = weight.abs().amax(-2).clamp(min=1e-12) / _LARGEST_WEIGHT
    return (weight / scales.unsqueeze(-2)).round().to(torch.int8), scales
