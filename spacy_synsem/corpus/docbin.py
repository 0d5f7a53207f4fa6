"""Corpora as DocBin files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.training.corpus import walk_corpus
from spacy.vocab import Vocab

from .files import written_whole


def write_docs(docs: Iterable[Doc], path: Path) -> int:
    corpus = DocBin(docs=docs, store_user_data=True)
    with written_whole(path) as temporary:
        corpus.to_disk(temporary)
    return len(corpus)


def read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """The Docs of one `.spacy` file, or of all those in a folder."""
    path.stat()
    for file in walk_corpus(path, ".spacy") if path.is_dir() else [path]:
        try:
            corpus = DocBin(store_user_data=True).from_disk(file)
        except ValueError:
            raise ValueError(f"{file} is not a whole DocBin file.") from None
        yield from corpus.get_docs(vocab)
