"""The tokenizer: text in, a Doc of atoms out, marked as still to be segmented."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.dictionary_file import read_dictionary
from ..pipeline.analyser import Analyser
from ..pipeline.reading import mark_unsegmented
from ..text.constraints import atomize
from ..text.dictionary import Dictionary, Entry
from ..text.hints import Hints

FORMAT_VERSION = 1


class AtomTokenizer:
    def __init__(self, nlp: Language, unwrap: bool = False) -> None:
        self.unwrap = unwrap
        self.vocab, self.dictionary, self._nlp = nlp.vocab, Dictionary(), nlp
        self._reported_tags: set[str] = set()
        self._known: tuple[list[tuple[Analyser, int]], frozenset[str]] = ([], frozenset())

    def __call__(self, text: str) -> Doc:
        tokens = atomize([text], dictionary=self.dictionary, known_tags=self._known_tags(), unwrap=self.unwrap)
        starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
        words = [text[start:end] for start, end in zip(starts, ends, strict=True)]
        doc = Doc(
            self.vocab, words=words, spaces=[end < at for end, at in zip(ends, [*starts, len(text)][1:], strict=True)]
        )
        mark_unsegmented(doc, text, tokens.starts[tokens.opens_sentence].tolist(), Hints.of(text, tokens))
        return doc

    def pipe(self, texts: Iterable[str], **_: Any) -> Iterator[Doc]:
        return map(self, texts)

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

    def _known_tags(self) -> frozenset[str]:
        analysers = [pipe for _, pipe in self._nlp.components if isinstance(pipe, Analyser)]
        counts = [(analyser, len(analyser.cfg["tags"])) for analyser in analysers]  # tags are only ever added
        if counts != self._known[0]:
            self._known = counts, frozenset(filter(None, (label for a in analysers for tag in a.tags for label in tag)))
        return self._known[1]


def _listed(words: Iterable[Any]) -> Iterable[Any]:
    if isinstance(words, str):
        raise TypeError(f"Expected a list of words, not the string {words!r}.")
    return words


def create_tokenizer(unwrap: bool = False) -> Callable[[Language], AtomTokenizer]:
    return partial(AtomTokenizer, unwrap=unwrap)
