"""What tagger and parser share: both turn encoded sentences into analyses."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer

from ..evaluation.scoring import score_examples
from ..text.sentence import Analysis, Sentence, Tag
from .component import Component, find_component
from .encoder import WORKINGS, Encoder, TrainingBatch, Workings
from .padded import Vectors
from .reading import Layout
from .writing import write_analyses

_SENTENCES_AT_ONCE = 1000


class Task(NamedTuple):
    """A sentence to analyse."""

    workings: Workings
    sentence: Sentence
    vectors: Vectors


Decode = Callable[[list[int], list[Vectors], list[Sentence]], list[Analysis]]


class Analyser(Component):
    scores: tuple[str, ...]

    def __init__(self, nlp: Language, name: str, model: Model, encoder: str) -> None:
        super().__init__(nlp, name, model)
        self._encoder_name = encoder
        self.cfg["tags"] = []

    @property
    def encoder(self) -> Encoder:
        return find_component(self.nlp, self._encoder_name, Encoder, self.name, "to encode the text")

    @property
    def characters_at_once(self) -> int:
        return self.encoder.characters_at_once

    @property
    def tags(self) -> list[Tag]:
        return list(map(Tag._make, self.cfg["tags"]))

    def analyse(self, tasks: Sequence[Task]) -> list[Analysis]:
        raise NotImplementedError

    def training_inputs(self, batch: TrainingBatch) -> tuple[Any, ...] | None:
        """The arguments of the network's loss, or None if the batch has nothing to teach it."""
        raise NotImplementedError

    def add_labels(self, tags: Mapping[Tag, Tag], relations: Mapping[str, str]) -> None:
        """Grow the trained network by the keys that it lacks. Each starts as a copy of its value."""
        raise NotImplementedError

    def _add_tags(self, tags: Mapping[Tag, Tag]) -> list[int]:
        """For each tag from now on, the number of the old tag that it copies."""
        old = self.tags
        new = sorted(tag for tag in tags if not any(map(tag.allows, old)))
        self.cfg["tags"] = [list(tag) for tag in old + new]
        return [*range(len(old)), *(old.index(tags[tag]) if tags[tag] in old else 0 for tag in new)]

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Layout, list[Analysis]]]:
        encoder = self.encoder
        everything = [encoder.workings(doc) for doc in docs]
        pairs = [(workings, sentence) for workings in everything for sentence in workings.layout.sentences]
        tasks = [Task(*pair, vectors) for pair, vectors in zip(pairs, encoder.vectors(pairs), strict=True)]
        analyses = iter(self.analyse(tasks))
        return [(workings.layout, list(islice(analyses, len(workings.layout.sentences)))) for workings in everything]

    def annotate(self, docs: Sequence[Doc]) -> list[Doc]:
        annotated, is_last = [], self._is_last_to_use_encoder()
        for doc, (layout, analyses) in zip(docs, self.predict(docs), strict=True):
            workings = WORKINGS.pop(doc, None)
            doc, layout = write_analyses(doc, layout, analyses)
            if workings and not is_last:
                WORKINGS[doc], workings.layout = workings, layout
            annotated.append(doc)
        return annotated

    def search(self, tasks: Sequence[Task], decode: Decode) -> list[Analysis]:
        """Decode, and again wherever that settles a dictionary word or gives a runaway one."""
        analyses: dict[int, Analysis] = {}
        pending = {number: task.sentence for number, task in enumerate(tasks)}
        while pending:
            numbers = list(islice(pending, _SENTENCES_AT_ONCE))
            sentences = [pending.pop(number) for number in numbers]
            found = decode(numbers, [tasks[number].vectors for number in numbers], sentences)
            for number, sentence, analysis in zip(numbers, sentences, found, strict=True):
                analyses[number] = analysis
                if sentence.wishes:
                    pending[number] = sentence.settling_wishes(analysis)
                elif stricter := sentence.splitting_overlong_words(analysis):
                    pending[number] = stricter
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
        raise ValueError(f"'{self.name}' has no tag {'/'.join(tag)}. `synsem finetune` adds new labels.")
