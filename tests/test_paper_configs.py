"""Each paper's config builds that paper's model."""

import pytest
from spacy.training.initialize import init_nlp
from spacy.util import load_config, registry

from spacy_synsem.corpus.docbin import write_docs
from spacy_synsem.knowledge.facts import KINDS
from spacy_synsem.training.batching import create_reader

from .helpers import ROOT, TEXTS, module_of, toy_examples, train


@pytest.fixture
def corpus(untrained, tmp_path):
    write_docs([example.reference for example in toy_examples(untrained)] * 2, tmp_path / "toy.spacy")
    return str(tmp_path / "toy.spacy")


def initialized(name, corpus, **overrides):
    overrides |= {"paths.train": corpus, "paths.dev": corpus, "components.synsem_encoder.compiled": False}
    nlp = init_nlp(load_config(ROOT / "configs" / "paper" / f"{name}.cfg", overrides))
    return nlp, registry.resolve(nlp.config.interpolate()["training"])


def test_seq2action_has_the_parts_and_sizes_of_section_3_1(corpus):
    nlp, training = initialized("seq2action", corpus)
    encoder, decoder = (module_of(nlp, name) for name in nlp.pipe_names)
    assert [table.weight.shape[1] for table in (encoder.characters, *encoder.ngrams)] == [200] * 4
    assert (encoder.positions.weight.shape[1], encoder.attention.window) == (4 * 200, 2)
    assert [own.hidden_size for lstm in encoder.lstms for own in (*lstm.forwards, *lstm.backwards)] == [200] * 8
    assert (decoder.tags.embedding_dim, decoder.previous_action.embedding_dim) == (200, 200)
    # Four encoder vectors, three tags, three subtrees and the last action.
    assert decoder.history.input_size == 4 * 1600 + 3 * 200 + 3 * 200 + 200
    assert decoder.history.hidden_size == decoder.output.in_features == 400
    assert decoder.output.out_features == 1 + len(nlp.get_pipe("seq2action_parser").tags) + 2  # AP, SH, RL and RR
    assert decoder.dropout.rate == encoder.lstms[0].dropout.rate == 0.33
    optimizer = training["optimizer"]
    assert optimizer.learn_rate == 0.001 and optimizer.L2 and not optimizer.L2_is_weight_decay
    assert [len(batch) for batch in training["batcher"](toy_examples(nlp) * 8)] == [32, 32]


def test_synsemgcn_has_the_parts_and_sizes_of_table_2(corpus, tiny_bert):
    nlp, training = initialized("synsemgcn", corpus, **{"components.synsem_encoder.model.name": str(tiny_bert)})
    encoder, tagger = (module_of(nlp, name) for name in nlp.pipe_names)
    assert all(weight.requires_grad for weight in encoder.parameters())
    assert tagger.gcn.label_counts == [0, 0, 12, 24]  # arcs both ways, constituents and roles
    assert [[own.transform.out_features for own in layer] for layer in tagger.gcn.layers] == [[128] * 4, [768] * 4]
    assert all(own.gate.out_features == 1 for layer in tagger.gcn.layers for own in layer)
    assert tagger.output.in_features == nlp.get_pipe("synsem_encoder").width + 768 and tagger.shared_output is None
    assert (tagger.gcn.dropout.rate, training["optimizer"].learn_rate, training["max_epochs"]) == (0.5, 2e-5, 30)
    assert nlp.get_pipe("synsem_encoder").network.learn_rate_scale == 1
    assert all(tag.upos and not tag.xpos for tag in nlp.get_pipe("synsem_tagger").tags)


def test_the_small_configs_have_the_same_parts(corpus):
    tagger = module_of(initialized("synsemgcn_small", corpus)[0], "synsem_tagger")
    assert tagger.gcn.label_counts == [0, 0, 12, 24] and tagger.shared_output is None
    decoder = module_of(initialized("seq2action_small", corpus)[0], "seq2action_parser")
    assert type(decoder).__name__ == "PaperDecoder" and decoder.history and decoder.subtrees


@pytest.mark.parametrize(("kept", "dropped"), [("upos", "xpos"), ("xpos", "upos")])
def test_upos_and_xpos_train_apart(kept, dropped, corpus):
    settings = {"corpora.train.tags": kept, **{f"components.synsem_tagger.{kind}": "none" for kind in KINDS}}
    nlp, read = initialized("synsemgcn_small", corpus, **settings)[0], create_reader(corpus, tags=kept)
    train(nlp, 40, lambda nlp: list(read(nlp)))
    scores = nlp.evaluate(read(nlp))
    assert (scores[f"{kept}_f"], scores[f"{dropped}_f"]) == (1, None)
    assert not nlp(TEXTS[0]).has_annotation("TAG" if kept == "upos" else "POS")
