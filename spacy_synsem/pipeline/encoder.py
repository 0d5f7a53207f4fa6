"""The `synsem_encoder` component: one vector a character, computed once for tagger and parser."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, NumpyOps, Optimizer
from torch import Tensor

from ..nn.encoders import CharacterEncoder
from ..nn.padding import group_by_length
from ..text.folding import fold
from ..text.sentence import Analysis, Sentence
from .component import Component
from .reading import read_sentences
from .wrapping import shim_of

CELLS_AT_ONCE = 6000  # sentences times the longest one's length


@dataclass
class Workings:
    """What one component leaves for the next about a Doc."""

    encoder: "Encoder"
    vectors: dict[str, Tensor] = field(default_factory=dict)  # by a sentence's characters
    drafts: dict[tuple[str, int], tuple[Sentence, Analysis]] = field(default_factory=dict)  # by parser and offset


# Not in `user_data`, which users save.
WORKINGS: "WeakKeyDictionary[Doc, Workings]" = WeakKeyDictionary()


@dataclass
class TrainingBatch:
    examples: Sequence[Example]
    references: list[Doc]  # one a sentence
    sentences: list[Sentence]
    vectors: Tensor  # a leaf, in which the components' gradients add up
    backprop: Callable[[Tensor], None] | None


class Encoder(Component):
    def __init__(self, nlp: Language, name: str, model: Model) -> None:
        super().__init__(nlp, name, model)
        self._learning_from: Iterable[Example] | None = None
        self._batch: TrainingBatch | None = None

    @property
    def width(self) -> int:
        return self.network.width

    def annotate(self, docs: Sequence[Doc]) -> list[Doc]:
        for doc in docs:
            WORKINGS[doc] = Workings(self)
        self.vectors([(doc, sentence) for doc in docs for sentence in read_sentences(doc)])
        return list(docs)

    def workings(self, doc: Doc) -> Workings:
        if doc not in WORKINGS or WORKINGS[doc].encoder is not self:
            WORKINGS[doc] = Workings(self)
        return WORKINGS[doc]

    def vectors(self, sentences: Sequence[tuple[Doc, Sentence]]) -> list[Tensor]:
        """(length, width) for each sentence, computed unless its Doc already has them."""
        places = [(self.workings(doc).vectors, sentence.characters) for doc, sentence in sentences]
        missing = [(known, characters) for known, characters in places if characters not in known]
        for group in group_by_length([len(characters) for _, characters in missing], CELLS_AT_ONCE):
            encoded = self.model.predict(([missing[index][1] for index in group],))
            for index, vectors in zip(group, encoded, strict=True):
                known, characters = missing[index]
                known[characters] = vectors[: len(characters)]
        return [known[characters] for known, characters in places]

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        shim = shim_of(self.model)
        if shim.is_built:
            return
        shim.build()
        if isinstance(self.network, CharacterEncoder):
            sentences = [sentence.characters for eg in get_examples() for sentence in read_sentences(eg.reference)]
            self.network.fit(sentences, self._pretrained_vectors().get)

    def _pretrained_vectors(self) -> dict[str, np.ndarray]:
        vectors, strings = self.vocab.vectors, self.vocab.strings
        table = NumpyOps().asarray(vectors.data)
        # Reversed, so that of two keys that fold alike the earlier, commoner one wins.
        return {fold(strings[key]): table[row] for key, row in reversed(vectors.key2row.items()) if key in strings}

    def update(
        self, examples: Iterable[Example], *, drop: float = 0.0, sgd: Optimizer | None = None, losses: Any = None
    ) -> dict[str, float]:
        """Only opens the step. The first component to ask for vectors starts the forward pass."""
        self._backpropagate()
        self._learning_from = examples
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)  # spaCy's loggers expect one
        return losses

    def training_batch(self, examples: Sequence[Example]) -> TrainingBatch | None:
        if self._batch is None or self._batch.examples is not examples:
            self._backpropagate()
            pairs = [(eg.reference, sentence) for eg in examples for sentence in read_sentences(eg.reference)]
            if not pairs:
                return None
            references, sentences = map(list, zip(*pairs, strict=True))
            is_learning = self._learning_from is examples  # and not if the encoder is frozen
            vectors, backprop = self.model(([sentence.characters for sentence in sentences],), is_train=is_learning)
            leaf = vectors.detach().requires_grad_(is_learning)
            self._batch = TrainingBatch(examples, references, sentences, leaf, backprop if is_learning else None)
        return self._batch

    def finish_update(self, sgd: Optimizer) -> None:
        self._backpropagate()
        super().finish_update(sgd)

    def _backpropagate(self) -> None:
        batch, self._batch = self._batch, None
        if batch and batch.backprop and batch.vectors.grad is not None:
            batch.backprop(batch.vectors.grad)


DEFAULT_CONFIG = {"model": {"@architectures": "spacy_synsem.BigramEncoder.v1"}}


@Language.factory("synsem_encoder", default_config=DEFAULT_CONFIG)
def make_encoder(nlp: Language, name: str, model: Model) -> Encoder:
    return Encoder(nlp, name, model)
