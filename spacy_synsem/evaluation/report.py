"""What `synsem evaluate` says: the scores, and the commonest errors."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import POS, TAG
from spacy.tokens import Doc

from ..corpus.words import Words
from ..text.folding import fold
from .entities import EntityComparison
from .pairing import Pair
from .scoring import METRICS, count_word_matches, is_annotated, named_scores
from .spans import SpannedWords

_ERROR_TITLES = {
    "words": "Words, gold → predicted",
    "upos": "UPOS of the right words",
    "xpos": "XPOS of the right words",
    "heads": "Wrong heads of the right words, by gold relation",
    "relations": "Relations of the right arcs",
    "entities": "Entities, gold → predicted",
}


@dataclass
class Report:
    scores: dict[str, float | None]  # None for what either side does not annotate
    errors: dict[str, Counter[str]]
    entities: dict[str, dict[str, float]] | None = None  # by label: p, r and f

    @classmethod
    def of(cls, pairs: Iterable[Pair], training: Collection[Doc] = ()) -> "Report":
        """A gold word is unknown if `training` has it in neither script."""
        segmented = (doc for doc in training if is_annotated(doc, "words_f"))
        known = set(map(fold, {text for doc in segmented for text in Words(doc).texts}))
        counts, unknown, entities = np.zeros((2, len(METRICS), 3)), Counter[bool](), EntityComparison()
        errors: dict[str, Counter[str]] = {kind: Counter() for kind in _ERROR_TITLES}
        predicts, has_sentences = set[str](), True
        for pair in pairs:
            predicted, gold = map(SpannedWords, pair)
            counts += [count_word_matches(predicted, gold, punctuation=punctuation) for punctuation in (True, False)]
            entities.add(predicted, gold)
            predicts.update(metric for metric in (*METRICS, "ents_f") if is_annotated(predicted.doc, metric))
            has_sentences &= all(is_annotated(doc, "sents_f") for doc in pair)
            if all(is_annotated(doc, "words_f") for doc in pair):
                for kind, error in _errors(predicted, gold):
                    errors[kind][error] += 1
                if known:
                    found, words = set(predicted.spans), zip(gold.spans, gold.texts, strict=True)
                    unknown.update(span in found for span, text in words if fold(text) not in known)
        counts[:, [metric not in predicts or (metric == "sents_f" and not has_sentences) for metric in METRICS]] = 0
        scores, without = named_scores(counts[0]), named_scores(counts[1])
        scores |= {"uas_no_punct_f": without["uas_f"], "las_no_punct_f": without["las_f"]}
        if known and scores["words_f"] is not None:
            scores["oov_rate"] = unknown.total() / counts[0, METRICS.index("words_f"), 2]
            scores["oov_recall"] = unknown[True] / unknown.total() if unknown else None
        if "ents_f" not in predicts:
            entities = EntityComparison()
        errors["entities"], entity_scores = entities.errors(), entities.scores()
        per_type = entity_scores.pop("ents_per_type")
        return cls(scores | entity_scores, errors, per_type)

    def to_json(self) -> dict[str, Any]:
        return self.scores | {"ents_per_type": self.entities}

    def describe(self, errors: int = 0) -> str:
        lines = [_percentages(self.scores)]
        lines += [f"  {label:<12} {_percentages(own)}" for label, own in (self.entities or {}).items()]
        for kind, counts in self.errors.items():
            if commonest := counts.most_common(errors):
                lines += [f"\n{_ERROR_TITLES[kind]} ({counts.total():,} errors)"]
                lines += [f"{count:7,}  {error}" for error, count in commonest]
        return "\n".join(lines)


def _percentages(scores: Mapping[str, float | None]) -> str:
    return "  ".join(f"{name} {100 * score:.2f}" for name, score in scores.items() if score is not None)


def _errors(predicted: SpannedWords, gold: SpannedWords) -> Iterator[tuple[str, str]]:
    yield from (("words", error) for error in _wrong_cuts(predicted, gold))
    by_span = {span: word for word, span in enumerate(predicted.spans)}
    tags = {kind: (gold.labels(own), predicted.labels(own)) for kind, own in (("upos", POS), ("xpos", TAG))}
    for word, span in enumerate(gold.spans):
        if (ours := by_span.get(span)) is None:
            continue
        labels = {kind: (right[word], found[ours]) for kind, (right, found) in tags.items()}
        relations = gold.relations[word], predicted.relations[ours]
        if gold.head_spans[word] == predicted.head_spans[ours]:
            labels["relations"] = relations
        elif all(relations):
            yield "heads", relations[0]
        yield from ((kind, " → ".join(both)) for kind, both in labels.items() if all(both) and both[0] != both[1])


def _wrong_cuts(predicted: SpannedWords, gold: SpannedWords) -> Iterator[str]:
    """Each stretch between two boundaries that both have, if they cut it differently."""
    cuts = [{span[0]: text for span, text in zip(own.spans, own.unspaced, strict=True)} for own in (gold, predicted)]
    for start, end in pairwise([*sorted(cuts[0].keys() & cuts[1].keys()), sum(map(len, gold.unspaced))]):
        if cuts[0][start] != cuts[1][start]:
            yield " → ".join(" ".join(own[at] for at in range(start, end) if at in own) for own in cuts)
