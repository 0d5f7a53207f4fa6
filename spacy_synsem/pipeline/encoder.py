"""The `synsem_encoder` component: one vector a character, computed once for all of its listeners."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, NumpyOps, Optimizer

from ..corpus.gazetteer import read_gazetteer
from ..language.stages import BatchCache
from ..search.sentences import Group, Sentences
from ..text.folding import DEFAULT, Folding
from ..tokens.sentences import read_sentences, word_starts
from ..tokens.table import TokenTable
from .component import NetworkComponent
from .gold import TrainingBatch

_CELLS_ON_CPU, _CELLS_ON_GPU = 600, 4000  # on a CPU, padding costs as much as text, and large groups gain nothing


class Encoder(NetworkComponent):
    """It leaves Docs alone: its listeners ask it for vectors. spaCy links them through `find_listeners`."""

    is_passive = True

    def __init__(self, vocab: Vocab, name: str, model: Model, compiled: bool) -> None:
        super().__init__(vocab, name, model)
        self.network.is_compiled &= compiled
        self.listener_map: dict[str, Any] = {}
        self._learning_from: Iterable[Example] | None = None
        self._batch: tuple[Sequence[Example], TrainingBatch] | None = None

    @property
    def listeners(self) -> list[Any]:
        return list(self.listener_map.values())

    @property
    def listening_components(self) -> list[str]:
        return list(self.listener_map)

    def find_listeners(self, component: Any) -> None:
        if hasattr(component, "listen_to") and component.listen_to(self):
            self.add_listener(component, component.name)

    def add_listener(self, listener: Any, component_name: str) -> None:
        for other in self.listeners:
            other.meet(listener)
            listener.meet(other)
        self.listener_map[component_name] = listener

    def remove_listener(self, listener: Any, component_name: str) -> bool:
        return self.listener_map.pop(component_name, None) is not None

    @property
    def width(self) -> int:
        return self.network.host.get("width") or self.network.sizes["width"]

    @property
    def cells_at_once(self) -> int:
        """The size of a group of sentences, with its padding."""
        return _CELLS_ON_GPU if self.network.is_on_gpu else _CELLS_ON_CPU

    @property
    def folding(self) -> Folding:
        """The table that the weights were trained with. Format 1 saved none."""

        def read() -> Folding:
            sources, targets = (map(ord, own) for own in self.cfg["folding"])
            return Folding(dict(zip(sources, targets, strict=True)))

        self.cfg.setdefault("folding", _DEFAULT_FOLDING)
        is_default = self.cfg["folding"] == _DEFAULT_FOLDING
        return DEFAULT if is_default else self.network.derived("folding", read, outlasts_training=True)

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return iter(stream)

    def read(self, table: TokenTable) -> Sentences:
        return read_sentences(table, self.folding)

    def encode(self, sentences: Sentences, cache: BatchCache) -> list[tuple[Group, np.ndarray]]:
        """The sentences in groups of like length, each with its padded vectors."""

        def encode() -> list[tuple[Group, np.ndarray]]:
            # Where another library's component parts our own, the last vectors wait here for the next listener.
            waiting = self.network.derived("waiting", dict[bytes, Any])
            if (encoded := waiting.pop(sentences.key, None)) is None:
                run, groups = self.network.runner().run, sentences.groups(self.cells_at_once)
                encoded = [(group, run("encode", *self._inputs(sentences, group, False))) for group in groups]
            if not cache.is_last_use:
                waiting.clear()
                waiting[sentences.key] = encoded
            return encoded

        return cache.get((self, sentences.key), encode)

    def _inputs(self, sentences: Sentences, group: Group, is_training: bool) -> list[np.ndarray]:
        codes = sentences.codes.take(group.positions) * group.inside
        return [group.lengths.astype(np.int32), *self.network.host["inputs"](self.network, codes, is_training)]

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        gazetteer: Path | None = None,
    ) -> None:
        if self.is_trained:
            return
        kinds = self.network.settings.get("gazetteer_kinds", 0)
        if gazetteer and not kinds:
            raise ValueError(f"'{self.name}' has a gazetteer, so its model needs gazetteer_kinds.")
        self.network.build()
        texts, words = self._texts_and_words(example.reference for example in get_examples())
        module = self.network.edit()
        module.fit(texts, self._pretrained_vectors())
        self._list_words(module, words)
        if gazetteer:
            module.words.set_gazetteer(read_gazetteer(Path(gazetteer), kinds, self.folding))

    def add_ngrams(self, docs: Iterable[Doc]) -> None:
        """Grow the trained tables by what they lack of these Docs. A transformer has none."""
        (texts, words), module = self._texts_and_words(docs), self.network.edit()
        for table in module.modules():
            if hasattr(table, "order"):
                table.extend(texts)
        self._list_words(module, words)

    def _list_words(self, module: Any, words: list[list[str]]) -> None:
        if getattr(module, "words", None):
            module.words.extend(words)

    def _texts_and_words(self, docs: Iterable[Doc]) -> tuple[list[str], list[list[str]]]:
        """Each sentence as the networks see it, and the words of those that have words."""
        texts, words = list[str](), list[list[str]]()
        for own in minibatch(docs, 1000):
            batch = TrainingBatch.of(own, self.folding)
            text, starts = batch.sentences.codes.tobytes().decode("utf-32-le"), word_starts(batch.sentences)
            texts += [text[start:end] for start, end in pairwise(batch.sentences.bounds.tolist())]
            cut = [text[start:end] for start, end in pairwise([*starts.tolist(), len(text)])]
            firsts = pairwise(starts.searchsorted(batch.sentences.bounds).tolist())
            words += [cut[first:after] for (first, after), has in zip(firsts, batch.has_words, strict=True) if has]
        return texts, words

    def _pretrained_vectors(self) -> dict[str, np.ndarray]:
        vectors, strings, fold = self.vocab.vectors, self.vocab.strings, self.folding
        table = NumpyOps().asarray(vectors.data)
        # Reversed, so that of two keys that fold alike the earlier, commoner one wins.
        found = {fold(strings[key]): table[row] for key, row in reversed(vectors.key2row.items()) if key in strings}
        return dict(reversed(found.items()))

    def update(
        self, examples: Iterable[Example], *, drop: float = 0.0, sgd: Optimizer | None = None, losses: Any = None
    ) -> dict[str, float]:
        """Only opens the step. The first listener to ask for vectors starts the forward pass."""
        self._backpropagate()
        self._learning_from = examples
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)  # spaCy's loggers expect one
        return losses

    def training_batch(self, examples: Sequence[Example]) -> TrainingBatch:
        if self._batch is None or self._batch[0] is not examples:
            self._backpropagate()
            batch = TrainingBatch.of([example.reference for example in examples], self.folding)
            if count := len(batch.sentences):
                is_learning = self._learning_from is examples  # and not if the encoder is frozen
                inputs = self._inputs(batch.sentences, Group.of(batch.sentences.bounds, np.arange(count)), is_learning)
                vectors, batch.backprop = self.model(("encode", *inputs), is_train=is_learning)
                batch.vectors = vectors.detach().requires_grad_(vectors.requires_grad)  # not if every layer is frozen
            self._batch = examples, batch
        return self._batch[1]

    def finish_update(self, sgd: Optimizer) -> None:
        self._backpropagate()
        super().finish_update(sgd)

    def _backpropagate(self) -> None:
        batch, self._batch = self._batch and self._batch[1], None
        if batch and batch.backprop and batch.vectors.grad is not None:
            batch.backprop(batch.vectors.grad)


_DEFAULT_FOLDING = ["".join(map(chr, own.tolist())) for own in DEFAULT.to_arrays().values()]
DEFAULT_CONFIG = {"compiled": True, "model": {"@architectures": "spacy_synsem.BigramEncoder.v1"}}


@Language.factory("synsem_encoder", default_config=DEFAULT_CONFIG)
def make_encoder(nlp: Language, name: str, model: Model, compiled: bool) -> Encoder:
    return Encoder(nlp.vocab, name, model, compiled)
