"""Components that run a network on the encoder's vectors."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import srsly
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_config, registry
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..backends.network import Runner
from .component import NetworkComponent, OnTables
from .encoder import Encoder
from .gold import TrainingBatch


class Linked:
    """A component that uses others, each in a role. The encoder introduces them as spaCy links the pipeline."""

    name: str
    partner_names: dict[str, str]
    partners: dict[str, Any]

    def partner(self, role: str, purpose: str) -> Any:
        if role not in self.partners:
            name = self.partner_names[role]
            raise ValueError(f"'{self.name}' needs the component '{name}' {purpose}, and the pipeline has none.")
        return self.partners[role]

    def link(self, role: str, component: Any) -> bool:
        """Use the component of the configured name, or else, as after a renaming, the first that fits."""
        if role not in self.partners or component.name == self.partner_names[role]:
            self.partners[role] = component
        return self.partners[role] is component

    def meet(self, other: Any) -> None:
        """Called with each other component that the encoder has linked."""


class Listener(Linked, OnTables, NetworkComponent):
    """It keeps hold of the components that it uses. If it is saved in a pipeline that lacks one, it saves a copy."""

    # How to make each component that it may use, from the vocabulary, a name and a model.
    PARTNERS: ClassVar[dict[str, Callable[..., Any]]] = {"encoder": partial(Encoder, compiled=True)}

    def __init__(self, vocab: Vocab, name: str, model: Model, encoder: str) -> None:
        super().__init__(vocab, name, model)
        self.partner_names, self.partners = {"encoder": encoder}, dict[str, Any]()

    @property
    def encoder(self) -> Encoder:
        return self.partner("encoder", "to encode the text")

    @property
    def runner(self) -> Runner:
        return self.network.runner()

    def listen_to(self, encoder: Encoder) -> bool:
        is_linked = self.link("encoder", encoder)
        self.network.is_compiled = self.encoder.network.is_compiled
        return is_linked

    def build(self, examples: list[Example]) -> None:
        """Collect the labels, and build the network."""
        raise NotImplementedError

    def training_inputs(self, batch: TrainingBatch) -> tuple[Any, ...] | None:
        """The arguments of the network's loss, or None if the batch has nothing to teach it."""
        raise NotImplementedError

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        if not self.is_trained:
            self.encoder.initialize(get_examples)
            self.build(list(get_examples()))

    def update(
        self, examples: Iterable[Example], *, drop: float = 0.0, sgd: Optimizer | None = None, losses: Any = None
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        batch = self.encoder.training_batch(examples if isinstance(examples, list) else list(examples))
        if len(batch.sentences) and (inputs := self.training_inputs(batch)):
            loss, backprop = self.model.begin_update(("loss", *inputs))
            count = 1 if self.network.host.get("loss_is_mean") else len(batch.sentences.codes)
            backprop(loss.new_tensor(1 / count))
            losses[self.name] += loss.item() / count
        if sgd is not None:
            self.finish_update(sgd)
        return losses

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path, exclude=exclude)
        config = Path(path).parent / "config.cfg"  # which spaCy has written by now
        present = load_config(config)["nlp"]["pipeline"] if config.is_file() else None
        for role, partner in self.partners.items() if present is not None else ():
            # Without its encoder, a pipeline has nothing to link the others.
            if role in self.PARTNERS and not {partner.name, self.encoder.name} <= set(present or ()):
                NetworkComponent.to_disk(partner, Path(path, role), exclude=["vocab"])
                srsly.write_json(Path(path, role, "architecture.json"), partner.network.config)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Any:
        super().from_disk(path, exclude=exclude)
        for role, create in self.PARTNERS.items():
            if role not in self.partners and (file := Path(path, role, "architecture.json")).is_file():
                model = registry.resolve({"model": srsly.read_json(file)})["model"]
                self.partners[role] = create(self.vocab, f"{self.name}.{role}", model)
                self.partners[role].from_disk(file.parent, exclude=["vocab"])
        for listener in (self, *self.partners.values()) if "encoder" in self.partners else ():
            if listener is self or (isinstance(listener, Listener) and "encoder" not in listener.partners):
                listener.listen_to(self.encoder)
        return self
