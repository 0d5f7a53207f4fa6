"""Corpora as DocBin files, and the reader and batcher that `spacy train` uses."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.vocab import Vocab

from ..nn.padding import group_by_length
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


def create_reader(
    path: Path | None, limit: int = 0, drop_final_stop: float = 0.0
) -> Callable[[Language], Iterable[Example]]:
    """Examples whose predicted side is not yet segmented, and whose reference keeps its stored facts.

    Treebank sentences nearly all end in a stop, and titles and chat do not: `drop_final_stop` is
    the share of Docs that lose theirs.
    """

    @lru_cache(maxsize=1)  # each component's initialization reads the corpus, and so does training
    def read(nlp: Language) -> tuple[Example, ...]:
        if path is None:
            raise ValueError("The corpus has no path. Pass --paths.train and --paths.dev.")
        chance = random.Random(0)
        docs = islice(read_docs(Path(path), nlp.vocab), limit or None)
        references = (_without_final_stop(doc) if chance.random() < drop_final_stop else doc for doc in docs)
        return tuple(Example(nlp.tokenizer(doc.text), doc) for doc in references)

    return read


def _without_final_stop(doc: Doc) -> Doc:
    if len(doc) < 2 or doc[-1].text not in "。？！" or doc[-1].n_lefts:
        return doc
    shorter = doc[:-1].as_doc()
    shorter.user_data = doc.user_data
    return shorter


def create_batcher(size: int, buffer: int = 4000) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of like length and about `size` characters with padding, in random order."""

    def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        stream = iter(examples)
        while pool := list(islice(stream, buffer)):
            lengths = [sum(map(len, eg.reference)) for eg in pool]
            groups = list(group_by_length(lengths, size))
            random.shuffle(groups)
            yield from ([pool[index] for index in group] for group in groups)

    return batches
