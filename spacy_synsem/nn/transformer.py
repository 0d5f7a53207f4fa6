"""A Hugging Face encoder, run on one piece a character."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .padding import pad, take


def has_bf16(device: torch.device) -> bool:
    """Elsewhere bf16 is emulated, and many times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def windows(length: int, size: int) -> list[tuple[range, range]]:
    """Overlapping windows: the positions that each sees, and those that it answers for."""
    result, done = [], 0
    while done < length:
        start = max(0, min(done - size // 4, length - size))
        end = min(length, start + size)
        answered = range(done, length if end == length else end - size // 4)
        result.append((range(start, end), answered))
        done = answered.stop
    return result


class PieceEncoder(nn.Module):
    """`forward(sentences)` gives (batch, longest sentence, width)."""

    def __init__(self, transformer: Any, tokenizer: Any, *, window: int, frozen_layers: int, bf16: bool) -> None:
        super().__init__()
        self.transformer, self.bf16 = transformer, bf16
        self.width = transformer.config.hidden_size
        # Room for two special pieces, and for the two positions that RoBERTa reserves.
        self.window = min(window, transformer.config.max_position_embeddings - 4)
        self.tokenizer = tokenizer
        self._pieces: dict[str, int] = {}
        self._vocabulary: Mapping[str, int] = tokenizer.get_vocab()
        if frozen_layers:
            stack = next(module for module in transformer.modules() if isinstance(module, nn.ModuleList))
            for module in (transformer.embeddings, *stack[:frozen_layers]):
                module.requires_grad_(False)

    def pieces(self, sentence: str) -> list[int]:
        for character in set(sentence) - self._pieces.keys():
            pieces = self.tokenizer.encode(character, add_special_tokens=False) or [self.tokenizer.unk_token_id]
            self._pieces[character] = self._vocabulary.get(character, pieces[-1])
        return [self._pieces[character] for character in sentence]

    def forward(self, sentences: Sequence[str]) -> Tensor:
        device = self.transformer.device
        rows: list[list[int]] = []
        places: list[list[tuple[int, int]]] = []  # of each character among the rows
        for sentence in sentences:
            pieces = self.pieces(sentence)
            places.append([])
            for seen, answered in windows(len(pieces), self.window):
                places[-1] += [(len(rows), 1 + position - seen.start) for position in answered]
                rows.append([self.tokenizer.cls_token_id, *pieces[seen.start : seen.stop], self.tokenizer.sep_token_id])
        ids = pad(rows, device, fill=self.tokenizer.pad_token_id)
        mask = pad([[1] * len(row) for row in rows], device)
        with torch.autocast(device.type, torch.bfloat16, enabled=self.bf16 and has_bf16(device)):
            hidden = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        row, column = pad(places, device).unbind(-1)
        return take(hidden.flatten(0, 1)[None], (row * ids.shape[1] + column)[None])[0]
