"""What all three components share: batching Docs, and holding a wrapped network."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from types import ModuleType
from typing import Any, TypeVar

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from thinc.api import Model

from ..compiled.loading import load_core
from .wrapping import shim_of

_IMPORTING_PROCESS = os.getpid()

Found = TypeVar("Found")


class Component(TrainablePipe):
    def __init__(self, nlp: Language, name: str, model: Model) -> None:
        super().__init__(nlp.vocab, model, name)
        self.nlp = nlp  # to find the other components by name, when they are needed

    @property
    def network(self) -> Any:
        return shim_of(self.model).network

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    @property
    def characters_at_once(self) -> int:
        raise NotImplementedError

    def compile(self, core: ModuleType) -> Any:
        """A callable that predicts as the model does, or None if the core has no such network."""
        raise NotImplementedError

    def run(self, *arguments: Any, compiled: bool) -> Any:
        shim = shim_of(self.model)
        if compiled and self.device.type == "cpu" and (core := load_core()):
            with torch.no_grad():
                shim.compiled = shim.compiled or self.compile(core)
                if shim.compiled:
                    return shim.compiled(*arguments)
        return self.model.predict(arguments)

    def annotate(self, docs: Sequence[Doc]) -> list[Doc]:
        """The annotated Docs, which are new ones where the words have changed."""
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        with one_thread_if_forked():
            return self.annotate([doc])[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        stream = iter(stream)
        while docs := _next_batch(stream, batch_size, self.characters_at_once):
            try:
                with one_thread_if_forked():
                    annotated = self.annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from annotated


def find_component(nlp: Language, name: str, kind: type[Found], needed_by: str, role: str) -> Found:
    """A component of the pipeline, even if it is disabled."""
    found = nlp.get_pipe(name) if name in nlp.component_names else None
    if not isinstance(found, kind):
        raise ValueError(f"'{needed_by}' needs the component '{name}' {role}, and the pipeline has none.")
    return found


def _next_batch(stream: Iterator[Doc], size: int, most_characters: int) -> list[Doc]:
    docs, characters = [], 0
    for doc in islice(stream, size):
        docs.append(doc)
        characters += doc[-1].idx + 1 if len(doc) else 0
        if characters >= most_characters:
            break
    return docs


@contextmanager
def one_thread_if_forked() -> Iterator[None]:
    """OpenMP's threads do not survive a fork, and a child that waits for them hangs."""
    if os.getpid() == _IMPORTING_PROCESS:
        yield
        return
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
