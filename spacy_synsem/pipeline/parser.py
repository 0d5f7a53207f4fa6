"""The `seq2action_parser` component."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD
from spacy.language import Language
from spacy.training import Example
from thinc.api import Model

from ..backends.growing import grown_parser
from ..labels import label_id, label_of
from ..language.stages import BatchCache
from ..search.constraints import favour_matches, resolve_matches, without_overlong_words
from ..search.greedy import GreedySearch, HeadAdvice, Widths
from ..search.sentences import Analysis, Group, Sentences
from ..search.trace import Trace
from ..search.transitions import TransitionSystem
from ..text.tag_constraint import TagConstraint
from ..tokens.analyses import write_trees, write_words
from ..tokens.table import TokenTable
from .gold import TrainingBatch
from .segmenter import Segmenter, Tag, copied_labels

_DEFAULT_WEIGHTS: dict[str, float | None] = {
    "words_f": 0.2,
    "upos_f": 0.1,
    "xpos_f": 0.1,
    "uas_f": 0.0,
    "las_f": 0.6,
    "sents_f": 0.0,
}


class Parser(Segmenter):
    scores = tuple(_DEFAULT_WEIGHTS)

    @property
    def labels(self) -> tuple[str, ...]:
        return ("ROOT", *self.cfg.get("relations", ()))

    @property
    def relation_ids(self) -> np.ndarray:
        """ROOT is the last."""
        ids = lambda: np.array([*map(label_id, self.cfg["relations"]), label_id("ROOT")])  # noqa: E731
        return self.network.derived("relation ids", ids, outlasts_training=True)

    @property
    def system(self) -> TransitionSystem:
        return TransitionSystem(self.network.sizes["tag_count"], self.network.sizes["relation_count"])

    @property
    def widths(self) -> Widths:
        """The paper's decoder puts the encoder's vector itself into a word, beside the tag."""
        word, subtree, history = self.network.host["widths"]
        return Widths(word + self.encoder.width * self.network.host.get("words_hold_vectors", 0), subtree, history)

    def annotate(self, table: TokenTable, cache: BatchCache) -> TokenTable:
        sentences, constraints = self.read(table)
        if len(sentences.matches):
            first_guess = self._search(sentences, cache).run(favour_matches(sentences), self.allowed(constraints))
            sentences = resolve_matches(sentences, first_guess.starts)
        analysis = without_overlong_words(sentences, lambda own: self.parse(own, constraints, cache))
        table = write_words(table, sentences, analysis, self.tag_ids)
        write_trees(table, analysis, self.relation_ids)
        return table

    def parse(self, sentences: Sentences, constraints: list[TagConstraint], cache: BatchCache) -> Analysis:
        """After a draft of the same sentences, only what follows the first difference from it is parsed again."""
        if not len(sentences):
            return Analysis(*np.zeros((4, 0), np.int64))
        search = cache.get((self, sentences.key), lambda: self._search(sentences, cache))
        return search.run(sentences, self.allowed(constraints))

    def head_probabilities(self, sentences: Sentences, cache: BatchCache) -> Iterator[tuple[Group, np.ndarray]]:
        """For each group, (sentences, dependent, head), by the words' first characters."""
        for group, vectors in self.encoder.encode(sentences, cache):
            scores = np.nan_to_num(self.runner.run("head_scores", vectors, group.lengths), copy=False)
            weights = np.exp(scores - scores.max(2, keepdims=True)) * group.inside[:, None]
            # A running sum adds in one order, however long the padding.
            yield group, weights / np.maximum(weights.cumsum(2)[..., -1:], 1e-30)

    def _search(self, sentences: Sentences, cache: BatchCache) -> GreedySearch:
        runner, widths = self.runner, self.widths
        word = widths.word
        rows, weight = np.arange(2 + self.system.action_count), self.network.host["head_weight"]
        actions = self.network.derived("actions", lambda: runner.run("actions", rows))
        ahead = actions[-1, word : actions.shape[1] - 5 * widths.subtree]
        characters = np.empty((len(sentences.codes) + 1, 2 * word + len(ahead)), np.float32)
        for group, vectors in self.encoder.encode(sentences, cache):
            own = runner.run("characters", vectors.reshape(-1, vectors.shape[2]))
            characters[np.where(group.inside, group.positions, -1).ravel()] = own
        characters[-1, : 2 * word], characters[-1, 2 * word :] = 0, ahead
        advice = HeadAdvice.of(sentences, self.head_probabilities(sentences, cache), weight) if weight else HeadAdvice()
        return GreedySearch(
            self.system, widths, sentences.bounds, (characters, actions), partial(runner.bind, "step"), advice
        )

    def build(self, examples: list[Example]) -> None:
        self._collect_tags(examples)
        arcs = ((eg.reference, eg.reference.to_array([HEAD, DEP])) for eg in examples)
        seen = {doc.vocab.strings[relation] for doc, own in arcs for relation in set(own[own[:, 0] > 0, 1].tolist())}
        self.cfg["relations"] = sorted(seen - {"", "ROOT"}) or ["dep"]
        sizes = {"tag_count": len(self.cfg["tags"]), "relation_count": len(self.cfg["relations"])}
        self.network.build(input_width=self.encoder.width, **sizes)

    def add_labels(self, tags: Mapping[Tag, Tag], relations: Mapping[str, str]) -> None:
        old, copied_tags = self.cfg["relations"], self._add_tags(tags)
        new = sorted(relations.keys() - {"", "ROOT", *old})
        copied = copied_labels(old, [relations[relation] for relation in new])
        self.cfg["relations"] = old + new
        weights = grown_parser(self.network.weights(), self.system, copied_tags, copied)
        self.network.resize(weights, tag_count=len(copied_tags), relation_count=len(copied))

    def training_inputs(self, batch: TrainingBatch) -> tuple[Any, ...] | None:
        numbers, starts, heads, relation_ids = batch.trees()
        if not len(numbers):
            return None
        (patterns, constraints), is_root = batch.tags, heads == np.arange(len(heads))
        self.check_known(constraints, patterns[starts])
        known = relation_ids[:, None] == self.relation_ids[:-1]
        if len(unknown := relation_ids[~(known.any(1) | is_root)]):
            raise ValueError(
                f"'{self.name}' has no relation {label_of(unknown[0])}. `synsem finetune` adds new labels."
            )
        vectors, group = batch.select(numbers)
        # From here on, positions count only these sentences.
        bounds, kept = np.append(0, group.lengths.cumsum()), group.positions[group.inside]
        tags, starts = self.allowed(constraints).argmax(1)[patterns[starts]], kept.searchsorted(starts)
        head_positions = np.arange(bounds[-1])
        head_positions[starts] = starts[heads]
        padded_heads = np.full(group.inside.shape, -1)
        padded_heads[group.inside] = head_positions - bounds[:-1].repeat(group.lengths)
        trace = Trace.of(self.system, bounds, Analysis(starts, tags, heads, known.argmax(1)))
        return vectors, group.lengths, trace, padded_heads


DEFAULT_CONFIG = {"encoder": "synsem_encoder", "model": {"@architectures": "spacy_synsem.Seq2ActionDecoder.v1"}}


@Language.factory(
    "seq2action_parser",
    default_config=DEFAULT_CONFIG,
    assigns=["token.pos", "token.tag", "token.lemma", "token.head", "token.dep", "token.is_sent_start", "doc.sents"],
    retokenizes=True,
    default_score_weights=_DEFAULT_WEIGHTS,
)
def make_parser(nlp: Language, name: str, model: Model, encoder: str) -> Parser:
    return Parser(nlp.vocab, name, model, encoder)
