"""The `synsem_tagger` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ..knowledge.derive import derive_facts
from ..knowledge.facts import KINDS, Facts
from ..knowledge.graphs import LABEL_COUNTS, build_graphs
from ..knowledge.sources import DRAFT, NONE, Sources
from ..knowledge.stored import stored_facts
from ..nn.constraints import Constraints
from ..text.sentence import Analysis, Sentence
from .analyser import Analyser, Task
from .encoder import TrainingBatch
from .parser import Parser
from .wrapping import shim_of

_DEFAULT_WEIGHTS = {"words_f": 0.2, "upos_f": 0.1, "xpos_f": 0.1, "sents_f": 0.0}


class Tagger(Analyser):
    scores = tuple(_DEFAULT_WEIGHTS)

    def __init__(self, nlp: Language, name: str, model: Model, encoder: str, parser: str, sources: Sources) -> None:
        super().__init__(nlp, name, model, encoder)
        self.sources, self._parser_name = sources, parser
        self.cfg["graphs"] = []

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(sorted({tag.xpos or tag.upos for tag in self.tags} - {""}))

    def analyse(self, tasks: Sequence[Task]) -> list[Analysis]:
        facts, tags = self._gather_facts(tasks), self.tags

        def decode(numbers: list[int], vectors: Tensor, constraints: Constraints) -> list[Analysis]:
            sentences = [tasks[number].sentence for number in numbers]
            graphs = build_graphs(sentences, [facts[number] for number in numbers], self.cfg["graphs"], self.device)
            found = self.model.predict((vectors, graphs, constraints))
            return [Analysis(starts, [tags[tag] for tag in chosen]) for starts, chosen in found]

        return self.search(tasks, decode)

    def _gather_facts(self, tasks: Sequence[Task]) -> list[Facts]:
        gathered = [Facts() for _ in tasks]
        for source, kinds in self.sources.kinds_by_source().items():
            if untrained := [kind for kind in kinds if kind not in self.cfg["graphs"]]:
                raise ValueError(f"'{self.name}' was trained without {untrained[0]}. Set that source to '{NONE}'.")
            found = self._draft(tasks) if source == DRAFT else self.sources.ask(source, kinds, _texts(tasks))
            for facts, known in zip(gathered, found, strict=True):
                for kind in kinds:
                    setattr(facts, kind, getattr(known, kind))
        return gathered

    def _draft(self, tasks: Sequence[Task]) -> list[Facts]:
        parser = self.sibling(self._parser_name, Parser, f"for its '{DRAFT}' source")
        if parser.encoder is not self.encoder:
            vectors = parser.encoder.vectors([(task.doc, task.sentence) for task in tasks])
            tasks = [Task(task.doc, task.sentence, own) for task, own in zip(tasks, vectors, strict=True)]
        return [_facts_of(task.sentence, draft) for task, draft in zip(tasks, parser.draft(tasks), strict=True)]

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

    def training_inputs(self, batch: TrainingBatch) -> tuple[Any, ...]:
        tags, kinds = self.tags, self.cfg["graphs"]
        for tag in {tag for sentence in batch.sentences for tag in sentence.tags.values()}:
            self.tag_number(tag, tags)
        used = [kind for kind in kinds if self.sources.names[kind] != NONE]
        facts = [stored_facts(*pair, used) for pair in zip(batch.references, batch.sentences, strict=True)]
        graphs = build_graphs(batch.sentences, facts, kinds, self.device)
        return batch.vectors, graphs, Constraints.of(batch.sentences, tags, self.device)


def _texts(tasks: Sequence[Task]) -> list[str]:
    texts = {doc: doc.text for doc in {task.doc for task in tasks}}
    return [texts[task.doc][task.sentence.offsets[0] : task.sentence.offsets[-1] + 1] for task in tasks]


def _facts_of(sentence: Sentence, draft: Analysis) -> Facts:
    assert draft.heads is not None and draft.relations is not None
    first = int(sentence.offsets[0])
    spans = [(start - first, end - first) for start, end in sentence.word_offsets(draft)]
    words = [sentence.characters[start:end] for start, end in sentence.word_positions(draft)]
    return derive_facts(spans, words, draft.tags, draft.heads, draft.relations)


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
