"""The corpus reader and the batcher that `spacy train` uses."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from ..corpus.docbin import read_docs
from ..search.sentences import group_by_length
from ..tokens.docs import unsegmented


def create_reader(
    path: Path | None, limit: int = 0, drop_final_stop: float = 0.0, tags: str = "both", relations: bool = True
) -> Callable[[Language], Iterable[Example]]:
    """Examples whose predicted side is not yet segmented, and whose reference keeps its stored facts.

    Treebank sentences nearly all end in a stop, and titles and chat do not: `drop_final_stop` is
    the share of Docs that lose theirs. `tags` and `relations` say which labels the references keep.
    """
    if tags not in ("both", "upos", "xpos"):
        raise ValueError(f"tags is 'both', 'upos' or 'xpos', not {tags!r}.")

    @lru_cache(maxsize=1)  # each component's initialization reads the corpus, and so does training
    def read(nlp: Language) -> tuple[Example, ...]:
        if path is None:
            raise ValueError("The corpus has no path. Pass --paths.train and --paths.dev.")
        chance = random.Random(0)
        docs: Iterable[Doc] = islice(read_docs(Path(path), nlp.vocab), limit or None)
        docs = (_keep_labels(doc, tags, relations) for doc in docs)
        references = (_without_final_stop(doc) if chance.random() < drop_final_stop else doc for doc in docs)
        return tuple(Example(unsegmented(nlp, doc.text), doc) for doc in references)

    return read


def _keep_labels(doc: Doc, tags: str, relations: bool) -> Doc:
    for token in doc if tags != "both" or not relations else ():
        if tags == "upos":
            token.tag = 0
        if tags == "xpos":
            token.pos = 0
        if not relations and token.dep and token.head != token:
            token.dep_ = "dep"
    return doc


def _without_final_stop(doc: Doc) -> Doc:
    if len(doc) < 2 or doc[-1].text not in "。？！" or doc[-1].n_lefts:
        return doc
    shorter = doc[:-1].as_doc()
    shorter.user_data = doc.user_data
    return shorter


def create_batcher(
    size: int, buffer: int = 4000, max_docs: int = 0
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of like length and about `size` characters with padding, or else `max_docs` Docs, in random order."""

    def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
        stream = iter(examples)
        while pool := list(islice(stream, buffer)):
            lengths = [_length(example.reference) for example in pool]
            groups = [part for own in group_by_length(lengths, size) for part in minibatch(own, max_docs or len(own))]
            random.shuffle(groups)
            yield from ([pool[index] for index in group] for group in groups)

    return batches


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0
