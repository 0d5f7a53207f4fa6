"""The teacher's transformer in int8, for labelling on processors without bf16."""

from collections.abc import Sequence

import torch
from spacy.language import Language
from torch import Tensor, nn

from spacy_synsem.pipeline.encoder import Encoder

_LEVELS = 127  # seven bits: with eight, AVX2's 16-bit sums overflow


class Int8Linear(nn.Module):
    """A linear layer with one scale for each output and for each input row.

    PyTorch's own dynamic int8 has one scale for a whole batch, which BERT's few huge channels use
    up. Here those channels first give part of their size to the weights.
    """

    def __init__(self, linear: nn.Linear, channel_peaks: Tensor) -> None:
        super().__init__()
        self.shrink = (linear.weight.abs().amax(0) / channel_peaks.clamp(min=1e-3)).sqrt()
        weight = linear.weight / self.shrink
        self.scales, self.bias = weight.abs().amax(1) / 127, linear.bias
        weight = (weight / self.scales[:, None]).round()
        self.row_sums = weight.sum(1) * self.scales
        self.packed = torch.ops.onednn.qlinear_prepack(weight.to(torch.int8), None)
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def forward(self, vectors: Tensor) -> Tensor:
        rows = vectors.flatten(0, -2) * self.shrink
        low, high = rows.amin(1, keepdim=True), rows.amax(1, keepdim=True)
        step = (high - low).clamp_(min=1e-9) / _LEVELS
        zero = (low / step).round_()
        levels = rows.div_(step).sub_(zero - 0.5).clamp_(0, _LEVELS).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        product = product.addcmul_(zero, self.row_sums)
        return torch.addcmul(self.bias, product, step, out=product).unflatten(0, vectors.shape[:-1])


@torch.no_grad()
def quantize_encoder(nlp: Language, sample: Sequence[str]) -> None:
    """Replace the transformer's linear layers, after measuring their inputs on the sample."""
    encoder = nlp.get_pipe("synsem_encoder")
    assert isinstance(encoder, Encoder)
    encoder.network.bf16 = False
    transformer = encoder.network.transformer
    linears = {module: name for name, module in transformer.named_modules() if isinstance(module, nn.Linear)}
    peaks = {linear: torch.zeros(linear.in_features) for linear in linears}

    def measure(linear: nn.Linear, inputs: tuple[Tensor]) -> None:
        peaks[linear] = torch.maximum(peaks[linear], inputs[0].flatten(0, -2).abs().amax(0))

    for linear in linears:
        linear.register_forward_pre_hook(measure)
    for _ in nlp.pipe(sample):
        pass
    for linear, name in linears.items():
        transformer.set_submodule(name, Int8Linear(linear, peaks[linear]))
