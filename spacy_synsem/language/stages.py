"""Running components on a table of tokens, so that a run of them builds each Doc only once."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from spacy.attrs import LENGTH, POS, TAG
from spacy.errors import Errors
from spacy.tokens import Doc
from spacy.util import raise_error
from spacy.vocab import Vocab

from ..text.constraints import atomize
from ..tokens import UNSEGMENTED
from ..tokens.docs import KEPT_FLAGS, write_docs
from ..tokens.reading import Atomize, mark_given, read_texts, read_unsegmented, read_words
from ..tokens.table import FLAGS, SENT_START, TokenTable

# Fewer would leave the parser's lanes empty for longer, and more would outgrow the processor's cache.
CHARACTERS_AT_ONCE = 10_000
ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]


class Text(NamedTuple):
    """Raw text with the context that `pipe` was given for it."""

    text: str
    context: Any = None


Item: TypeAlias = Text | Doc


@dataclass
class BatchCache:
    """What components work out for one another, such as vectors and drafts. It lasts for one table."""

    is_last_use: bool = True  # false if more of our components will see these Docs
    values: dict[Hashable, Any] = field(default_factory=dict)

    def get(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self.values:
            self.values[key] = make()
        return self.values[key]


class Annotator(Protocol):
    """What a stage needs of a component."""

    name: str
    makes_words: bool

    def annotate(self, table: TokenTable, cache: BatchCache) -> TokenTable: ...

    def get_error_handler(self) -> ErrorHandler: ...


@dataclass
class Stage:
    """Components that follow one another, as one spaCy component that also takes raw text."""

    components: Sequence[Annotator]
    vocab: Vocab
    atomize: Atomize = atomize
    unwrap: bool = False
    max_length: int = 1_000_000
    # Whether a Doc's words come from the user rather than from an earlier stage. None leaves it to the Doc to show.
    takes_given_words: bool | None = None
    is_last: bool = False
    error_handler: ErrorHandler = raise_error  # for text that cannot be read

    def __call__(self, item: Item) -> Doc:
        docs = list(self.pipe([item]))
        return docs[0] if docs else self.atoms(item)

    def pipe(self, items: Iterable[Item], *, batch_size: int = 1000) -> Iterator[Doc]:
        for table, batch in self.tables(items, batch_size):
            docs = write_docs(table, self.vocab, None if type(batch[0]) is Text else batch)
            for doc, item in zip(docs, batch, strict=True):
                if type(item) is Text:
                    doc._context = item.context
                elif self.takes_given_words is None and self._makes_words:
                    doc.user_data.setdefault(_SEEN, 0)
                yield doc

    def tables(self, items: Iterable[Item], batch_size: int) -> Iterator[tuple[TokenTable, list[Any]]]:
        """Annotated tables, each with its items. An item that fails is handed to the error handler on its own."""
        for batch in batches(items, batch_size, CHARACTERS_AT_ONCE, self._kind):
            pending = [batch]
            while pending:
                own, running = pending.pop(), list[Annotator]()
                try:
                    table = self._annotate(own, running)
                except Exception as error:
                    if len(own) > 1:
                        pending += own[len(own) // 2 :], own[: len(own) // 2]
                    elif running:
                        docs = [self.atoms(own[0])]
                        running[-1].get_error_handler()(running[-1].name, running[-1], docs, error)
                    else:
                        self.error_handler("tokenizer", self, [item for item in own if type(item) is not Text], error)
                else:
                    yield table, own

    @property
    def _makes_words(self) -> bool:
        return any(component.makes_words for component in self.components)

    def _annotate(self, items: list[Any], running: list[Annotator]) -> TokenTable:
        table, parts = self._read(items), []
        for part in table.split(CHARACTERS_AT_ONCE):
            cache = BatchCache(self.is_last)
            for component in self.components:
                running.append(component)
                part = component.annotate(part, cache)
            parts.append(part)
        return parts[0] if len(parts) == 1 else replace(parts[0], rows=np.concatenate([part.rows for part in parts]))

    def _read(self, items: list[Any]) -> TokenTable:
        kind = self._kind(items[0])
        if kind == "text":
            if (longest := max(len(item.text) for item in items)) > self.max_length:
                raise ValueError(Errors.E088.format(length=longest, max_length=self.max_length))
            return read_texts([item.text for item in items], self.atomize)
        if kind == "unsegmented":
            return read_unsegmented(items, self.atomize)
        table = read_words(items, unwrap=self.unwrap)
        if kind == "given":
            mark_given(table.rows)
        return table

    def _kind(self, item: Any) -> str:
        if type(item) is Text:
            return "text"
        if UNSEGMENTED in item.user_data:
            return "unsegmented"
        if self.takes_given_words is not None:
            return "given" if self.takes_given_words else "analysed"
        if not self._makes_words or _SEEN in item.user_data:
            return "analysed"
        return "unsegmented" if _is_cut_by_character(item) else "given"

    def atoms(self, item: Any) -> Doc:
        """A Doc as it is, or a text as a Doc that is marked as unsegmented."""
        if type(item) is not Text:
            return item
        table = self._read([item])
        table.rows[:, SENT_START] = table.rows[:, FLAGS] = 0
        (doc,) = write_docs(table, self.vocab)
        doc._context = item.context
        return doc


# A component that runs on its own leaves this on a Doc, so that the next does not take its words for the user's.
_SEEN = ("._.", KEPT_FLAGS, 0, None)


def _is_cut_by_character(doc: Doc) -> bool:
    """As by the tokenizer of `spacy.blank("zh")`, which components may have been sourced into."""
    lengths, upos, xpos = doc.to_array([LENGTH, POS, TAG]).T
    return not (upos.any() or xpos.any()) and all(doc[index].is_space for index in np.flatnonzero(lengths > 1).tolist())


def batches(
    items: Iterable[Item], size: int, characters: int, kind: Callable[[Item], Hashable] = type
) -> Iterator[list[Item]]:
    """Items of one kind, up to `size` of them or until they have so many characters."""
    batch: list[Item] = []
    total, latest = 0, None
    for item in items:
        if (own := kind(item)) != latest and batch:
            yield batch
            batch, total = [], 0
        batch.append(item)
        total, latest = total + (len(item.text) if type(item) is Text else item[-1].idx if len(item) else 0), own
        if len(batch) >= size or total >= characters:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
