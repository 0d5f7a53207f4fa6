"""The tagger's and the parser's networks on the compiled core."""

from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np
import torch

from ..knowledge.graphs import graph_columns
from ..nn.constraints import flat_constraints
from ..nn.heads import DOUBT, SLOPE
from ..nn.parser import ParserNetwork
from ..nn.tagger import TaggerNetwork
from ..nn.transitions import Tree
from ..text.sentence import Sentence, Tag
from .loading import floats, linear, lstm_gates

_OPEN_GATE = 100.0


class CompiledTagger:
    def __init__(self, core: ModuleType, network: TaggerNetwork, kinds: Sequence[str]) -> None:
        graphs = []
        if gcn := network.gcn:
            for number, columns in enumerate(graph_columns(kinds)):
                layers = [_convolution(core, list(layer.children())[number]) for layer in gcn.layers]
                graphs.append(core.Graph(*columns, floats(gcn.labels[number]), layers))
        transitions = network.crf.transitions()
        self._tag = core.Tagger(
            core.GCN(graphs),
            network.sums,
            core.Linear(network.output_weight().numpy(), network.output.bias.numpy()),
            core.CRF(*map(floats, transitions), float(transitions[0].max() - transitions[0].min())),
        )

    def __call__(
        self,
        vectors: Sequence[np.ndarray],
        sentences: Sequence[Sentence],
        tags: Sequence[Tag],
        tables: Sequence[np.ndarray],
        kinds: Sequence[str],
    ) -> list[tuple[list[int], list[int]]]:
        return self._tag(vectors, np.concatenate(tables), *flat_constraints(sentences, tags))


def _convolution(core: ModuleType, convolution: Any) -> Any:
    if convolution.gate:
        return linear(core, convolution.transform, convolution.gate)
    weight = torch.nn.functional.pad(convolution.transform.weight, (0, 0, 0, 1)).numpy()
    return core.Linear(weight, [0.0] * (len(weight) - 1) + [_OPEN_GATE])


class CompiledParser:
    def __init__(self, core: ModuleType, network: ParserNetwork) -> None:
        subtrees = history = heads = None
        if network.subtrees and network.tags:
            cell = network.subtrees
            tables = map(floats, (cell.action_gates.weight, network.tags.weight))
            subtrees = core.Subtrees(linear(core, cell.from_word), linear(core, cell.gates), *tables)
        if network.history and network.previous_action:
            history = core.History(lstm_gates(core, network.history), floats(network.previous_action.weight))
        if (selector := network.heads) and network.head_weight:
            layers = linear(core, selector.project, selector.itself), linear(core, selector.bilinear)
            heads = core.HeadSelector(*layers, floats(selector.distance_scores()), SLOPE, DOUBT)
        self._parse = core.Parser(
            *(linear(core, layer) for layer in (network.project, network.stack, network.output)),
            floats(network.end_of_buffer),
            subtrees,
            history,
            heads,
            network.head_weight,
        )

    def __call__(self, vectors: Sequence[np.ndarray], sentences: Sequence[Sentence], tags: Sequence[Tag]) -> list[Tree]:
        return [Tree(*found) for found in self._parse(vectors, *flat_constraints(sentences, tags))]
