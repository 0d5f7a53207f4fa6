"""What tagger and parser share: both turn encoded sentences into analyses."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..corpus.scoring import score_examples
from ..nn.constraints import Constraints
from ..nn.padding import group_by_length
from ..text.sentence import Analysis, Sentence, Tag
from .component import Component
from .encoder import CELLS_AT_ONCE, WORKINGS, Encoder, TrainingBatch
from .reading import read_sentences
from .writing import write_analyses


@dataclass(frozen=True)
class Task:
    """A sentence to analyse."""

    doc: Doc
    sentence: Sentence
    vectors: Tensor


Decode = Callable[[list[int], Tensor, Constraints], list[Analysis]]


class Analyser(Component):
    scores: tuple[str, ...]

    def __init__(self, nlp: Language, name: str, model: Model, encoder: str) -> None:
        super().__init__(nlp, name, model)
        self._encoder_name = encoder
        self.cfg["tags"] = []

    @property
    def encoder(self) -> Encoder:
        return self.sibling(self._encoder_name, Encoder, "to encode the text")

    @property
    def tags(self) -> list[Tag]:
        return [Tag(*pair) for pair in self.cfg["tags"]]

    def analyse(self, tasks: Sequence[Task]) -> list[Analysis]:
        raise NotImplementedError

    def training_inputs(self, batch: TrainingBatch) -> tuple[Any, ...] | None:
        """The arguments of the network's loss, or None if the batch has nothing to teach it."""
        raise NotImplementedError

    def predict(self, docs: Iterable[Doc]) -> list[tuple[list[Sentence], list[Analysis]]]:
        by_doc = [(doc, read_sentences(doc)) for doc in docs]
        pairs = [(doc, sentence) for doc, sentences in by_doc for sentence in sentences]
        tasks = [Task(*pair, vectors) for pair, vectors in zip(pairs, self.encoder.vectors(pairs), strict=True)]
        analyses = iter(self.analyse(tasks))
        return [(sentences, list(islice(analyses, len(sentences)))) for _, sentences in by_doc]

    def annotate(self, docs: Sequence[Doc]) -> list[Doc]:
        annotated = [write_analyses(doc, *found) for doc, found in zip(docs, self.predict(docs), strict=True)]
        is_last = self._is_last_to_use_encoder()
        for before, after in zip(docs, annotated, strict=True):
            if (workings := WORKINGS.pop(before, None)) and not is_last:
                WORKINGS[after] = workings
        return annotated

    def search(self, tasks: Sequence[Task], decode: Decode) -> list[Analysis]:
        """Decode in groups of like length, and again where a word came out longer than words are."""
        analyses: dict[int, Analysis] = {}
        pending, tags = dict(enumerate(tasks)), self.tags
        while pending:
            numbers = list(pending)
            for group in group_by_length([len(pending[number].sentence) for number in numbers], CELLS_AT_ONCE):
                chosen = [numbers[index] for index in group]
                vectors = pad_sequence([pending[number].vectors for number in chosen], batch_first=True)
                constraints = Constraints.of([pending[number].sentence for number in chosen], tags, self.device)
                for number, analysis in zip(chosen, decode(chosen, vectors, constraints), strict=True):
                    analyses[number], task = analysis, pending.pop(number)
                    if stricter := task.sentence.splitting_overlong_words(analysis):
                        pending[number] = replace(task, sentence=stricter)
        return [analyses[number] for number in range(len(tasks))]

    def update(
        self, examples: Iterable[Example], *, drop: float = 0.0, sgd: Optimizer | None = None, losses: Any = None
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        batch = self.encoder.training_batch(examples if isinstance(examples, list) else list(examples))
        if batch and (inputs := self.training_inputs(batch)):
            loss, backprop = self.model.begin_update(inputs)
            characters = sum(map(len, batch.sentences))
            backprop(torch.full_like(loss, 1 / characters))
            losses[self.name] += loss.item() / characters
        if sgd is not None:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        super().finish_update(sgd)
        # `nlp.update` steps each component straight after its update, before the encoder has gradients.
        if self._is_last_to_use_encoder():
            self.encoder.finish_update(sgd)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, float | None]:
        return {name: value for name, value in score_examples(examples).items() if name in self.scores}

    def _is_last_to_use_encoder(self) -> bool:
        users = [pipe for _, pipe in self.nlp.pipeline if isinstance(pipe, Analyser) and pipe.encoder is self.encoder]
        return self not in users[:-1]

    def _collect_tags(self, examples: Iterable[Example]) -> None:
        """A tag with a field missing is a label only if no fuller tag fits it."""
        seen = {Tag(token.pos_, token.tag_) for eg in examples for token in eg.reference if not token.is_space}
        fullest = [tag for tag in seen if not any(tag != other and tag.allows(other) for other in seen)]
        self.cfg["tags"] = [list(tag) for tag in sorted(fullest) or [Tag()]]

    def tag_number(self, tag: Tag, tags: Sequence[Tag]) -> int:
        for number, known in enumerate(tags):
            if tag.allows(known):
                return number
        raise ValueError(f"'{self.name}' has no tag {'/'.join(tag)}. It keeps those of its first training corpus.")
