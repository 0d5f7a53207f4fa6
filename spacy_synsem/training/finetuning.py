"""Continuing a trained pipeline on a small corpus."""

import random
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice

from spacy.attrs import POS, TAG
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam, warmup_linear
from tqdm import tqdm

from ..backends.transformer import TransformerNetwork
from ..language.loading import load_pipeline
from ..pipeline.encoder import Encoder
from ..pipeline.listener import Listener
from ..pipeline.segmenter import Segmenter
from ..pipeline.tagger import Tagger
from ..sources.registry import DRAFT, NONE, Sources
from ..tokens import UNSEGMENTED
from .annotating import add_facts, count_characters, split_paragraphs
from .batching import create_batcher
from .completing import complete, reanalyse
from .entities import complete_entities, labels_of, relabel_places, teach_labels
from .rehearsal import analyse_rehearsal
from .standards import fit_conventions

_LEARN_RATE, _LEAST_RATE, _TABLE_RATE = 0.001, 0.0001, 0.01
_FULL_RATE_FROM = 50_000  # characters
_CHARACTERS_A_STEP, _REHEARSED_A_STEP = 600, 1200
_FEWEST_STEPS = 60
_MOST_REHEARSED = 300_000  # characters


def finetune(base: str, docs: Sequence[Doc], rehearsal: Sequence[str] = (), *, epochs: int, gpu: int = -1) -> Language:
    """Each step is on a part of the corpus, and on the pipeline's own earlier analysis of other text."""
    fix_random_seed(0)
    nlp, docs = load_pipeline(base, gpu_id=gpu), split_paragraphs(docs)
    if not (listeners := [own for _, own in nlp.pipeline if isinstance(own, Listener)]):
        raise ValueError(f"The pipeline {base!r} has no synsem_tagger, seq2action_parser or synsem_ner.")
    segmenters, encoder = [own for own in listeners if isinstance(own, Segmenter)], listeners[0].encoder
    known, old_labels = segmenters[0].tags if segmenters else (), _main_labels(nlp)
    steps = max(epochs * count_characters(docs) // _CHARACTERS_A_STEP, _FEWEST_STEPS)
    unsegmented_docs = [doc for doc in docs if UNSEGMENTED in doc.user_data]
    docs = list(fit_conventions(nlp, [doc for doc in docs if UNSEGMENTED not in doc.user_data]))
    with _only(nlp, Segmenter):  # a corpus of characters gets the pipeline's words, within its entities
        docs += nlp.pipe(doc.copy() for doc in unsegmented_docs)
    with _only(nlp, Listener):
        corpus, labels = complete(nlp, docs, known), labels_of(docs)
        old = analyse_rehearsal(nlp, encoder, rehearsal, min(steps * _REHEARSED_A_STEP, _MOST_REHEARSED))
    relabel_places(old, labels)
    teach_labels(nlp, complete_entities(docs, corpus.docs, labels), encoder.name)
    if names := _sources(listeners, base):
        add_facts(corpus.docs + old, Sources(**names))
    for segmenter in segmenters:
        segmenter.add_labels(corpus.tags, corpus.relations)
    for own in {listener.encoder for listener in listeners}:
        own.add_ngrams(docs)
    rate = _LEARN_RATE
    if _main_labels(nlp) <= old_labels and not isinstance(encoder.network, TransformerNetwork):
        # A few corrections go mostly into their own n-grams' rows, which leaves other text as it was.
        rate = min(max(_LEARN_RATE * (count_characters(docs) / _FULL_RATE_FROM) ** 0.5, _LEAST_RATE), _LEARN_RATE)
        encoder.network.table_rate_scale = _TABLE_RATE / rate
    with _only(nlp, Listener):
        if old and _has_another_tag_set(corpus.docs, {tag.xpos for tag in known}):
            # Rehearsing the old XPOS would give a blend of two tag sets. So learn the new one first, and relabel.
            _train(nlp, corpus.docs, [], steps // 2, rate)
            for doc, retagged in zip(old, reanalyse(nlp, old, POS), strict=True):
                doc.from_array([TAG], retagged.to_array([TAG]))
        _train(nlp, corpus.docs, old, steps, rate)
    return nlp


def _only(nlp: Language, kind: type) -> AbstractContextManager[object]:
    return nlp.select_pipes(disable=[name for name, own in nlp.pipeline if not isinstance(own, kind | Encoder)])


def _main_labels(nlp: Language) -> set[tuple[str, str]]:
    """Without subtypes, which corrected default output may bring and which cost little to learn."""
    listeners = {name: own for name, own in nlp.pipeline if isinstance(own, Listener)}
    return {(name, label.partition(":")[0] or label) for name, own in listeners.items() for label in own.labels}


def _sources(listeners: Sequence[Listener], base: str) -> dict[str, str]:
    """Where the facts come from that the graphs are built of. The base pipeline stands in for drafts."""
    names = {kind: DRAFT for own in listeners for kind in own.cfg.get("graphs", ())}
    for tagger in (own for own in listeners if isinstance(own, Tagger)):
        names |= {kind: name for kind, name in tagger.sources.names.items() if name != NONE}
    return {kind: f"pipeline:{base}" if name == DRAFT else name for kind, name in names.items()}


def _has_another_tag_set(docs: Sequence[Doc], known: set[str]) -> bool:
    return bool(known) and 2 * sum(token.tag_ in known for doc in docs for token in doc) < sum(map(len, docs))


def _train(nlp: Language, docs: Sequence[Doc], rehearsed: Sequence[Doc], steps: int, rate: float) -> None:
    rates = list(islice(warmup_linear(rate, steps // 10, steps), steps + 1))
    optimizer = Adam(rates, beta2=0.95, L2=0.0, use_averages=False)
    streams = [_batches(own, size) for own, size in ((docs, _CHARACTERS_A_STEP), (rehearsed, _REHEARSED_A_STEP)) if own]
    for batches in tqdm(islice(zip(*streams, strict=True), steps), total=steps, unit=" steps", disable=None):
        for batch in batches:
            nlp.update(batch, sgd=batch is batches[-1] and optimizer)  # type: ignore[arg-type]
        optimizer.step_schedules()


def _batches(docs: Sequence[Doc], size: int) -> Iterator[list[Example]]:
    examples = [Example(doc, doc) for doc in docs]  # our components read only the reference
    while True:
        yield from create_batcher(size)(random.sample(examples, len(examples)))
