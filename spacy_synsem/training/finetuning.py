"""Continuing a trained pipeline on a small corpus."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice

from spacy.attrs import POS, TAG
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam, warmup_linear
from tqdm import tqdm

from ..language.loading import load_pipeline
from ..pipeline.encoder import Encoder
from ..pipeline.segmenter import Segmenter
from ..pipeline.tagger import Tagger
from ..sources.registry import DRAFT, Sources
from ..tokens.docs import unsegmented
from .annotating import add_facts, count_characters, split_paragraphs
from .batching import create_batcher
from .completing import complete, reanalyse
from .rehearsal import analyse_rehearsal

_LEARN_RATE = 0.002
_CHARACTERS_A_STEP = 600
_FEWEST_STEPS = 60
_MOST_REHEARSED = 300_000  # characters


def finetune(base: str, docs: Sequence[Doc], rehearsal: Sequence[str] = (), *, epochs: int, gpu: int = -1) -> Language:
    """Each step on the corpus is followed by one on the pipeline's own earlier analysis of other text."""
    fix_random_seed(0)
    nlp, docs = load_pipeline(base, gpu_id=gpu), split_paragraphs(docs)
    segmenters = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, Segmenter)]
    if not segmenters:
        raise ValueError(f"The pipeline {base!r} has neither synsem_tagger nor seq2action_parser.")
    encoder, known = segmenters[0].encoder, segmenters[0].tags
    steps = max(epochs * count_characters(docs) // _CHARACTERS_A_STEP, _FEWEST_STEPS)
    with nlp.select_pipes(enable=[name for name, pipe in nlp.pipeline if isinstance(pipe, Segmenter | Encoder)]):
        corpus = complete(nlp, docs, known)
        old = analyse_rehearsal(nlp, encoder, rehearsal, min(steps * _CHARACTERS_A_STEP // 2, _MOST_REHEARSED))
        for segmenter in segmenters:
            if isinstance(segmenter, Tagger):
                names = segmenter.sources.names.items()
                sources = {kind: f"pipeline:{base}" if name == DRAFT else name for kind, name in names}
                add_facts(corpus.docs + old, Sources(**sources))
            segmenter.add_labels(corpus.tags, corpus.relations)
        for own in {segmenter.encoder for segmenter in segmenters}:
            own.add_ngrams(docs)
        if old and _has_another_tag_set(corpus.docs, {tag.xpos for tag in known}):
            # Rehearsing the old XPOS would give a blend of two tag sets. So learn the new one first, and relabel.
            _train(nlp, [corpus.docs], steps // 2)
            for doc, retagged in zip(old, reanalyse(nlp, old, POS), strict=True):
                doc.from_array([TAG], retagged.to_array([TAG]))
        _train(nlp, [corpus.docs, old], steps)
    return nlp


def _has_another_tag_set(docs: Sequence[Doc], known: set[str]) -> bool:
    return 2 * sum(token.tag_ in known for doc in docs for token in doc) < sum(map(len, docs))


def _train(nlp: Language, corpora: Sequence[Sequence[Doc]], steps: int) -> None:
    rates = list(islice(warmup_linear(_LEARN_RATE, steps // 10, steps), steps + 1))
    optimizer = Adam(rates, beta2=0.95, L2=0.0, use_averages=False)
    streams = [_batches([Example(unsegmented(nlp, doc.text), doc) for doc in docs]) for docs in corpora if docs]
    for batches in tqdm(islice(zip(*streams, strict=True), steps), total=steps, unit=" steps", disable=None):
        for batch in batches:
            nlp.update(batch, sgd=optimizer)
        optimizer.step_schedules()


def _batches(examples: list[Example]) -> Iterator[list[Example]]:
    while True:
        yield from create_batcher(_CHARACTERS_A_STEP)(random.sample(examples, len(examples)))
