"""Storing knowledge in a training corpus."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.attrs import LENGTH
from spacy.cli.train import train
from spacy.tokens import Doc
from spacy.util import minibatch

from ..corpus.docbin import write_docs
from ..evaluation.scoring import is_annotated
from ..knowledge.facts import Facts
from ..knowledge.stored import store_facts
from ..sources.registry import Sources
from ..text.folding import DEFAULT
from ..tokens import UNSEGMENTED
from ..tokens.reading import read_words
from ..tokens.sentences import read_sentences

FOLDS = 2


def add_facts(docs: Sequence[Doc], sources: Sources) -> None:
    for batch in minibatch(docs, 2000) if sources.kinds_by_source() else ():
        table = read_words(batch)
        spans = read_sentences(table, DEFAULT).spans()
        owners = table.text_starts.searchsorted([start for start, _ in spans], "right") - 1
        for name, kinds in sources.kinds_by_source().items():
            gathered = [Facts() for _ in batch]
            found = sources.ask(name, kinds, [table.text[start:end] for start, end in spans])
            for owner, (start, _), facts in zip(owners.tolist(), spans, found, strict=True):
                gathered[owner].extend(facts, start - int(table.text_starts[owner]))
            for doc, facts in zip(batch, gathered, strict=True):
                store_facts(doc, facts, kinds)


def add_drafts(docs: Sequence[Doc], kinds: Sequence[str], config: Path, overrides: Mapping[str, Any], gpu: int) -> None:
    """Draft each fold with a parser trained on the others.

    A parser's drafts of its own training text are nearly perfect, and a tagger would learn to copy them.
    """
    trees, others = [doc for doc in docs if has_tree(doc)], [doc for doc in docs if not has_tree(doc)]
    if len(trees) < FOLDS:
        raise ValueError(f"Drafting needs a corpus of at least {FOLDS} Docs with trees.")
    for fold in range(FOLDS):
        with TemporaryDirectory() as name:
            folder, held_out = Path(name), trees[fold::FOLDS]
            write_docs((doc for number, doc in enumerate(trees) if number % FOLDS != fold), folder / "train.spacy")
            write_docs(held_out[:100], folder / "dev.spacy")
            paths = {"paths.train": str(folder / "train.spacy"), "paths.dev": str(folder / "dev.spacy")}
            train(config, folder, use_gpu=gpu, overrides={**overrides, **paths})
            sources = Sources(**dict.fromkeys(kinds, f"pipeline:{folder / 'model-last'}"))
            add_facts(held_out + others[fold::FOLDS], sources)


def split_paragraphs(docs: Iterable[Doc]) -> list[Doc]:
    """Docs whose sentences are not marked, cut where the pipeline will cut them. Sentences batch with less padding."""
    split = []
    for doc in docs:
        openers = (
            [0]
            if doc.user_data.keys() - {UNSEGMENTED} or is_annotated(doc, "sents_f")
            else read_words([doc]).sentence_bounds()[:-1].tolist()
        )
        split += [_part(doc, a, b) for a, b in pairwise([*openers, len(doc)])] if len(openers) > 1 else [doc]
    return split


def _part(doc: Doc, start: int, end: int) -> Doc:
    part = doc[start:end].as_doc()
    part.user_data.update(doc.user_data)
    return part


def count_characters(docs: Iterable[Doc]) -> int:
    return sum(int(doc.to_array(LENGTH).sum()) for doc in docs)


def has_tree(doc: Doc) -> bool:
    return doc.has_annotation("DEP")
