"""Comparing entities by their character spans and labels."""

from bisect import bisect_left
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from spacy.attrs import ENT_IOB
from spacy.scorer import PRFScore

from .spans import SpannedWords

_PLACES = ("GPE", "FAC")  # which corpora with one label for all places call LOC


class Mention(NamedTuple):
    text_number: int
    start: int
    end: int
    label: str
    text: str


class EntityComparison:
    """Only the labels that the gold corpus uses are scored, so all of it has to be added first."""

    def __init__(self) -> None:
        self._gold, self._predicted, self._texts = set[Mention](), set[Mention](), 0

    def add(self, predicted: SpannedWords, gold: SpannedWords) -> None:
        """What is predicted on words that have no gold annotation is neither right nor wrong."""
        unknown = [span for span, flag in zip(gold.spans, gold.ids(ENT_IOB), strict=True) if not flag]
        self._texts += 1
        self._gold.update(self._mentions(gold))
        for mention in self._mentions(predicted):
            before = bisect_left(unknown, (mention.end,))
            if not before or unknown[before - 1][1] <= mention.start:
                self._predicted.add(mention)

    def scores(self) -> dict[str, Any]:
        """Under spaCy's names."""
        if not self._gold:
            return dict.fromkeys(("ents_p", "ents_r", "ents_f", "ents_per_type"))
        predicted, by_label = self._comparable(), defaultdict[str, PRFScore](PRFScore)
        for mention in predicted | self._gold:
            is_gold, is_found = mention in self._gold, mention in predicted
            by_label[mention.label] += PRFScore(tp=is_gold and is_found, fp=not is_gold, fn=not is_found)
        per_type = {label: _named(by_label[label]) for label in sorted(by_label)}
        total = _named(sum(by_label.values(), PRFScore()))
        return {f"ents_{name}": score for name, score in total.items()} | {"ents_per_type": per_type}

    def errors(self) -> Counter[str]:
        """Each stretch of overlapping entities on which the two sides differ."""
        stretches: list[list[Mention]] = []
        reach = (0, 0)
        for mention in sorted(self._comparable() ^ self._gold):
            if (mention.text_number, mention.start) >= reach:
                stretches.append([])
            stretches[-1].append(mention)
            reach = max(reach, (mention.text_number, mention.end))
        return Counter(" → ".join(self._show(own, is_gold) for is_gold in (True, False)) for own in stretches)

    def _show(self, mentions: list[Mention], is_gold: bool) -> str:
        return " ".join(f"{own.text}/{own.label}" for own in mentions if (own in self._gold) == is_gold) or "none"

    def _mentions(self, words: SpannedWords) -> list[Mention]:
        return [
            Mention(self._texts, *words.span(first, after), label, "".join(words.unspaced[first:after]))
            for first, after, label in words.entities()
        ]

    def _comparable(self) -> set[Mention]:
        """The predictions, in the gold corpus's labels."""
        labels = {mention.label: mention.label for mention in self._gold}
        if "LOC" in labels and "GPE" not in labels:
            labels = dict.fromkeys(_PLACES, "LOC") | labels
        return {own._replace(label=labels[own.label]) for own in self._predicted if own.label in labels}


def _named(score: PRFScore) -> dict[str, float]:
    return {"p": score.precision, "r": score.recall, "f": score.fscore}
