"""The `seq2action_parser` component."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from types import ModuleType
from typing import Any

import torch
from spacy.language import Language
from spacy.training import Example
from thinc.api import Model

from ..compiled.decoders import CompiledParser
from ..nn.growing import grown_parser
from ..nn.parser import ParserNetwork
from ..nn.transitions import Tree, projectivize
from ..text.sentence import Analysis, Sentence, Tag
from .analyser import Analyser, Task
from .encoder import TrainingBatch
from .padded import Vectors
from .reading import read_analysis
from .wrapping import shim_of

_DEFAULT_WEIGHTS: dict[str, float | None] = {
    "words_f": 0.2,
    "upos_f": 0.1,
    "xpos_f": 0.1,
    "uas_f": 0.0,
    "las_f": 0.6,
    "sents_f": 0.0,
}


class Parser(Analyser):
    scores = tuple(_DEFAULT_WEIGHTS)

    @property
    def labels(self) -> tuple[str, ...]:
        return ("ROOT", *self.cfg.get("relations", ()))

    def compile(self, core: ModuleType) -> CompiledParser | None:
        return CompiledParser(core, self.network) if type(self.network) is ParserNetwork else None

    def draft(self, tasks: Sequence[Task]) -> list[Analysis]:
        """Parse ahead of the tagger, and keep the result in case the tagger agrees with it."""
        analyses = self.search(tasks, self._decode)
        for task, analysis in zip(tasks, analyses, strict=True):
            task.workings.drafts[self.name, int(task.sentence.offsets[0])] = task.sentence, analysis
        return analyses

    def analyse(self, tasks: Sequence[Task]) -> list[Analysis]:
        drafts = [self._usable_draft(task) for task in tasks]
        parsed = iter(self.search([task for task, draft in zip(tasks, drafts, strict=True) if not draft], self._decode))
        return [draft or next(parsed) for draft in drafts]

    def _usable_draft(self, task: Task) -> Analysis | None:
        drafts = task.workings.drafts
        sentence, analysis = drafts.get((self.name, int(task.sentence.offsets[0])), (None, None))
        if sentence and analysis and sentence.characters == task.sentence.characters and task.sentence.allows(analysis):
            return analysis
        return None

    def _decode(self, _: list[int], vectors: list[Vectors], sentences: list[Sentence]) -> list[Analysis]:
        tags, relations = self.tags, self.cfg["relations"]
        return [
            Analysis(
                tree.starts,
                [tags[tag] for tag in tree.tags],
                tree.heads,
                [relations[tree.relations[word]] if head != word else "ROOT" for word, head in enumerate(tree.heads)],
            )
            for tree in self.run(vectors, sentences, tags, compiled=self.encoder.compiled)
        ]

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        if shim_of(self.model).is_built:
            return
        examples = list(get_examples())
        self._collect_tags(examples)
        seen = {token.dep_ for eg in examples for token in eg.reference if token.head != token and not token.is_space}
        self.cfg["relations"] = sorted(seen - {"", "ROOT"}) or ["dep"]
        shim_of(self.model).build(
            input_width=self.encoder.width, tag_count=len(self.tags), relation_count=len(self.cfg["relations"])
        )

    def add_labels(self, tags: Mapping[Tag, Tag], relations: Mapping[str, str]) -> None:
        old, copied_tags = self.cfg["relations"], self._add_tags(tags)
        new = sorted(relations.keys() - {"", "ROOT", *old})
        copied = [*range(len(old)), *(old.index(relations[r]) if relations[r] in old else 0 for r in new)]
        self.cfg["relations"] = old + new
        weights = grown_parser(self.network, copied_tags, copied)
        shim_of(self.model).resize(weights, tag_count=len(copied_tags), relation_count=len(copied))

    def training_inputs(self, batch: TrainingBatch) -> tuple[Any, ...] | None:
        tags = self.tags
        tag_number = cache(lambda tag: self.tag_number(tag, tags))
        relations = {relation: number for number, relation in enumerate(self.cfg["relations"])} | {"ROOT": 0}
        rows, trees = [], []
        for row, (reference, sentence) in enumerate(zip(batch.references, batch.sentences, strict=True)):
            gold = read_analysis(reference, sentence)
            if gold.heads is None or gold.relations is None:
                continue
            below = ["ROOT" if head == word else gold.relations[word] for word, head in enumerate(gold.heads)]
            if unknown := set(below) - relations.keys():
                raise ValueError(f"'{self.name}' has no relation {min(unknown)}. `synsem finetune` adds new labels.")
            rows.append(row)
            trees.append(
                Tree(
                    gold.starts, [*map(tag_number, gold.tags)], projectivize(gold.heads), [relations[r] for r in below]
                )
            )
        if not rows:
            return None
        lengths = [len(batch.sentences[row]) for row in rows]
        return batch.vectors[rows, : max(lengths)], torch.tensor(lengths, device=self.device), trees


DEFAULT_CONFIG = {"encoder": "synsem_encoder", "model": {"@architectures": "spacy_synsem.Seq2ActionDecoder.v1"}}


@Language.factory(
    "seq2action_parser",
    default_config=DEFAULT_CONFIG,
    assigns=["token.pos", "token.tag", "token.lemma", "token.head", "token.dep", "token.is_sent_start", "doc.sents"],
    retokenizes=True,
    default_score_weights=_DEFAULT_WEIGHTS,
)
def make_parser(nlp: Language, name: str, model: Model, encoder: str) -> Parser:
    return Parser(nlp, name, model, encoder)
