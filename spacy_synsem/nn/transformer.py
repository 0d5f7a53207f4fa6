"""A Hugging Face encoder, run on one piece a character."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from .layers import has_bf16

_MOST_SHARED = 0.1  # of a corpus's characters, the share that may have the piece of a commoner one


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
    def __init__(self, transformer: Any, tokenizer: Any, *, window: int, bf16: bool, mask_rate: float) -> None:
        super().__init__()
        self.transformer, self.tokenizer, self.bf16, self.mask_rate = transformer, tokenizer, bf16, mask_rate
        # Room for two special pieces, and for the two positions that RoBERTa reserves.
        self.window = min(window, transformer.config.max_position_embeddings - 4)
        self._pieces: dict[int, int] = {}
        self._vocabulary: Mapping[str, int] = tokenizer.get_vocab()

    def fit(self, sentences: Sequence[str], pretrained: object) -> None:
        """Refuse a vocabulary that cannot tell the corpus's characters apart, as one of bytes cannot."""
        codes = [ord(character) for sentence in sentences for character in sentence]
        counts: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
        for code, piece in zip(codes, self.pieces(codes), strict=True):
            counts[piece][code] += 1
        if sum(sum(own.values()) - max(own.values()) for own in counts.values()) > _MOST_SHARED * len(codes):
            raise ValueError(
                f"The transformer has only {len(counts):,} pieces for the corpus's {len(set(codes)):,} characters. "
                "Name one with a piece for each Chinese character, such as google-bert/bert-base-chinese."
            )

    def pieces(self, codes: Sequence[int]) -> list[int]:
        for code in set(codes) - self._pieces.keys():
            pieces = self.tokenizer.encode(chr(code), add_special_tokens=False) or [self.tokenizer.unk_token_id]
            self._pieces[code] = self._vocabulary.get(chr(code), pieces[-1])
        return [self._pieces[code] for code in codes]

    def encode(self, lengths: Tensor, codes: Tensor) -> Tensor:
        """(batch, length) -> (batch, length, width)."""
        device, tokenizer = codes.device, self.tokenizer
        rows, places = list[Tensor](), list[Tensor]()  # the windows, and each character's window and place in it
        for own, length in zip(codes.tolist(), lengths.tolist(), strict=True):
            pieces, found = self.pieces(own[:length]), list[tuple[int, int]]()
            for seen, answered in windows(length, self.window):
                found += [(len(rows), 1 + position - seen.start) for position in answered]
                shown = torch.tensor([tokenizer.cls_token_id, *pieces[seen.start : seen.stop], tokenizer.sep_token_id])
                if self.training and self.mask_rate:
                    shown[1:-1][torch.rand(len(seen)) < self.mask_rate] = tokenizer.mask_token_id
                rows.append(shown)
            places.append(torch.tensor(found))
        ids = pad_sequence(rows, True, tokenizer.pad_token_id).to(device)
        mask = pad_sequence([torch.ones_like(row) for row in rows], True).to(device)
        with torch.autocast(device.type, torch.bfloat16, enabled=self.bf16 and has_bf16(device)):
            hidden = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        return hidden[pad_sequence(places, True).to(device).unbind(-1)]
