"""The `synsem_tagger` component."""

from collections.abc import Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np
from spacy.language import Language
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..backends.growing import grown_tagger
from ..knowledge.derive import derive_labels
from ..knowledge.facts import KINDS
from ..knowledge.graphs import copy_kind, empty_nodes, nodes_of_facts, nodes_of_words
from ..language.stages import BatchCache
from ..search import crf
from ..search.constraints import favour_matches, resolve_matches, without_overlong_words
from ..search.sentences import Analysis, Sentences
from ..sources.registry import DRAFT, NONE, Sources
from ..text.tag_constraint import TagConstraint
from ..tokens.analyses import write_words
from ..tokens.table import TokenTable
from .gold import TrainingBatch
from .labeller import Emissions, Labeller
from .listener import Listener
from .parser import Parser
from .segmenter import Segmenter, Tag

_DEFAULT_WEIGHTS: dict[str, float | None] = {"words_f": 0.2, "upos_f": 0.1, "xpos_f": 0.1, "sents_f": 0.0}


class Tagger(Segmenter, Labeller):
    PARTNERS: ClassVar = Listener.PARTNERS | {"parser": partial(Parser, encoder="")}
    scores = tuple(_DEFAULT_WEIGHTS)

    def __init__(self, vocab: Vocab, name: str, model: Model, encoder: str, parser: str, sources: Sources) -> None:
        super().__init__(vocab, name, model, encoder)
        self.sources, self.partner_names["parser"], self.cfg["graphs"] = sources, parser, []

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({tag.xpos or tag.upos for tag in self.tags} - {""}))

    def meet(self, other: Listener) -> None:
        if isinstance(other, Parser) and DRAFT in self.sources.names.values():
            self.link("parser", other)

    def annotate(self, table: TokenTable, cache: BatchCache) -> TokenTable:
        sentences, constraints = self.read(table)
        allowed = self.allowed_labels(constraints)

        def decode(emissions: Emissions, own: Sentences) -> Analysis:
            return self.best_paths(emissions, crf.Constraints(own.boundaries, own.patterns, allowed))

        if len(sentences.matches):
            # Without graphs, and before the draft: one that lacked the dictionary's words would be parsed again.
            first_guess = self.emissions(sentences, empty_nodes(len(sentences.codes)), cache)
            sentences = resolve_matches(sentences, decode(first_guess, favour_matches(sentences)).starts)
        emissions = self.graph_emissions(table, sentences, constraints, cache)
        analysis = without_overlong_words(sentences, lambda own: decode(emissions, own))
        return write_words(table, sentences, analysis, self.tag_ids)

    def allowed_labels(self, constraints: list[TagConstraint]) -> np.ndarray:
        """(constraints, 4, tags). A constraint holds where a word starts."""
        allowed = np.ones((len(constraints), 4, len(self.tags)), bool)
        allowed[:, crf.BEGIN :] = self.allowed(constraints)[:, None]
        return allowed

    def graph_emissions(
        self, table: TokenTable, sentences: Sentences, constraints: list[TagConstraint], cache: BatchCache
    ) -> Emissions:
        """With the graphs of its sources, of which a draft depends on the constraints."""
        key: Any = (self, sentences.key, sentences.boundaries.tobytes(), sentences.patterns.tobytes(), *constraints)
        return cache.get(
            key, lambda: self.emissions(sentences, self._nodes(table, sentences, constraints, cache), cache)
        )

    def _nodes(
        self, table: TokenTable, sentences: Sentences, constraints: list[TagConstraint], cache: BatchCache
    ) -> np.ndarray:
        nodes = empty_nodes(len(sentences.codes))
        for source, kinds in self.sources.kinds_by_source().items() if len(sentences) else ():
            if untrained := [kind for kind in kinds if kind not in self.cfg["graphs"]]:
                raise ValueError(f"'{self.name}' was trained without {untrained[0]}. Set that source to '{NONE}'.")
            own = (
                self._draft(sentences, constraints, cache)
                if source == DRAFT
                else self._ask(source, kinds, table, sentences)
            )
            if kinds == self.cfg["graphs"]:
                return own
            for kind in kinds:
                copy_kind(kind, own, nodes)
        return nodes

    def _draft(self, sentences: Sentences, constraints: list[TagConstraint], cache: BatchCache) -> np.ndarray:
        parser: Parser = self.partner("parser", f"for its '{DRAFT}' source")
        starts, tags, heads, relations = parser.parse(sentences, constraints, cache)
        assert heads is not None
        ends, (upos, xpos) = np.append(starts[1:], len(sentences.codes)), parser.tag_ids[tags].T
        relation_ids = np.where(heads == np.arange(len(heads)), parser.relation_ids[-1], parser.relation_ids[relations])
        labels = derive_labels(sentences.codes, starts, ends, upos, xpos, heads, relation_ids)
        return nodes_of_words(starts, ends, heads, *labels)

    def _ask(self, source: str, kinds: list[str], table: TokenTable, sentences: Sentences) -> np.ndarray:
        spans = sentences.spans()
        found = self.sources.ask(source, kinds, [table.text[start:end] for start, end in spans])
        return nodes_of_facts(sentences, ((facts, *span) for facts, span in zip(found, spans, strict=True)))

    def build(self, examples: list[Example]) -> None:
        self._collect_tags(examples)
        self.build_network(len(self.cfg["tags"]), [kind for kind in KINDS if self.sources.names[kind] != NONE])

    def add_labels(self, tags: Mapping[Tag, Tag], relations: Mapping[str, str]) -> None:
        copied = self._add_tags(tags)
        self.network.resize(grown_tagger(self.network.weights(), copied), tag_count=len(copied))

    def training_inputs(self, batch: TrainingBatch) -> tuple[Any, ...] | None:
        patterns, constraints = batch.tags
        self.check_known(constraints, patterns)
        gold = crf.Constraints(batch.sentences.boundaries, patterns, self.allowed_labels(constraints))
        used = [kind for kind in self.cfg["graphs"] if self.sources.names[kind] != NONE]
        return self.loss_inputs(batch, np.flatnonzero(batch.has_words), used, gold)


DEFAULT_CONFIG = {
    "encoder": "synsem_encoder",
    "parser": "seq2action_parser",
    **dict.fromkeys(KINDS, DRAFT),
    "model": {"@architectures": "spacy_synsem.GCNTagger.v1"},
}


@Language.factory(
    "synsem_tagger",
    default_config=DEFAULT_CONFIG,
    assigns=["token.pos", "token.tag", "token.lemma", "token.is_sent_start", "doc.sents"],
    retokenizes=True,
    default_score_weights=_DEFAULT_WEIGHTS,
)
def make_tagger(
    nlp: Language, name: str, model: Model, encoder: str, parser: str, arcs: str, constituents: str, roles: str
) -> Tagger:
    return Tagger(nlp.vocab, name, model, encoder, parser, Sources(arcs=arcs, constituents=constituents, roles=roles))
