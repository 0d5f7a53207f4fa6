"""The words of the training corpus as features. Bigrams alone remember little of a word of three characters or more."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from .ngrams import keys_of, ngram_keys

LENGTHS = range(2, 7)
_COUNT_EDGES, _SHARE_EDGES = (2, 4, 16), (0.25, 0.6, 0.9)
GRADES = 1 + (len(_COUNT_EDGES) + 1) * (len(_SHARE_EDGES) + 1)


class WordList(nn.Module):
    """Each character gets a vector for each listed word over it, by the word's length and grade and its own place.

    A grade says how often the string was a word, and for what share of its occurrences. 0 is no word.
    """

    keys: Tensor
    counts: Tensor  # as a word, and as a string

    def __init__(self, *, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.register_buffer("keys", torch.tensor([-1]))
        self.register_buffer("counts", torch.zeros(1, 2, dtype=torch.int32))
        self.weight = nn.Parameter(0.02 * torch.randn(sum(LENGTHS), GRADES, width))

    def extend(self, sentences: Iterable[Sequence[str]]) -> None:
        """List the new words of these sentences, each given as its words."""
        distinct = set(map(tuple, sentences))
        words, texts = Counter(word for own in distinct for word in own), list(map("".join, distinct))
        keys, counts = [self.keys], [self.counts]
        for length in LENGTHS:
            strings = (text[start : start + length] for text in texts for start in range(len(text) - length + 1))
            found = Counter(filter(words.__contains__, strings))
            own = keys_of(found, length).to(self.keys.device)
            is_new = ~torch.isin(own, self.keys)
            keys.append(own[is_new])
            counts.append(self.counts.new_tensor([(words[word], n) for word, n in found.items()]).view(-1, 2)[is_new])
        self.keys, rows = torch.cat(keys).sort()
        self.counts = torch.cat(counts)[rows]

    def grades(self, counts: Tensor) -> Tensor:
        as_word, as_string = counts.unbind(-1)
        often = torch.stack([as_word >= edge for edge in _COUNT_EDGES]).sum(0)
        surely = torch.stack([as_word >= edge * as_string for edge in _SHARE_EDGES]).sum(0)
        return (1 + often * (len(_SHARE_EDGES) + 1) + surely) * (as_word > 0)

    def forward(self, codes: Tensor) -> Tensor:
        """(batch, length) -> (batch, length, width)."""
        ngrams = (nn.functional.pad(codes, (0, length - 1)).unfold(1, length, 1) for length in LENGTHS)
        keys = torch.stack([ngram_keys(own) for own in ngrams])
        rows = torch.searchsorted(self.keys, keys).clamp_(max=len(self.keys) - 1)
        # A training sentence is left out of its own counts. Otherwise no word would ever be unknown.
        grades = self.grades(self.counts[rows] - int(self.training)) * (self.keys[rows] == keys)
        if self.training:
            grades *= torch.rand(grades.shape, device=grades.device) >= self.dropout
        by_place = [
            nn.functional.pad(own, (place, 0))[:, : codes.shape[1]]
            for own, length in zip(grades, LENGTHS, strict=True)
            for place in range(length)
        ]
        chosen = torch.stack(by_place, -1)[..., None] == torch.arange(1, GRADES, device=codes.device)
        return chosen.flatten(2).to(self.weight) @ self.weight[:, 1:].flatten(0, 1)

    def _load_from_state_dict(self, state_dict: dict[str, Tensor], prefix: str, *args: Any) -> None:
        self.keys, self.counts = (
            torch.empty_like(state_dict[prefix + name], device=self.keys.device) for name in ("keys", "counts")
        )
        super()._load_from_state_dict(state_dict, prefix, *args)
