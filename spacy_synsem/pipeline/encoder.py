"""The `synsem_encoder` component: one vector a character, computed once for tagger and parser."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, NumpyOps, Optimizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ..compiled.encoder import CompiledEncoder
from ..compiled.loading import load_core
from ..compiled.transformer import compile_transformer
from ..nn.encoders import BigramEncoder, CharacterEncoder
from ..nn.ngrams import NgramTable
from ..nn.transformer import PieceEncoder, has_bf16
from ..text.folding import fold
from ..text.sentence import Analysis, Sentence
from .component import Component
from .padded import Vectors, encode
from .reading import Layout, read_layout, read_sentences
from .wrapping import shim_of

_CHARACTERS_ON_CORE, _CHARACTERS_AT_ONCE = 3000, 10_000


@dataclass
class Workings:
    """What one component leaves for the next about a Doc."""

    encoder: "Encoder"
    layout: Layout
    vectors: dict[str, Vectors] = field(default_factory=dict)  # by a sentence's characters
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
    def __init__(self, nlp: Language, name: str, model: Model, compiled: bool) -> None:
        super().__init__(nlp, name, model)
        self.compiled = compiled  # for the components that use this encoder too
        self._learning_from: Iterable[Example] | None = None
        self._batch: TrainingBatch | None = None

    @property
    def width(self) -> int:
        return self.network.width

    @property
    def characters_at_once(self) -> int:
        """The core pads nothing, so it can take batches too short-lived to set off a full garbage collection."""
        is_on_core = self.compiled and type(self.network) is BigramEncoder and self.device.type == "cpu" and load_core()
        return _CHARACTERS_ON_CORE if is_on_core else _CHARACTERS_AT_ONCE

    def compile(self, core: ModuleType) -> Callable[[Sequence[str]], Sequence[Vectors]] | None:
        network = self.network
        if type(network) is BigramEncoder:
            return CompiledEncoder(core, network)
        # Only with AVX2 does the core beat PyTorch on matrices this large, and bf16 beats both.
        if type(network) is PieceEncoder and core.has_avx2 and not (network.bf16 and has_bf16(self.device)):
            return partial(encode, compile_transformer(core, network))
        return None

    def annotate(self, docs: Sequence[Doc]) -> list[Doc]:
        for doc in docs:
            WORKINGS.pop(doc, None)
        everything = [self.workings(doc) for doc in docs]
        self.vectors([(workings, sentence) for workings in everything for sentence in workings.layout.sentences])
        return list(docs)

    def workings(self, doc: Doc) -> Workings:
        """The Doc's workings, with its layout as it stands now."""
        workings = WORKINGS.get(doc)
        if workings and workings.encoder is self:
            workings.layout = read_layout(doc, workings.layout)
        else:
            WORKINGS[doc] = workings = Workings(self, read_layout(doc))
        return workings

    def vectors(self, sentences: Sequence[tuple[Workings, Sentence]]) -> list[Vectors]:
        """Each sentence's vectors, computed unless its Doc already has them."""
        places = [(workings.vectors, sentence.characters) for workings, sentence in sentences]
        if missing := [(known, characters) for known, characters in places if characters not in known]:
            encoded = self.run([characters for _, characters in missing], compiled=self.compiled)
            for (known, characters), vectors in zip(missing, encoded, strict=True):
                known[characters] = vectors
        return [known[characters] for known, characters in places]

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        shim = shim_of(self.model)
        if shim.is_built:
            return
        shim.build()
        if isinstance(self.network, CharacterEncoder):
            sentences = [sentence for eg in get_examples() for sentence in read_sentences(eg.reference)]
            self.network.fit([sentence.characters for sentence in sentences], self._pretrained_vectors().get)
            self._list_words(sentences)

    def add_ngrams(self, docs: Iterable[Doc]) -> None:
        """Grow the trained tables by what they lack of these Docs. A transformer has none."""
        sentences = [sentence for doc in docs for sentence in read_sentences(doc)]
        for table in self.network.modules():
            if isinstance(table, NgramTable):
                table.extend(sentence.characters for sentence in sentences)
        self._list_words(sentences)
        shim_of(self.model).forget_derived()

    def _list_words(self, sentences: Sequence[Sentence]) -> None:
        if isinstance(self.network, BigramEncoder) and self.network.words:
            self.network.words.extend(sentence.given_words() for sentence in sentences)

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
            characters = [sentence.characters for sentence in sentences]
            if is_learning:
                vectors, backprop = self.model.begin_update((characters,))
            else:
                rows = [torch.as_tensor(row) for row in self.model.predict((characters,))]
                vectors, backprop = pad_sequence(rows, batch_first=True), None
            leaf = vectors.detach().requires_grad_(vectors.requires_grad)  # not if every layer is frozen
            self._batch = TrainingBatch(examples, references, sentences, leaf, backprop)
        return self._batch

    def finish_update(self, sgd: Optimizer) -> None:
        self._backpropagate()
        super().finish_update(sgd)

    def _backpropagate(self) -> None:
        batch, self._batch = self._batch, None
        if batch and batch.backprop and batch.vectors.grad is not None:
            batch.backprop(batch.vectors.grad)


DEFAULT_CONFIG = {"compiled": True, "model": {"@architectures": "spacy_synsem.BigramEncoder.v1"}}


@Language.factory("synsem_encoder", default_config=DEFAULT_CONFIG)
def make_encoder(nlp: Language, name: str, model: Model, compiled: bool) -> Encoder:
    return Encoder(nlp, name, model, compiled)
