"""The tokenizer: text in, a Doc of atoms out, marked as still to be segmented."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import regex
import srsly
from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc

from ..corpus.dictionary_file import read_dictionary
from ..pipeline.analyser import Analyser
from ..pipeline.reading import mark_unsegmented
from ..text.atoms import Atoms, find_atoms
from ..text.dictionary import Dictionary, Entry
from ..text.hints import Hints
from ..text.sentence import Tag, Wish, grant, longest_apart
from ..text.sentences import sentence_starts

FORMAT_VERSION = 1
_CLUSTER = regex.compile(r"\X")


class AtomTokenizer:
    def __init__(self, nlp: Language) -> None:
        self.vocab, self.dictionary, self._nlp = nlp.vocab, Dictionary(), nlp
        self._reported_tags: set[str] = set()
        self._known: tuple[list[tuple[Analyser, int]], frozenset[str]] = ([], frozenset())

    def __call__(self, text: str) -> Doc:
        _check_encodable(text)
        atoms = find_atoms(text)
        forced, wishes = self._matches(text, atoms) if self.dictionary else ([], [])
        if forced:
            atoms = atoms._replace(starts=sorted({*atoms.starts, *(at for w in forced for at in w[:2])} - {len(text)}))
        hints = Hints.of(text, atoms)
        hints.wishes.extend(wishes)
        starts, words, spaces = _tokens(text, atoms.starts)
        if forced:
            grant(forced, hints.boundaries, hints.tags)
            inside = {offset for start, end, _ in forced for offset in range(start + 1, end)}
            starts = [start for start in starts if start not in inside]
        doc = Doc(self.vocab, words=words, spaces=spaces)
        mark_unsegmented(doc, text, sentence_starts(text, starts), hints)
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

    def _matches(self, text: str, atoms: Atoms) -> tuple[Sequence[Wish], list[Wish]]:
        """Forced words, which may cut any atom but a grapheme cluster, and wishes, which may cut none."""
        if not (matches := self.dictionary.find(text)):
            return [], []
        edges, known = {*atoms.starts, len(text)}, self._known_tags()
        forced: Sequence[Wish] = [
            (last + 1 - size, last + 1, _tag(tag)) for last, (size, tag, force) in matches if force
        ]
        if forced:
            clusters = edges | {cluster.start() for cluster in _CLUSTER.finditer(text)}
            forced = longest_apart([wish for wish in forced if wish[0] in clusters and wish[1] in clusters])
            taken = {offset for start, end, _ in forced for offset in range(start, end)}
            matches = [
                (last, entry) for last, entry in matches if taken.isdisjoint(range(last + 1 - entry[0], last + 1))
            ]
        # A lone character is a wish only for its tag.
        longest = {
            last + 1 - size: (last + 1, tag)
            for last, (size, tag, force) in matches
            if (size > 1 or tag in known) and not force and last + 1 in edges and last + 1 - size in edges
        }
        wishes, reach = [], 0
        for start, (end, tag) in sorted(longest.items()):
            if end > reach:  # a word inside a longer one is no wish of its own
                wishes.append((start, reach := end, _tag(tag if tag in known else "")))
        return forced, wishes


@cache
def _tag(label: str) -> Tag:
    return Tag(upos=label) if label in UNIVERSAL_TAGS else Tag(xpos=label)


def _listed(words: Iterable[Any]) -> Iterable[Any]:
    if isinstance(words, str):
        raise TypeError(f"Expected a list of words, not the string {words!r}.")
    return words


def _tokens(text: str, atom_starts: list[int]) -> tuple[list[int], list[str], list[bool]]:
    """Starts, texts and trailing spaces. As always in spaCy, one space belongs to the token before it."""
    if " " not in text:
        return atom_starts, [text[a:b] for a, b in pairwise([*atom_starts, len(text)])], [False] * len(atom_starts)
    starts: list[int] = []
    words: list[str] = []
    spaces: list[bool] = []
    for start, end in pairwise([*atom_starts, len(text)]):
        if words and text[start] == " ":
            spaces[-1] = True
            start += 1
        if start < end:
            starts.append(start)
            words.append(text[start:end])
            spaces.append(False)
    return starts, words, spaces


def _check_encodable(text: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(
            f"The text holds the lone surrogate U+{ord(text[error.start]):04X} at offset {error.start}, which a Doc "
            "cannot store. It was probably cut in the middle of a character, or decoded with the wrong encoding."
        ) from None


def create_tokenizer() -> Callable[[Language], AtomTokenizer]:
    return AtomTokenizer
