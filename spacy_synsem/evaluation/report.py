"""What `synsem evaluate` says: the scores, and the commonest errors."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from spacy.tokens import Doc

from ..text.folding import fold
from .pairing import Pair
from .scoring import METRICS, count_matches, is_annotated, named_scores, relation_of, word_spans

_ERROR_TITLES = {
    "words": "Words, gold → predicted",
    "upos": "UPOS of the right words",
    "xpos": "XPOS of the right words",
    "heads": "Wrong heads of the right words, by gold relation",
    "relations": "Relations of the right arcs",
}


@dataclass
class Report:
    scores: dict[str, float | None]  # None for what either side does not annotate
    errors: dict[str, Counter[str]]

    @classmethod
    def of(cls, pairs: Iterable[Pair], training: Collection[Doc] = ()) -> "Report":
        """A gold word is unknown if `training` has it in neither script."""
        known = {fold(token.text) for doc in training for token in doc}
        counts, unknown = np.zeros((2, len(METRICS), 3)), Counter[bool]()
        errors: dict[str, Counter[str]] = {kind: Counter() for kind in _ERROR_TITLES}
        predicts, has_sentences = set[str](), True
        for predicted, gold in pairs:
            counts += [count_matches(predicted, gold, punctuation=punctuation) for punctuation in (True, False)]
            predicts.update(metric for metric in METRICS if is_annotated(predicted, metric))
            has_sentences &= is_annotated(gold, "sents_f") and is_annotated(predicted, "sents_f")
            found = set(word_spans(predicted).values())
            unknown.update(span in found for n, span in word_spans(gold).items() if fold(gold[n].text) not in known)
            for kind, error in _errors(predicted, gold):
                errors[kind][error] += 1
        counts[:, [metric not in predicts or (metric == "sents_f" and not has_sentences) for metric in METRICS]] = 0
        scores, without = named_scores(counts[0]), named_scores(counts[1])
        scores |= {"uas_no_punct_f": without["uas_f"], "las_no_punct_f": without["las_f"]}
        if training:
            scores["oov_rate"] = unknown.total() / counts[0, METRICS.index("words_f"), 2]
            scores["oov_recall"] = unknown[True] / unknown.total() if unknown else None
        return cls(scores, errors)

    def describe(self, errors: int = 0) -> str:
        lines = ["  ".join(f"{name} {100 * score:.2f}" for name, score in self.scores.items() if score is not None)]
        for kind, counts in self.errors.items():
            if commonest := counts.most_common(errors):
                lines += [f"\n{_ERROR_TITLES[kind]} ({counts.total():,} errors)"]
                lines += [f"{count:7,}  {error}" for error, count in commonest]
        return "\n".join(lines)


def _errors(predicted: Doc, gold: Doc) -> Iterator[tuple[str, str]]:
    our_spans, gold_spans = word_spans(predicted), word_spans(gold)
    yield from (("words", error) for error in _wrong_cuts(predicted, gold))
    by_span = {span: predicted[index] for index, span in our_spans.items()}
    for index, span in gold_spans.items():
        if (ours := by_span.get(span)) is None:
            continue
        token = gold[index]
        labels = {"upos": (token.pos_, ours.pos_), "xpos": (token.tag_, ours.tag_)}
        if gold_spans.get(token.head.i) == our_spans.get(ours.head.i):
            labels["relations"] = relation_of(token), relation_of(ours)
        elif token.dep_ and ours.dep_:
            yield "heads", relation_of(token)
        yield from ((kind, " → ".join(both)) for kind, both in labels.items() if all(both) and both[0] != both[1])


def _wrong_cuts(predicted: Doc, gold: Doc) -> Iterator[str]:
    """Each stretch between two boundaries that both have, if they cut it differently."""
    cuts = []
    for doc in (gold, predicted):
        words = list(filter(None, ("".join(token.text.split()) for token in doc)))
        cuts.append(dict(zip(accumulate(map(len, words), initial=0), [*words, ""], strict=True)))
    for start, end in pairwise(sorted(cuts[0].keys() & cuts[1].keys())):
        if cuts[0][start] != cuts[1][start]:
            yield " → ".join(" ".join(own[at] for at in range(start, end) if at in own) for own in cuts)
