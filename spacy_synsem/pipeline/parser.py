"""The `seq2action_parser` component."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from types import ModuleType
from typing import Any

import torch
from spacy.language import Language
from spacy.training import Example
from thinc.api import Model

from ..compiled.decoders import CompiledParser
from ..nn.parser import ParserNetwork
from ..nn.transitions import Tree, projectivize
from ..text.sentence import Analysis, Sentence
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
        # The dictionary's wishes would take a second search, and the tagger settles them anyway.
        free = [t._replace(sentence=replace(t.sentence, wishes=())) if t.sentence.wishes else t for t in tasks]
        analyses = self.search(free, self._decode)
        for task, analysis in zip(tasks, analyses, strict=True):
            task.workings.drafts[self.name, int(task.sentence.offsets[0])] = task.sentence, analysis
        return analyses

    def analyse(self, tasks: Sequence[Task]) -> list[Analysis]:
        drafts = [self._usable_draft(task) for task in tasks]
        parsed = iter(self.search([task for task, draft in zip(tasks, drafts, strict=True) if not draft], self._decode))
        return [draft or next(parsed) for draft in drafts]

    def _usable_draft(self, task: Task) -> Analysis | None:
        if task.sentence.wishes:
            return None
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
                raise ValueError(
                    f"'{self.name}' has no relation {min(unknown)}. It keeps those of its first training corpus."
                )
            rows.append(row)
            trees.append(
                Tree(
                    gold.starts, [*map(tag_number, gold.tags)], projectivize(gold.heads), [relations[r] for r in below]
                )
            )
        if not rows:
            return None
        return batch.vectors[rows], torch.tensor([len(batch.sentences[row]) for row in rows], device=self.device), trees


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
