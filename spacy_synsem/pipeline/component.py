"""What our components share: each is a function on a table of tokens, and some hold a network."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.pipeline import Pipe, TrainablePipe
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model

from ..backends.network import Network
from ..backends.saved import DamagedError, unpack
from ..language.stages import BatchCache, Stage
from ..tokens.table import TokenTable


class OnTables:
    """In our own Language a run of these builds each Doc once. Anywhere else, each builds its own."""

    vocab: Vocab
    works_on_tables = True
    makes_words = False  # out of atoms
    rewrites_words = False  # that another component has made
    judges_words = False  # as the networks made them, so it runs before any component that rewrites them

    def annotate(self, table: TokenTable, cache: BatchCache) -> TokenTable:
        """The table with this component's annotation. It may change the one that it is given."""
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        """The annotated Doc, which is a new one if its words have changed."""
        return Stage([self], self.vocab)(doc)  # type: ignore[list-item]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return Stage([self], self.vocab).pipe(stream, batch_size=batch_size)  # type: ignore[list-item]


class TableComponent(OnTables, Pipe):
    """A component without weights."""

    def __init__(self, vocab: Vocab, name: str) -> None:
        self.vocab, self.name = vocab, name


class NetworkComponent(TrainablePipe):
    def __init__(self, vocab: Vocab, name: str, model: Model) -> None:
        super().__init__(vocab, model, name)

    @property
    def network(self) -> Network:
        network = self.model.shims[0]
        assert isinstance(network, Network)
        return network

    @property
    def is_trained(self) -> bool:
        return self.network.is_built

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Any:
        file = Path(path, "model")
        super().from_disk(path, exclude=[*exclude, "model"])
        try:
            if "model" not in exclude:
                self.model.from_dict(unpack(file.read_bytes()))
        except DamagedError:
            raise ValueError(f"{file} is damaged. Install or copy the pipeline again.") from None
        return self
