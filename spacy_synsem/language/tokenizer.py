"""The tokenizer: the text's rules and the user dictionary. Called by itself, it has the pipeline make the words."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.dictionary_file import read_dictionary
from ..text.constraints import Tokens, atomize
from ..text.dictionary import Dictionary, Entry
from ..tokens.docs import write_docs
from ..tokens.table import FLAGS, START, TokenTable
from .chinese import set_up_language
from .stages import Stage, Text

FORMAT_VERSION = 1


class AtomTokenizer:
    def __init__(self, nlp: Language, unwrap: bool = False) -> None:
        self.unwrap = unwrap
        self.vocab, self.dictionary, self._nlp = nlp.vocab, Dictionary(), nlp
        self._reported_tags: set[str] = set()
        self.made: WeakSet[Doc] = WeakSet()  # the Docs of words that it has given out
        set_up_language(nlp)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"made": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state | {"made": WeakSet()})

    def __call__(self, text: str) -> Doc:
        """The pipeline's words without annotation, as matchers' patterns need. Before training, the atoms."""
        (doc,) = self.pipe([text])
        return doc

    def pipe(self, texts: Iterable[str], batch_size: int = 1000, **_: Any) -> Iterator[Doc]:
        for table, _items in self._stage(self._segmenters()).tables(map(Text, texts), batch_size):
            table.rows[:, :START] = table.rows[:, FLAGS] = 0
            bare = TokenTable(table.text, table.text_starts, table.codes, table.rows, is_segmented=table.is_segmented)
            for doc in write_docs(bare, self.vocab):
                self.made.add(doc)
                yield doc

    def atoms(self, text: str) -> Doc:
        """A Doc of the stretches that no word boundary may cut. It is marked, so that the pipeline segments it."""
        return self._stage([]).atoms(Text(text))

    def atomize(self, texts: Sequence[str]) -> Tokens:
        known = self._known_tags() if self.dictionary else frozenset()
        return atomize(texts, dictionary=self.dictionary, known_tags=known, unwrap=self.unwrap)

    def add_words(self, words: Iterable[str | tuple[str, str]], *, force: bool = False) -> None:
        """Add words, or (word, tag) pairs. They are favoured where they fit, or with `force` always win."""
        pairs = [(word, "") if isinstance(word, str) else word for word in _listed(words)]
        self.dictionary.add(Entry(word, tag, force) for word, tag in pairs)
        if unknown := {tag for _, tag in pairs} - self._known_tags() - self._reported_tags - {""}:
            self._reported_tags |= unknown
            warnings.warn(
                f"The pipeline lacks these dictionary tags, and tags their words itself: {' '.join(sorted(unknown))}",
                stacklevel=2,
            )

    def load_words(self, path: str | Path, *, force: bool = False, encoding: str | None = None) -> None:
        """Add the words of a dictionary file in jieba's or pkuseg's format."""
        self.add_words(read_dictionary(Path(path), self._known_tags(), encoding), force=force)

    def remove_words(self, words: Iterable[str]) -> None:
        self.dictionary.remove(_listed(words))

    def to_bytes(self, **_: Any) -> bytes:
        return srsly.msgpack_dumps({"format": FORMAT_VERSION, "dictionary": sorted(map(tuple, self.dictionary))})

    def from_bytes(self, bytes_data: bytes, **_: Any) -> "AtomTokenizer":
        saved = srsly.msgpack_loads(bytes_data)
        if saved["format"] > FORMAT_VERSION:
            raise ValueError(f"This dictionary has format {saved['format']}. Upgrade spacy-synsem to read it.")
        self.dictionary = Dictionary()
        self.dictionary.add(saved["dictionary"])
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        if self.dictionary:
            Path(path).write_bytes(self.to_bytes())
        else:
            Path(path).unlink(missing_ok=True)

    def from_disk(self, path: str | Path, **_: Any) -> "AtomTokenizer":
        self.dictionary = Dictionary()
        return self.from_bytes(Path(path).read_bytes()) if Path(path).exists() else self

    def _stage(self, components: list[Any]) -> Stage:
        return Stage(components, self.vocab, self.atomize, self.unwrap, self._nlp.max_length, is_last=True)

    def _segmenters(self) -> list[Any]:
        """Our enabled components that bear on the words. If none of them makes words, a disabled one does."""
        makers = [own for _, own in self._nlp.components if getattr(own, "makes_words", False)]
        if not makers or not all(maker.is_trained for maker in makers):  # type: ignore[attr-defined]
            return []
        enabled: list[Any] = [own for _, own in self._nlp.pipeline if getattr(own, "works_on_tables", False)]
        needed = [own for own in enabled if not own.judges_words]
        if not any(own.makes_words for own in needed):
            return makers[:1]
        return needed if any(own.rewrites_words for own in needed) else [own for own in needed if own.makes_words][:1]

    def _known_tags(self) -> frozenset[str]:
        return frozenset().union(*(getattr(own, "tag_names", ()) for _, own in self._nlp.components))


def _listed(words: Iterable[Any]) -> Iterable[Any]:
    if isinstance(words, str):
        raise TypeError(f"Expected a list of words, not the string {words!r}.")
    return words


def create_tokenizer(unwrap: bool = False) -> Callable[[Language], AtomTokenizer]:
    return partial(AtomTokenizer, unwrap=unwrap)
