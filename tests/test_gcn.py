import math

import pytest
import torch

from spacy_synsem.knowledge.derive import derive_facts
from spacy_synsem.knowledge.facts import CONSTITUENTS, KINDS, ROLES, Facts
from spacy_synsem.knowledge.graphs import build_graphs, draft_table, node_table
from spacy_synsem.nn.gcn import GatedGCN
from spacy_synsem.pipeline.reading import read_analysis, read_sentences

from .helpers import build, random_texts, toy_examples, train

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
    """For each graph, what each character hears."""
    graphs = build_graphs([node_table(*read_sentences(nlp.tokenizer(text)), facts)], KINDS, torch.device("cpu"))
    assert torch.equal(graphs[0], graphs[1].mT) and all(torch.equal(graph, graph.mT) for graph in graphs[2:])
    characters = list("".join(text.split()))
    return [
        ["".join(nodes[node] for node in row.nonzero()) for row in graph[0, : len(characters)]]
        for graph, nodes in zip(graphs, [characters + list(x) for x in ((), (), CONSTITUENTS, ROLES)], strict=True)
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


def test_a_drafts_table_is_that_of_its_facts(untrained):
    for doc in untrained.pipe(random_texts(100)):
        for sentence in read_sentences(doc):
            draft, first = read_analysis(doc, sentence), sentence.offsets[0]
            spans = [(start - first, end - first) for start, end in sentence.word_offsets(draft)]
            words = [sentence.characters[start:end] for start, end in sentence.word_positions(draft)]
            facts = derive_facts(spans, words, draft.tags, draft.heads, draft.relations)
            assert draft_table(sentence, draft).tolist() == node_table(sentence, facts).tolist()


def test_a_layer_against_a_hand_computed_one():
    gcn = GatedGCN(input_width=1, widths=[1], label_counts=[0, 1], gate=True, dropout=0).requires_grad_(False)
    for convolution, weight, gate in zip(gcn.layers[0], (2.0, -1.0), (0.0, math.log(3)), strict=True):
        convolution.transform.weight.fill_(weight)
        convolution.gate.weight.fill_(gate)
        convolution.gate.bias.fill_(0)
    gcn.labels[1].fill_(4.0)
    first_hears_second = torch.tensor([[[0.0, 1], [0, 0]]])
    second_has_label = torch.tensor([[[0.0, 0, 0], [0, 0, 1], [0, 1, 0]]])
    output = gcn(torch.tensor([[[1.0], [2.0]]]), [first_hears_second, second_has_label])
    first = 1 / 2 * 2 * (1 / 2 + 2 / math.sqrt(2)) + 3 / 4 * -1
    second = max(0, 1 / 2 * 2 * 2 + 9 / 10 * -1 * (2 / 2 + 4 / 2))
    assert output.flatten().tolist() == pytest.approx([first, second])


@pytest.mark.parametrize("combine", ["concatenate", "sum"])
def test_every_graph_changes_the_scores_and_gets_gradients(combine):
    nlp = build(tagger={"model": {"@architectures": "spacy_synsem.GCNTagger.v1", "combine": combine}})
    tagger = nlp.get_pipe("synsem_tagger")
    vectors, graphs, gold = tagger.training_inputs(tagger.encoder.training_batch(toy_examples(nlp)))
    scores = tagger.network.emissions(vectors, graphs)
    for emptied in range(4):
        others = [graph * (number != emptied) for number, graph in enumerate(graphs)]
        assert not torch.allclose(scores, tagger.network.emissions(vectors, others))
    tagger.network.loss(vectors, graphs, gold).backward()
    parameters = dict(tagger.network.gcn.named_parameters())
    assert sum("gate.weight" in name for name in parameters) == 8
    assert all(parameter.grad.any() for parameter in parameters.values() if parameter.numel())


def test_graphs_and_gate_can_be_switched_off():
    model = {"@architectures": "spacy_synsem.GCNTagger.v1", "gate": False}
    nlp = build(tagger={"arcs": "none", "roles": "none", "model": model})
    train(nlp, 1)
    names = [name for name, _ in nlp.get_pipe("synsem_tagger").network.gcn.named_parameters()]
    assert names == ["labels.0", "layers.0.0.transform.weight", "layers.1.0.transform.weight"]
