"""The `synsem_confidence` component: how sure the pipeline is of each word, tag and head."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

from ..knowledge.graphs import build_graphs
from ..nn.crf import BEGIN, END, MIDDLE, SINGLE, constraint_scores
from ..nn.padding import group_by_length
from ..text.constraints import atomize
from ..text.hints import Hints
from ..text.sentence import FORCED, Analysis
from .analyser import Task
from .component import find_component, one_thread_if_forked
from .encoder import Workings
from .padded import CELLS_AT_ONCE, pad_group
from .parser import Parser
from .reading import read_analysis, read_layout
from .tagger import Tagger

EXTENSIONS = ("word_confidence", "tag_confidence", "head_confidence")
for _name in EXTENSIONS:
    Token.set_extension(_name, default=None, force=True)


class Confidence:
    """Asks the networks again, with the words left open, what they think of the Doc's analysis."""

    def __init__(self, nlp: Language, name: str, tagger: str, parser: str) -> None:
        self.nlp, self.name, self._tagger_name, self._parser_name = nlp, name, tagger, parser

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            with one_thread_if_forked(), torch.no_grad():
                self._annotate(docs)
            yield from docs

    def _annotate(self, docs: Sequence[Doc]) -> None:
        tagger = find_component(self.nlp, self._tagger_name, Tagger, self.name, "for words and tags")
        parser = find_component(self.nlp, self._parser_name, Parser, self.name, "for heads")
        owners, analyses, pairs = [], [], []
        for doc in docs:
            workings = Workings(tagger.encoder, read_layout(doc))
            hints = Hints.of(workings.layout.text, atomize([workings.layout.text]))
            for sentence in workings.layout.sentences:
                boundaries = hints.boundaries[sentence.offsets]
                boundaries[0] = FORCED
                owners.append(doc)
                analyses.append(read_analysis(doc, sentence))
                pairs.append((workings, replace(sentence, boundaries=boundaries, tags={})))
        tasks = [Task(*pair, vectors) for pair, vectors in zip(pairs, tagger.encoder.vectors(pairs), strict=True)]
        tables, sentences = tagger.node_tables(tasks), [task.sentence for task in tasks]
        numbers = {tag: number for number, tag in enumerate(tagger.tags)}
        for group in group_by_length([len(sentence) for sentence in sentences], CELLS_AT_ONCE):
            vectors, constraints = pad_group(group, [task.vectors for task in tasks], sentences, tagger.tags)
            graphs = build_graphs([tables[index] for index in group], tagger.cfg["graphs"], vectors.device)
            emissions = tagger.network.eval().emissions(vectors, graphs) + constraint_scores(constraints)
            labels = tagger.network.crf.marginals(emissions, constraints.lengths).cpu().numpy()
            heads = parser.network.heads and parser.network.heads(vectors, constraints.lengths).exp().cpu().numpy()
            for row, index in enumerate(group):
                sentence, analysis, doc = sentences[index], analyses[index], owners[index]
                tags = [numbers.get(tag) for tag in analysis.tags]
                found = _confidences(analysis, len(sentence), tags, labels[row], None if heads is None else heads[row])
                starts = tasks[index].workings.layout.starts
                for (start, _), values in zip(sentence.word_offsets(analysis), found, strict=True):
                    token = doc[bisect_right(starts, start) - 1]
                    for name, value in zip(EXTENSIONS, values, strict=True):
                        token._.set(name, value)


def _confidences(
    analysis: Analysis, length: int, tags: list[int | None], labels: np.ndarray, heads: np.ndarray | None
) -> Iterator[tuple[float, float, float | None]]:
    """A word is as likely as its least likely character. A tag or head is right only on the right word."""
    for word, (start, end) in enumerate(zip(analysis.starts, [*analysis.starts[1:], length], strict=True)):
        places = [SINGLE] if end - start == 1 else [BEGIN, *[MIDDLE] * (end - start - 2), END]
        own = labels[np.arange(start, end), places]
        as_word, as_tag = min(1.0, float(own.sum(1).min())), 0.0 if tags[word] is None else own[:, tags[word]].min()
        as_head = None
        if heads is not None and analysis.heads:
            as_head = as_word * float(heads[start, analysis.starts[analysis.heads[word]]])
        yield as_word, min(as_word, float(as_tag)), as_head


@Language.factory(
    "synsem_confidence",
    default_config={"tagger": "synsem_tagger", "parser": "seq2action_parser"},
    assigns=[f"token._.{name}" for name in EXTENSIONS],
)
def make_confidence(nlp: Language, name: str, tagger: str, parser: str) -> Confidence:
    return Confidence(nlp, name, tagger, parser)
