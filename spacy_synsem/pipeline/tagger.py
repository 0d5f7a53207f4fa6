"""The `synsem_tagger` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import ModuleType
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.training import Example
from thinc.api import Model

from ..compiled.decoders import CompiledTagger
from ..knowledge.facts import KINDS
from ..knowledge.graphs import LABEL_COUNTS, build_graphs, draft_table, mix_tables, node_table
from ..knowledge.stored import stored_facts
from ..nn.constraints import Constraints
from ..nn.growing import grown_tagger
from ..nn.tagger import TaggerNetwork
from ..sources.registry import DRAFT, NONE, Sources
from ..text.sentence import Analysis, Sentence, Tag
from .analyser import Analyser, Task
from .component import find_component
from .encoder import TrainingBatch
from .padded import Vectors
from .parser import Parser
from .wrapping import shim_of

_DEFAULT_WEIGHTS: dict[str, float | None] = {"words_f": 0.2, "upos_f": 0.1, "xpos_f": 0.1, "sents_f": 0.0}


class Tagger(Analyser):
    scores = tuple(_DEFAULT_WEIGHTS)

    def __init__(self, nlp: Language, name: str, model: Model, encoder: str, parser: str, sources: Sources) -> None:
        super().__init__(nlp, name, model, encoder)
        self.sources, self._parser_name = sources, parser
        self.cfg["graphs"] = []

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({tag.xpos or tag.upos for tag in self.tags} - {""}))

    def compile(self, core: ModuleType) -> CompiledTagger | None:
        return CompiledTagger(core, self.network, self.cfg["graphs"]) if type(self.network) is TaggerNetwork else None

    def analyse(self, tasks: Sequence[Task]) -> list[Analysis]:
        if DRAFT in self.sources.names.values():
            tasks = self._settle_wishes(tasks)
        tables = self.node_tables(tasks)
        return self.search(tasks, lambda numbers, *batch: self._decode([tables[number] for number in numbers], *batch))

    def _decode(self, tables: list[np.ndarray], vectors: list[Vectors], sentences: list[Sentence]) -> list[Analysis]:
        tags = self.tags
        found = self.run(vectors, sentences, tags, tables, self.cfg["graphs"], compiled=self.encoder.compiled)
        return [Analysis(starts, [tags[tag] for tag in chosen]) for starts, chosen in found]

    def _settle_wishes(self, tasks: Sequence[Task]) -> list[Task]:
        """Without graphs, and before the draft: one that lacked the dictionary's words would be parsed again."""
        if not (wishing := [task for task in tasks if task.sentence.wishes]):
            return list(tasks)
        _, sentences, vectors = map(list, zip(*wishing, strict=True))
        empty = mix_tables(max(map(len, sentences)), {})
        found = iter(self._decode([empty[: len(sentence)] for sentence in sentences], vectors, sentences))
        return [
            Task(workings, sentence.settling_wishes(next(found)) if sentence.wishes else sentence, own)
            for workings, sentence, own in tasks
        ]

    def node_tables(self, tasks: Sequence[Task]) -> list[np.ndarray]:
        by_kind: dict[str, list[np.ndarray]] = {}
        for source, kinds in self.sources.kinds_by_source().items():
            if untrained := [kind for kind in kinds if kind not in self.cfg["graphs"]]:
                raise ValueError(f"'{self.name}' was trained without {untrained[0]}. Set that source to '{NONE}'.")
            tables = self._draft(tasks) if source == DRAFT else self._ask(source, kinds, tasks)
            if kinds == self.cfg["graphs"]:
                return tables
            by_kind |= dict.fromkeys(kinds, tables)
        return [
            mix_tables(len(task.sentence), {kind: tables[number] for kind, tables in by_kind.items()})
            for number, task in enumerate(tasks)
        ]

    def _draft(self, tasks: Sequence[Task]) -> list[np.ndarray]:
        parser = find_component(self.nlp, self._parser_name, Parser, self.name, f"for its '{DRAFT}' source")
        if parser.encoder is not self.encoder:
            raise ValueError(f"'{self.name}' can only take drafts from a parser that shares its encoder.")
        return [draft_table(task.sentence, draft) for task, draft in zip(tasks, parser.draft(tasks), strict=True)]

    def _ask(self, source: str, kinds: list[str], tasks: Sequence[Task]) -> list[np.ndarray]:
        texts = [
            workings.layout.text[sentence.offsets[0] : sentence.offsets[-1] + 1] for workings, sentence, _ in tasks
        ]
        found = self.sources.ask(source, kinds, texts)
        return [node_table(task.sentence, facts) for task, facts in zip(tasks, found, strict=True)]

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        if shim_of(self.model).is_built:
            return
        self._collect_tags(get_examples())
        self.cfg["graphs"] = [kind for kind in KINDS if self.sources.names[kind] != NONE]
        shim_of(self.model).build(
            input_width=self.encoder.width,
            tag_count=len(self.tags),
            label_counts=[count for kind in self.cfg["graphs"] for count in LABEL_COUNTS[kind]],
        )

    def add_labels(self, tags: Mapping[Tag, Tag], relations: Mapping[str, str]) -> None:
        copied = self._add_tags(tags)
        shim_of(self.model).resize(grown_tagger(self.network, copied), tag_count=len(copied))

    def training_inputs(self, batch: TrainingBatch) -> tuple[Any, ...]:
        tags, kinds = self.tags, self.cfg["graphs"]
        for tag in {tag for sentence in batch.sentences for tag in sentence.tags.values()}:
            self.tag_number(tag, tags)
        used = [kind for kind in kinds if self.sources.names[kind] != NONE]
        tables = [
            node_table(sentence, stored_facts(reference, sentence, used))
            for reference, sentence in zip(batch.references, batch.sentences, strict=True)
        ]
        graphs = build_graphs(tables, kinds, self.device)
        return batch.vectors, graphs, Constraints.of(batch.sentences, tags, self.device)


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
    return Tagger(nlp, name, model, encoder, parser, Sources(arcs=arcs, constituents=constituents, roles=roles))
