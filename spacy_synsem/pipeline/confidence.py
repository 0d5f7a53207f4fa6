"""The `synsem_confidence` component: how sure the pipeline is of each word, tag and head."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.vocab import Vocab

from ..language.extensions import register_extensions
from ..language.stages import BatchCache
from ..search import crf
from ..search.sentences import FORBIDDEN, FORCED, Sentences
from ..text.constraints import atomize
from ..text.tag_constraint import TagConstraint
from ..tokens.sentences import word_starts
from ..tokens.table import DEP, END, POS, START, TAG, TokenTable
from .component import TableComponent
from .encoder import Encoder
from .listener import Linked
from .parser import Parser
from .tagger import Tagger

EXTENSIONS = ("word_confidence", "tag_confidence", "head_confidence")


class Confidence(Linked, TableComponent):
    """Asks the networks, with the words left open, what they think of the table's analysis.

    A word is as likely as its least likely character. A tag or a head is right only on the right word.
    """

    judges_words = True

    def __init__(self, vocab: Vocab, name: str, tagger: str, parser: str) -> None:
        super().__init__(vocab, name)
        self.partner_names, self.partners = {"tagger": tagger, "parser": parser}, {}

    def listen_to(self, encoder: Encoder) -> bool:
        return True

    def meet(self, other: Any) -> None:
        for role, kind in (("tagger", Tagger), ("parser", Parser)):
            if isinstance(other, kind):
                self.link(role, other)

    def annotate(self, table: TokenTable, cache: BatchCache) -> TokenTable:
        tagger: Tagger = self.partner("tagger", "for words and tags")
        sentences = tagger.encoder.read(table)
        if not len(sentences):
            return table
        starts = word_starts(sentences)
        rows = sentences.tokens[starts]
        as_word, as_tag = self._word_probabilities(tagger, table, sentences, starts, cache)
        offsets, parser = table.rows[rows, START].tolist(), self.partners.get("parser")
        columns = [as_word, as_tag]
        if parser and parser.network.host["selects_heads"] and table.rows[rows, DEP].all():
            heads = starts[rows.searchsorted(table.heads()[rows]).clip(max=len(rows) - 1)]
            columns.append(as_word * _head_probabilities(parser, sentences, starts, heads, cache))
        for name, column in zip(EXTENSIONS, columns, strict=False):
            table.extensions.setdefault(name, {}).update(zip(offsets, column.tolist(), strict=True))
        return table

    def _word_probabilities(
        self, tagger: Tagger, table: TokenTable, sentences: Sentences, starts: np.ndarray, cache: BatchCache
    ) -> tuple[np.ndarray, np.ndarray]:
        opens = sentences.boundaries >= FORCED
        places = 2 * opens + np.append(opens[1:], True)
        is_tag = (table.rows[sentences.tokens[starts], None, POS : TAG + 1] == tagger.tag_ids).all(2)
        tags = is_tag.argmax(1)[opens.cumsum() - 1]
        opened, constraints = _opened(table, sentences)
        free = crf.Constraints(opened.boundaries, opened.patterns, tagger.allowed_labels(constraints))
        by_position = np.empty((2, len(opens)), np.float32)
        for group, emissions in tagger.graph_emissions(table, opened, constraints, cache):
            positions = group.positions[group.inside]
            own = crf.label_probabilities(emissions, tagger.transitions, group, free)[
                *group.inside.nonzero(), places[positions]
            ]
            by_position[:, positions] = own.sum(1), own[np.arange(len(own)), tags[positions]]
        as_word, as_tag = np.minimum.reduceat(by_position, starts, 1).clip(0, 1)
        return as_word, np.minimum(as_word, as_tag) * is_tag.any(1)


def _opened(table: TokenTable, sentences: Sentences) -> tuple[Sentences, list[TagConstraint]]:
    """With only the constraints of the text itself, and of those none that rules out the words as they stand."""
    first = table.rows[0, START]
    edges = [*table.rows[table.sentence_bounds()[:-1], START].tolist(), table.rows[-1, END]]
    atoms = atomize([table.text[start:end] for start, end in itertools.pairwise(edges)])
    own = atoms.starts.searchsorted(sentences.offsets - first, "right") - 1
    opens_atom = atoms.starts[own] == sentences.offsets - first
    boundaries = np.where(opens_atom, FORCED * atoms.boundaries[own], FORBIDDEN).astype(np.float32)
    boundaries[boundaries == -sentences.boundaries] = 0
    boundaries[sentences.bounds[:-1]] = FORCED
    return replace(sentences, boundaries=boundaries, patterns=atoms.tags[own]), atoms.tag_constraints


def _head_probabilities(
    parser: Parser, sentences: Sentences, starts: np.ndarray, heads: np.ndarray, cache: BatchCache
) -> np.ndarray:
    wanted, found = np.arange(len(sentences.codes)), np.empty(len(sentences.codes), np.float32)
    wanted[starts] = heads
    for group, probabilities in parser.head_probabilities(sentences, cache):
        columns = (wanted[group.positions] - group.firsts[:, None]).clip(0, group.lengths[:, None] - 1)
        found[group.positions[group.inside]] = np.take_along_axis(probabilities, columns[..., None], 2)[group.inside, 0]
    return found[starts].clip(0, 1)


@Language.factory(
    "synsem_confidence",
    default_config={"tagger": "synsem_tagger", "parser": "seq2action_parser"},
    assigns=[f"token._.{name}" for name in EXTENSIONS],
)
def make_confidence(nlp: Language, name: str, tagger: str, parser: str) -> Confidence:
    register_extensions()
    return Confidence(nlp.vocab, name, tagger, parser)
