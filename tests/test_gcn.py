import math

import numpy as np
import pytest
import torch

from spacy_synsem.knowledge.derive import derive_facts
from spacy_synsem.knowledge.facts import CONSTITUENTS, KINDS, ROLES, Facts
from spacy_synsem.knowledge.graphs import build_graphs, nodes_of_facts, nodes_of_words
from spacy_synsem.nn.gcn import GatedGCN
from spacy_synsem.search.sentences import Group

from .helpers import build, module_of, sentences_of, toy_examples, train

BRIDGE = (
    "武汉市长江大桥建成",
    [(0, 3), (3, 5), (5, 7), (7, 9)],
    [("PROPN", "NNP"), ("PROPN", "NNP"), ("NOUN", "NN"), ("VERB", "VV")],
    [2, 2, 3, 3],
    ["nmod", "nmod", "nsubj", "ROOT"],
)
CHINA = (
    "他将来中国。",
    [(0, 1), (1, 2), (2, 3), (3, 5), (5, 6)],
    [("PRON", "PRP"), ("ADV", "RB"), ("VERB", "VV"), ("PROPN", "NNP"), ("PUNCT", ".")],
    [2, 2, 2, 2, 2],
    ["nsubj", "advmod", "ROOT", "obj", "punct"],
)


def neighbours(nlp, text, facts):
    """For each graph, the nodes from which each character has an edge."""
    sentences, characters = sentences_of(nlp, text), list("".join(text.split()))
    graphs = build_graphs(nodes_of_facts(sentences, [(facts, 0, len(text))]), KINDS, sentences.groups(99)[0])
    edges = [(graph[0] > 0) & ~np.eye(graph.shape[1], dtype=bool) for graph in graphs]
    assert (edges[0] == edges[1].T).all() and all((own == own.T).all() for own in edges[2:])
    return [
        ["".join(np.array([*labels, *characters])[row]) for row in own[len(labels) :]]
        for own, labels in zip(edges, ((), (), CONSTITUENTS, ROLES), strict=True)
    ]


def facts_of(text, spans, *columns):
    return derive_facts(spans, [text[start:end] for start, end in spans], *columns)


def test_the_graphs_of_the_papers_bridge(untrained):
    incoming, outgoing, constituents, roles = neighbours(untrained, BRIDGE[0], facts_of(*BRIDGE))
    assert incoming == ["大桥"] * 5 + ["建成"] * 2 + [""] * 2
    assert outgoing == [""] * 5 + ["武汉市长江"] * 2 + ["大桥"] * 2
    assert constituents == ["NP"] * 7 + ["VP"] * 2
    assert roles == ["A0"] * 7 + ["ROOT"] * 2


def test_the_graphs_of_the_papers_case_study(untrained):
    incoming, outgoing, constituents, roles = neighbours(untrained, CHINA[0], facts_of(*CHINA))
    assert incoming == ["来", "来", "", "来", "来", "来"]
    assert outgoing == ["", "", "他将中国。", "", "", ""]
    assert constituents == ["NP", "ADVP", "VP", "NP", "NP", ""]
    assert roles == ["A0", "ADV", "ROOT", "A1", "A1", ""]


def test_facts_are_laid_over_white_space_by_offset(untrained):
    facts = Facts([(0, 1, 3), (3, 5, 3)], [(0, 1, "NP"), (3, 5, "IP")], [(0, 5, "A0"), (3, 5, "ROOT")])
    assert neighbours(untrained, "他  来了", facts) == [
        ["来了", "", ""],
        ["", "他", "他"],
        ["NP", "", ""],
        ["A0", "A0ROOT", "A0ROOT"],
    ]


def test_the_graphs_are_normalized_as_in_the_paper_whatever_the_padding():
    chance, bounds = np.random.default_rng(0), np.array([0, 9, 10, 16])
    starts = np.array([0, 2, 3, 7, 9, 10, 13, 14])
    heads = np.array([2, 2, 2, 0, 4, 6, 6, 5])
    nodes = nodes_of_words(starts, np.append(starts[1:], 16), heads, *chance.integers(0, 2**12, (2, 8)))
    graphs = build_graphs(nodes, KINDS, Group.of(bounds, np.arange(3)))
    for row, own in enumerate(np.split(nodes, bounds[1:-1])):
        incoming = own[:, 1, None] == own[:, 0]
        members = [own[:, column, None] >> np.arange(count) & 1 for column, count in ((2, 12), (3, 24))]
        labelled = [np.block([[0 * m.T @ m, m.T], [m, 0 * m @ m.T]]) for m in members]
        for graph, edges in zip(graphs, (incoming, incoming.T, *labelled), strict=True):
            looped, expected = edges + np.eye(len(edges)), np.zeros_like(graph[row])
            expected[: len(edges), : len(edges)] = looped / np.sqrt(np.outer(looped.sum(1), looped.sum(1)))
            assert graph[row] == pytest.approx(expected)


def test_a_layer_against_a_hand_computed_one():
    gcn = GatedGCN(input_width=1, widths=[1], label_counts=[0, 1], gate=True, dropout=0).requires_grad_(False)
    for convolution, weight, gate in zip(gcn.layers[0], (2.0, -1.0), (0.0, math.log(3)), strict=True):
        convolution.transform.weight.fill_(weight)
        convolution.gate.weight.fill_(gate)
        convolution.gate.bias.fill_(0)
    gcn.labels[1].fill_(4.0)
    from_second_to_first = torch.tensor([[[1 / 2, 1 / math.sqrt(2)], [0, 1]]])
    second_has_label = torch.tensor([[[1 / 2, 0, 1 / 2], [0, 1, 0], [1 / 2, 0, 1 / 2]]])
    output = gcn(torch.tensor([[[1.0], [2.0]]]), [from_second_to_first, second_has_label])
    first = 1 / 2 * 2 * (1 / 2 + 2 / math.sqrt(2)) + 3 / 4 * -1
    second = max(0, 1 / 2 * 2 * 2 + 9 / 10 * -1 * (2 / 2 + 4 / 2))
    assert output.flatten().tolist() == pytest.approx([first, second])


@pytest.mark.parametrize("combine", ["concatenate", "sum"])
def test_every_graph_changes_the_scores_and_gets_gradients(combine):
    nlp = build(tagger={"model": {"@architectures": "spacy_synsem.GCNTagger.v1", "combine": combine}})
    tagger = nlp.get_pipe("synsem_tagger")
    vectors, graphs, *gold = tagger.training_inputs(tagger.encoder.training_batch(toy_examples(nlp)))
    network, graphs = module_of(nlp, "synsem_tagger"), list(map(torch.tensor, graphs))
    scores = network.emissions(vectors, *graphs)
    for emptied in range(4):
        others = [graph * (number != emptied) for number, graph in enumerate(graphs)]
        assert not torch.allclose(scores, network.emissions(vectors, *others))
    network.loss(vectors, graphs, *gold).backward()
    parameters = dict(network.gcn.named_parameters())
    assert sum("gate.weight" in name for name in parameters) == 8
    assert all(parameter.grad.any() for parameter in parameters.values() if parameter.numel())


def test_graphs_and_gate_can_be_switched_off():
    model = {"@architectures": "spacy_synsem.GCNTagger.v1", "gate": False}
    nlp = build(tagger={"arcs": "none", "roles": "none", "model": model})
    train(nlp, 1)
    names = [name for name, _ in module_of(nlp, "synsem_tagger").gcn.named_parameters()]
    assert names == ["labels.0", "layers.0.0.transform.weight", "layers.1.0.transform.weight"]
