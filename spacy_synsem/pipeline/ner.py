"""The `synsem_ner` component.

Its network is the tagger's. An entity is one segment, and so is each character outside one, with the tag O.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..backends.growing import grown_tagger
from ..entities import RULE_LABELS, add_numbers, add_titles
from ..evaluation.scoring import score_entities
from ..knowledge.graphs import empty_nodes, nodes_of_words
from ..labels import label_id, label_of
from ..language.stages import BatchCache
from ..search import crf
from ..search.sentences import FORBIDDEN, FORCED, Sentences
from ..tokens.sentences import word_starts
from ..tokens.table import BEGIN, DEP, ENT_IOB, ENT_TYPE, FLAGS, INSIDE, MUST_JOIN, OUTSIDE, TokenTable
from .gold import TrainingBatch
from .labeller import Labeller
from .segmenter import Segmenter, copied_labels

# A position's pattern in decoding: the sum of these, or _TAKEN inside an entity that was there before.
_CAN_CLOSE, _CAN_OPEN, _TAKEN = 1, 2, 4


class EntityRecognizer(Labeller):
    def __init__(self, vocab: Vocab, name: str, model: Model, encoder: str, arcs: bool, rules: bool) -> None:
        super().__init__(vocab, name, model, encoder)
        self._has_arcs, self._has_rules = arcs, rules
        self.cfg["labels"], self.partner_names["segmenter"] = [], "synsem_tagger"

    @property
    def rule_labels(self) -> list[str]:
        """A label that the network has learnt is left to the network."""
        return [label for label in RULE_LABELS if self._has_rules and label not in self.cfg["labels"]]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted(self.cfg["labels"] + self.rule_labels))

    def meet(self, other: Any) -> None:
        if isinstance(other, Segmenter):
            self.link("segmenter", other)

    def annotate(self, table: TokenTable, cache: BatchCache) -> TokenTable:
        if not table.is_segmented and "segmenter" in self.partners:  # which is disabled, but entities need words
            table = self.partners["segmenter"].annotate(table, cache)
        marks = table.rows[:, ENT_IOB]
        marks[marks == OUTSIDE] = 0  # as with spaCy's own recogniser, only an entity is final
        self._add_by_rule(add_titles, table)
        self._add_learned(table, cache)
        self._add_by_rule(add_numbers, table)
        marks[marks == 0] = OUTSIDE
        return table

    def _add_by_rule(self, rule: Callable[[TokenTable], None], table: TokenTable) -> None:
        if self._has_rules and table.is_segmented:
            was_open = table.rows[:, ENT_IOB] == 0
            rule(table)
            for label in set(RULE_LABELS).intersection(self.cfg["labels"]):
                table.rows[was_open & (table.rows[:, ENT_TYPE] == label_id(label)), ENT_IOB : ENT_TYPE + 1] = 0

    def _add_learned(self, table: TokenTable, cache: BatchCache) -> None:
        sentences, rows = self.encoder.read(table), table.rows
        is_edge = np.append(True, np.diff(sentences.tokens) > 0)[: len(sentences.tokens)]
        is_edge &= rows[sentences.tokens, FLAGS] & MUST_JOIN == 0
        patterns = _CAN_OPEN * is_edge + _CAN_CLOSE * np.append(is_edge[1:], True)[: len(is_edge)]
        patterns[rows[sentences.tokens, ENT_IOB] > 0] = _TAKEN
        allowed = self.network.derived("allowed", self._allowed_in_decoding, outlasts_training=True)
        constraints = crf.Constraints(np.zeros(len(patterns), np.float32), patterns, allowed)
        starts, tags, *_ = self.best_paths(self.emissions(sentences, self._nodes(table, sentences), cache), constraints)
        (found,), label_ids = tags.nonzero(), self._label_ids()
        firsts, lasts = (
            sentences.tokens[starts[found]],
            sentences.tokens[np.append(starts, len(patterns))[found + 1] - 1],
        )
        for first, last, tag in zip(firsts.tolist(), lasts.tolist(), tags[found].tolist(), strict=True):
            rows[first : last + 1, ENT_IOB : ENT_TYPE + 1] = INSIDE, label_ids[tag]
        rows[firsts, ENT_IOB] = BEGIN

    def _allowed_in_decoding(self) -> np.ndarray:
        allowed = np.zeros((_TAKEN + 1, 4, 1 + len(self.cfg["labels"])), bool)
        allowed[:, crf.SINGLE, 0] = True
        for pattern, place in np.ndindex(_TAKEN, 4):  # places are numbered by the same two bits
            allowed[pattern, place, 1:] = place & ~pattern == 0
        return allowed

    def _nodes(self, table: TokenTable, sentences: Sentences) -> np.ndarray:
        if not (self.cfg["graphs"] and table.is_segmented and table.rows[:, DEP].any()):
            return empty_nodes(len(sentences.codes))
        rows = sentences.tokens[starts := word_starts(sentences)]
        heads = rows.searchsorted(table.heads()[rows]).clip(max=len(rows) - 1)
        return nodes_of_words(starts, np.append(starts[1:], len(sentences.codes)), heads, 0, 0)

    def _label_ids(self) -> list[int]:
        return [0, *map(label_id, self.cfg["labels"])]

    def build(self, examples: list[Example]) -> None:
        self.build_for({entity.label_ for example in examples for entity in example.reference.ents})

    def build_for(self, labels: Iterable[str]) -> None:
        self.cfg["labels"] = sorted(labels)
        self.build_network(1 + len(self.cfg["labels"]), ["arcs"] if self._has_arcs else [])

    def add_labels(self, labels: Mapping[str, str]) -> None:
        """Grow the trained network by the keys that it lacks. Each starts as a copy of its value, or else of O."""
        old, new = self.cfg["labels"], sorted(labels.keys() - set(self.labels))
        copied = copied_labels(["", *old], [labels[label] for label in new])
        self.cfg["labels"] = old + new
        self.network.resize(grown_tagger(self.network.weights(), copied), tag_count=len(copied))

    def training_inputs(self, batch: TrainingBatch) -> tuple[Any, ...] | None:
        sentences, label_ids = batch.sentences, np.array(self._label_ids())
        marks, types = batch.table.rows[sentences.tokens, ENT_IOB : ENT_TYPE + 1].T
        types = types * ~np.isin(types, [label_id(label) for label in self.rule_labels])  # to the network, these are O
        is_label = types[:, None] == label_ids
        if len(unknown := types[~is_label.any(1)]):
            raise ValueError(f"'{self.name}' has no label {label_of(unknown[0])}. `synsem finetune` adds new labels.")
        tags, opens_token = is_label.argmax(1), np.append(True, np.diff(sentences.tokens) > 0)
        opens = (tags == 0) | (opens_token & (marks == BEGIN)) | (tags != np.append(0, tags[:-1]))
        opens[sentences.bounds[:-1]] = True
        boundaries = np.where(marks > 0, np.where(opens, FORCED, FORBIDDEN), 0).astype(np.float32)
        allowed = np.vstack([np.ones(len(label_ids), bool), np.eye(len(label_ids), dtype=bool)])[:, None].repeat(4, 1)
        gold = crf.Constraints(boundaries, (1 + tags) * (marks > 0), allowed)
        annotated = np.flatnonzero(np.maximum.reduceat(marks, sentences.bounds[:-1]))
        return self.loss_inputs(batch, annotated, self.cfg["graphs"], gold)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_entities(examples)


DEFAULT_CONFIG = {
    "encoder": "synsem_encoder",
    "arcs": False,
    "rules": True,
    "model": {"@architectures": "spacy_synsem.GCNTagger.v1"},
}


@Language.factory(
    "synsem_ner",
    default_config=DEFAULT_CONFIG,
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    default_score_weights={"ents_f": 0.2, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_ner(nlp: Language, name: str, model: Model, encoder: str, arcs: bool, rules: bool) -> EntityRecognizer:
    return EntityRecognizer(nlp.vocab, name, model, encoder, arcs, rules)
