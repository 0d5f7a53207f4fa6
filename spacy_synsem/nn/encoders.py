"""The LSTM encoders. `encode` takes the rows that `pipeline/encoder_inputs.py` finds."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .layers import BiLSTM, Examples, length_mask
from .tables import NgramTable, VectorLookup, WordList

_LENGTHS = (torch.tensor([5, 4, 3], dtype=torch.int32), 1)


def _rows(length: int = 5) -> tuple[Tensor, int]:
    return torch.zeros(3, length, dtype=torch.long), 2


class BigramEncoder(nn.Module):
    """The small encoder: a BiLSTM over each character and the bigrams on either side of it."""

    def __init__(
        self,
        *,
        character_width: int,
        bigram_width: int,
        bigram_rows: int,
        units: int,
        depth: int,
        dropout: float,
        lower_units: int,
        word_list: bool,
        gazetteer_kinds: int,
    ) -> None:
        super().__init__()
        self.characters = NgramTable(order=1, width=character_width, max_rows=20_000)
        self.bigrams = NgramTable(order=2, width=bigram_width, max_rows=bigram_rows)
        self.words = WordList(width=character_width, kinds=gazetteer_kinds) if word_list else None
        input_width = character_width + 2 * bigram_width
        self.norm = nn.LayerNorm(input_width)
        self.lstm = BiLSTM(input_width=input_width, units=units, depth=depth, dropout=dropout, lower_units=lower_units)

    def fit(self, sentences: Sequence[str], pretrained: VectorLookup | None) -> None:
        self.characters.fit(sentences, pretrained)
        self.bigrams.fit(sentences)

    def encode(self, lengths: Tensor, characters: Tensor, bigrams: Tensor, words: Tensor | None = None) -> Tensor:
        """`bigrams` is one longer than `characters`. The result is (batch, length, 2 * units)."""
        own, around = self.characters(characters), self.bigrams(bigrams)
        if self.words:
            own = own + self.words(words)
        return self.lstm(torch.cat([around[:, :-1], own, around[:, 1:]], -1), lengths, self.norm)

    def examples(self) -> Examples:
        words = [(torch.zeros(3, 5, self.words.weight[:, 1:, 0].numel(), dtype=torch.uint8), 2)] if self.words else []
        return {"encode": [_LENGTHS, _rows(), _rows(6), *words]}


class PositionAttention(nn.Module):
    """Mix a character's begin, middle, end and single vectors (Liu et al., equations 2 to 5).

    w_i = mean(v_{i-K} .. v_{i+K})
    v'_i = sum_p softmax_p(w_i W v_i^p + U w_i + V v_i^p) v_i^p

    U w_i is the same for all four p, so the softmax cancels it and it is left out.
    """

    def __init__(self, *, width: int, window: int) -> None:
        super().__init__()
        self.window = window
        self.query = nn.Linear(width, width)  # the weight is W and the bias is V

    def forward(self, plain: Tensor, by_position: Tensor) -> Tensor:
        """(batch, length, width), zero in the padding, and (batch, length, 4, width)."""
        context = _window_mean(plain, self.window, self.window)
        weights = (by_position * self.query(context)[:, :, None]).sum(-1).softmax(-1)
        return (by_position * weights[..., None]).sum(2)


class NgramEncoder(nn.Module):
    """The encoder of Liu et al.: position-based embeddings, then a BiLSTM each for 1- to 4-grams."""

    def __init__(
        self, *, embedding_width: int, units: int, rows: int, window: int, position_embeddings: bool, dropout: float
    ) -> None:
        super().__init__()
        orders = range(1, 5)
        self.characters = NgramTable(order=1, width=embedding_width, max_rows=rows)
        self.ngrams = nn.ModuleList(
            NgramTable(order=order, width=embedding_width, max_rows=rows) for order in orders[1:]
        )
        self.positions = NgramTable(order=1, width=4 * embedding_width, max_rows=rows)
        self.attention = PositionAttention(width=embedding_width, window=window) if position_embeddings else None
        self.norm = nn.LayerNorm(embedding_width)
        self.lstms = nn.ModuleList(
            BiLSTM(input_width=embedding_width, units=units, depth=1, dropout=dropout) for _ in orders
        )

    def fit(self, sentences: Sequence[str], pretrained: VectorLookup | None) -> None:
        for table in self.modules():
            if isinstance(table, NgramTable) and table is not self.positions:
                table.fit(sentences, pretrained)
        if self.attention:
            self.positions.start_from(self.characters)

    def encode(self, lengths: Tensor, characters: Tensor, *ngrams: Tensor) -> Tensor:
        """The result is (batch, length, 8 * units). An unknown n-gram is the mean of its characters."""
        inside = length_mask(lengths, characters.shape[1])[..., None]
        own = self.characters(characters) * inside
        if self.attention:
            own = self.attention(own, self.positions(characters).unflatten(-1, (4, -1))) * inside
        inputs = [own]
        for after, (table, rows) in enumerate(zip(self.ngrams, ngrams, strict=True), 1):
            inputs.append(torch.where(rows[..., None] > 0, table(rows), _window_mean(own, 0, after)))
        return torch.cat([lstm(own, lengths, self.norm) for lstm, own in zip(self.lstms, inputs, strict=True)], -1)

    def examples(self) -> Examples:
        return {"encode": [_LENGTHS, *(_rows() for _ in self.lstms)]}


def _window_mean(vectors: Tensor, before: int, after: int) -> Tensor:
    padded, size = nn.functional.pad(vectors, (0, 0, before, after)), before + after + 1
    shifted = [padded[:, start : start + 1 - size or None] for start in range(size)]
    return sum(shifted[1:], shifted[0]) / size
