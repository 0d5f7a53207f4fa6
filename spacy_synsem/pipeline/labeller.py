"""Running a gated GCN with a CRF, as the tagger and the entity recogniser do."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..knowledge.graphs import build_graphs, label_counts
from ..language.stages import BatchCache
from ..search import crf
from ..search.sentences import Analysis, Group, Sentences
from .gold import TrainingBatch
from .listener import Listener

Emissions = list[tuple[Group, np.ndarray]]  # for each group, (sentences, longest, 4, tags)


class Labeller(Listener):
    """`cfg["graphs"]` has the kinds of fact that its network was built for."""

    @property
    def transitions(self) -> np.ndarray:
        read = lambda: crf.transition_matrix([self.network.weights()[f"crf.{own}"] for own in crf.PARAMETERS])  # noqa: E731
        return self.network.derived("transitions", read)

    def build_network(self, tag_count: int, kinds: Sequence[str]) -> None:
        self.cfg["graphs"] = list(kinds)
        self.network.build(input_width=self.encoder.width, tag_count=tag_count, label_counts=label_counts(kinds))

    def emissions(self, sentences: Sentences, nodes: np.ndarray, cache: BatchCache) -> Emissions:
        run, kinds = self.runner.run, self.cfg["graphs"]
        return [
            (group, run("emissions", vectors, *build_graphs(nodes, kinds, group)).reshape(*vectors.shape[:2], 4, -1))
            for group, vectors in self.encoder.encode(sentences, cache)
        ]

    def best_paths(self, emissions: Emissions, constraints: crf.Constraints) -> Analysis:
        tags = np.empty(len(constraints.patterns), np.int64)
        for group, own in emissions:
            crf.best_paths(own, self.transitions, group, constraints, tags)
        (starts,) = (tags >= 0).nonzero()
        return Analysis(starts, tags[starts])

    def loss_inputs(
        self, batch: TrainingBatch, numbers: np.ndarray, kinds: Sequence[str], gold: crf.Constraints
    ) -> tuple[Any, ...] | None:
        """For these sentences, with graphs of these kinds from their stored facts."""
        if not len(numbers):
            return None
        (vectors, group), nodes = batch.select(numbers), batch.stored_nodes(kinds, numbers)
        return vectors, build_graphs(nodes, self.cfg["graphs"], group, self.network.host["graph_dropout"]), group, gold
