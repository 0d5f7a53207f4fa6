"""The compiled core against the PyTorch networks."""

import numpy as np
import pytest
import spacy
import torch

from spacy_synsem.compiled import loading
from spacy_synsem.pipeline import component
from spacy_synsem.text.folding import fold

from .helpers import SMALL_ENCODER, TEXTS, analysis, build, gold_analyses, random_texts, train


@pytest.fixture(params=["best", "portable"])
def core(request, monkeypatch):
    if request.param == "portable":
        monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    core = loading.load_core.__wrapped__()
    assert core, "the core was not built"
    monkeypatch.setattr(component, "load_core", lambda: core)
    return core


def disagreement(nlp, texts, **settings):
    """The share of words that the two paths analyse differently, as rounding decides a near tie."""
    found = []
    for compiled in (False, True):
        nlp.get_pipe("synsem_encoder").compiled = compiled
        docs = enumerate(nlp.pipe(texts, **settings))
        found.append({(n, t.idx, t.text, t.pos_, t.tag_, t.head.idx, t.dep_) for n, doc in docs for t in doc})
    return len(found[0] - found[1]) / len(found[0])


@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(1, 1, 1), (3, 7, 17), (21, 384, 32), (6, 3000, 5)])
def test_linear_layers_are_close_and_rows_are_independent(core, rows, inputs, outputs):
    chance = np.random.default_rng(0)
    weight, bias, x = (chance.normal(size=shape) for shape in ((outputs, inputs), outputs, (rows, inputs)))
    weight[0], weight[-1], x[0] = 1, -1, 1  # the largest sums that there can be
    tolerances = {core.Linear: 0.1, core.WideLinear: 0.02} if core.has_avx2 else {core.Linear: 0.02}
    for kind, tolerance in tolerances.items():
        layer, together, apart = kind(weight, bias), *np.empty((2, rows, outputs), dtype=np.float32)
        layer(x, together)
        for row, result in zip(x, apart, strict=True):
            layer(row[None], result[None])
        assert together == pytest.approx(x @ weight.T + bias, abs=tolerance * inputs**0.5)
        assert np.array_equal(together, apart)


def test_a_transformer_agrees_and_keeps_its_own_layers(core, tiny_bert):
    settings = {"@architectures": "spacy_synsem.TransformerEncoder.v1", "name": str(tiny_bert), "bf16": False}
    encoder, sentences = build(encoder=settings).get_pipe("synsem_encoder"), [fold(text) for text in TEXTS]
    for ours, plain in zip(encoder.run(sentences, compiled=True), encoder.run(sentences, compiled=False), strict=True):
        assert ours == pytest.approx(plain, abs=0.01) and np.array_equal(ours, plain) != core.has_avx2


def test_the_encoder_agrees(core):
    encoder = spacy.load("zh_synsem").get_pipe("synsem_encoder")
    sentences = [fold(text) for text in [*TEXTS * 3, "我", "𠮷" * 50, *filter(None, random_texts(30))]]
    for ours, plain in zip(encoder.run(sentences, compiled=True), encoder.run(sentences, compiled=False), strict=True):
        assert np.abs(ours - plain).mean() < (0.02 if core.has_avx2 else 0.001)


@pytest.mark.parametrize("core", ["portable"], indirect=True)
def test_the_word_list_and_a_narrow_lower_layer_agree(core):
    settings = {**SMALL_ENCODER, "word_list": True, "depth": 2, "lower_units": 5, "character_width": 7}
    encoder, sentences = build(encoder=settings).get_pipe("synsem_encoder"), [fold(text) for text in [*TEXTS, "书"]]
    encoder.network.words.extend([[text[:size], text[size:]] for text in sentences for size in range(1, 8)])
    encoder.network.words.weight.data.normal_()
    for ours, plain in zip(encoder.run(sentences, compiled=True), encoder.run(sentences, compiled=False), strict=True):
        assert ours == pytest.approx(plain, abs=0.003)


def test_the_shipped_pipeline_agrees(core):
    nlp = spacy.load("zh_synsem")
    assert disagreement(nlp, [a[:-1] + "，" + b for a in TEXTS for b in TEXTS]) < (0.02 if core.has_avx2 else 0.004)


@pytest.mark.parametrize(
    ("tagger", "graphs", "parser"),
    [
        ({}, {}, {}),
        ({"gate": False, "gcn_widths": [5]}, {"constituents": "none"}, {"history": False, "head_width": 0}),
        ({"combine": "sum"}, {"arcs": "none"}, {"subtree_features": False, "word_width": 7, "head_weight": 3.0}),
        ({}, {"arcs": "none", "constituents": "none", "roles": "none"}, {"subtree_width": 5, "hidden_width": 9}),
    ],
)
@pytest.mark.parametrize("core", ["portable"], indirect=True)  # random weights are all near ties, too near for bytes
def test_every_switch_agrees_on_random_weights(core, tagger, graphs, parser):
    nlp = build(
        tagger={"model": {"@architectures": "spacy_synsem.GCNTagger.v1", **tagger}, **graphs},
        parser={"model": {"@architectures": "spacy_synsem.Seq2ActionDecoder.v1", **parser}},
    )
    for name in ("synsem_tagger", "seq2action_parser"):
        for parameter in nlp.get_pipe(name).network.parameters():
            parameter.data.normal_(std=1.5 / parameter.shape[-1] ** 0.5)
    texts = [text[:12] for text in random_texts(60)] + TEXTS
    assert disagreement(nlp, texts) < 0.03
    assert disagreement(nlp, texts, disable=["synsem_tagger"]) < 0.03


def test_the_core_follows_the_weights_as_they_train():
    nlp = build()
    before = analysis(nlp(TEXTS[1]))
    train(nlp)
    assert before != analysis(nlp(TEXTS[1])) == gold_analyses()[1]


def test_without_a_core_pytorch_does_the_work(trained_folder, monkeypatch):
    expected = analysis(spacy.load(trained_folder)(TEXTS[1]))
    monkeypatch.setattr(component, "load_core", lambda: None)
    assert analysis(spacy.load(trained_folder)(TEXTS[1])) == expected
