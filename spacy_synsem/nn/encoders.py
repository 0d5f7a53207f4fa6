"""Encoders: folded sentences in, one vector a character out."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .layers import BiLSTM
from .ngrams import NgramTable, VectorLookup, code_points
from .padding import length_mask
from .word_list import WordList


class CharacterEncoder(nn.Module):
    """`forward(sentences)` gives (batch, longest sentence, width)."""

    width: int

    def fit(self, sentences: Sequence[str], pretrained: VectorLookup | None) -> None:
        """Prepare for training on these sentences."""
        raise NotImplementedError


class BigramEncoder(CharacterEncoder):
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
        bigram_dropout: float,
        lower_units: int = 0,
        word_list: bool = False,
    ) -> None:
        super().__init__()
        self.width = 2 * units
        self.characters = NgramTable(
            order=1, width=character_width, max_rows=20_000, min_count=2, dropout=bigram_dropout / 5
        )
        self.bigrams = NgramTable(
            order=2, width=bigram_width, max_rows=bigram_rows, min_count=2, dropout=bigram_dropout
        )
        self.words = WordList(width=character_width, dropout=bigram_dropout / 3) if word_list else None
        input_width = character_width + 2 * bigram_width
        self.norm = nn.LayerNorm(input_width)
        self.lstm = BiLSTM(input_width=input_width, units=units, depth=depth, dropout=dropout, lower_units=lower_units)

    def fit(self, sentences: Sequence[str], pretrained: VectorLookup | None) -> None:
        self.characters.fit(sentences, pretrained)
        self.bigrams.fit(sentences)

    def forward(self, sentences: Sequence[str]) -> Tensor:
        codes, lengths = code_points(sentences, self.characters.keys.device)
        bigrams = self.bigrams(self.bigrams.rows(codes, before=1, after=1))
        characters = self.characters(self.characters.rows(codes))
        if self.words:
            characters = characters + self.words(codes)
        return self.lstm(self.norm(torch.cat([bigrams[:, :-1], characters, bigrams[:, 1:]], -1)), lengths)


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
        context = nn.functional.avg_pool1d(plain.mT, 2 * self.window + 1, stride=1, padding=self.window).mT
        weights = (by_position * self.query(context)[:, :, None]).sum(-1).softmax(-1)
        return (by_position * weights[..., None]).sum(2)


class NgramEncoder(CharacterEncoder):
    """The encoder of Liu et al.: position-based embeddings, then a BiLSTM each for 1- to 4-grams."""

    def __init__(
        self, *, embedding_width: int, units: int, rows: int, window: int, position_embeddings: bool, dropout: float
    ) -> None:
        super().__init__()
        orders = range(1, 5)
        self.width = 2 * units * len(orders)
        self.characters = NgramTable(order=1, width=embedding_width, max_rows=rows, min_count=2)
        self.ngrams = nn.ModuleList(
            NgramTable(order=order, width=embedding_width, max_rows=rows, min_count=2, dropout=dropout)
            for order in orders[1:]
        )
        self.positions = NgramTable(order=1, width=4 * embedding_width, max_rows=rows, min_count=2)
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
            self.positions.fit(sentences)
            self.positions.weight.data += self.characters.weight.data.repeat(1, 4)

    def forward(self, sentences: Sequence[str]) -> Tensor:
        codes, lengths = code_points(sentences, self.characters.keys.device)
        inside = length_mask(lengths, codes.shape[1])[..., None]
        rows = self.characters.rows(codes)
        characters = self.characters(rows) * inside
        if self.attention:
            characters = self.attention(characters, self.positions(rows).unflatten(-1, (4, -1))) * inside
        inputs = [characters]
        for table in self.ngrams:
            assert isinstance(table, NgramTable)
            rows = table.rows(codes, after=table.order - 1)
            mean = nn.functional.pad(characters, (0, 0, 0, table.order - 1)).unfold(1, table.order, 1).mean(-1)
            inputs.append(torch.where(rows[..., None] > 0, table(rows), mean))
        outputs = [lstm(self.norm(vectors), lengths) for lstm, vectors in zip(self.lstms, inputs, strict=True)]
        return torch.cat(outputs, -1)
