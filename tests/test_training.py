import shutil

import pytest
import spacy
import torch
from spacy.cli.train import train as spacy_train
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam

from spacy_synsem.corpus.docbin import write_docs
from spacy_synsem.knowledge.facts import KINDS
from spacy_synsem.pipeline.gold import TrainingBatch
from spacy_synsem.text.folding import DEFAULT
from spacy_synsem.tokens.table import SENT_START
from spacy_synsem.training.batching import create_batcher, create_reader

from .helpers import ROOT, TEXTS, analysis, build, gold_analyses, toy_examples, train

NO_GRAPHS = dict.fromkeys(KINDS, "none")


@pytest.fixture(scope="module")
def corpus(untrained, tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "toy.spacy"
    write_docs([example.reference for example in toy_examples(untrained)] * 2, path)
    return path


def encoder_weights(nlp):
    weights = nlp.get_pipe("synsem_encoder").network.weights()
    return torch.cat([torch.tensor(weights[name]).flatten().double() for name in sorted(weights)])


def run_config(config, corpus, output, steps, **more):
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.max_steps": steps, **more}
    overrides["components.synsem_encoder.compiled"] = False
    spacy_train(config, output, overrides={"training.eval_frequency": steps, **overrides})
    return spacy.load(output / "model-last")


@pytest.mark.parametrize("config", sorted(ROOT.glob("configs/paper/*.cfg")), ids=lambda path: path.stem)
def test_the_papers_configs_train(config, corpus, tiny_bert, tmp_path):
    more = {"components.synsem_encoder.model.name": str(tiny_bert)} if config.stem == "synsemgcn" else {}
    if config.stem.startswith("synsemgcn"):
        more |= {f"components.synsem_tagger.{kind}": "pipeline:zh_synsem" for kind in KINDS}
    assert 0 < run_config(config, corpus, tmp_path, 2, **more).meta["performance"]["words_f"] <= 1


def test_scores_are_by_word_and_not_by_character(untrained, trained):
    assert untrained.evaluate(toy_examples(untrained))["words_f"] < 0.8
    scores = trained.evaluate(toy_examples(trained))
    assert [scores[name] for name in ("words_f", "upos_f", "xpos_f", "uas_f", "las_f", "sents_f")] == [1.0] * 6


def test_spacys_own_reader_scores_alike(trained, corpus):
    scores = trained.evaluate(spacy.training.Corpus(corpus)(trained))
    assert [scores[name] for name in ("las_f", "token_acc", "pos_acc", "tag_acc", "dep_uas", "dep_las")] == [1.0] * 6


def test_spacy_evaluate_prints_the_accuracy(trained_folder, corpus, capsys):
    spacy.cli.evaluate(str(trained_folder), corpus, silent=False)
    printed = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert all([name, "100.00"] in printed for name in ("TOK", "TAG", "POS", "UAS", "LAS"))


@pytest.mark.parametrize("exclude", [[], ["synsem_tagger"], ["seq2action_parser"]])
def test_the_encoder_learns_from_whichever_components_do(exclude):
    nlp, optimizer = build(), Adam(0.01)
    before = encoder_weights(nlp)
    nlp.update(toy_examples(nlp), sgd=optimizer, exclude=exclude)  # in this very step
    assert not torch.equal(before, encoder_weights(nlp))


def test_a_frozen_encoder_stays_as_it_is():
    nlp, optimizer = build(), Adam(0.01)
    before = encoder_weights(nlp)
    losses = [nlp.update(toy_examples(nlp), sgd=optimizer, exclude=["synsem_encoder"]) for _ in range(8)]
    assert torch.equal(before, encoder_weights(nlp))
    assert losses[-1]["seq2action_parser"] < losses[0]["seq2action_parser"]


def test_partly_annotated_docs_train_what_they_have():
    def mixed(nlp):
        examples = toy_examples(nlp)
        for example in examples[:4]:
            words = [token.text for token in example.reference]
            example.reference = Doc(nlp.vocab, words=words, spaces=[False] * len(words))
        return examples

    nlp = build(tagger=NO_GRAPHS, examples=mixed)
    train(nlp, examples=mixed)
    found, gold = [analysis(doc) for doc in nlp.pipe(TEXTS)], gold_analyses()
    assert found[4:] == gold[4:]
    assert [[row[0] for row in rows] for rows in found] == [[row[0] for row in rows] for rows in gold]


def test_a_crossing_tree_is_trained_on(trained_folder):
    nlp = spacy.load(trained_folder)
    reference = Doc(nlp.vocab, words=list("我看书了"), heads=[2, 1, 1, 1], deps=["nmod", "ROOT", "obj", "aux"])
    losses = nlp.update([Example(nlp.tokenizer(reference.text), reference)], exclude=["synsem_tagger"])
    assert losses["seq2action_parser"] > 0


@pytest.mark.parametrize("heads", [[1, 2, 0, 3], [0, 0, 3, 3]], ids=["a cycle", "two roots"])
def test_heads_that_are_no_tree_teach_the_parser_nothing(heads):
    nlp = build()
    reference = Doc(nlp.vocab, words=list("我看书了"), heads=heads, deps=["obj"] * 4)
    batch = TrainingBatch.of([reference], DEFAULT)
    batch.table.rows[1:, SENT_START] = -1
    batch.sentences = nlp.get_pipe("synsem_encoder").read(batch.table)
    assert batch.trees()[0].tolist() == []


def test_training_without_stored_facts_says_what_to_do():
    nlp = build()
    examples = toy_examples(nlp)
    examples[0].reference.user_data.clear()
    with pytest.raises(ValueError, match="synsem knowledge"):
        nlp.update(examples)


def test_initializing_the_installed_pipeline_keeps_its_weights():
    nlp = spacy.load("zh_synsem")
    before = encoder_weights(nlp)
    optimizer = nlp.initialize(lambda: toy_examples(nlp))
    assert torch.equal(before, encoder_weights(nlp))
    nlp.update(toy_examples(nlp), sgd=optimizer)
    assert not torch.equal(before, encoder_weights(nlp))


def test_a_pipeline_whose_config_lacks_the_later_settings_loads_unchanged(trained_folder, tmp_path):
    shutil.copytree(trained_folder, tmp_path, dirs_exist_ok=True)
    config = spacy.util.load_config(tmp_path / "config.cfg")
    for name in ("lower_units", "word_list"):
        del config["components"]["synsem_encoder"]["model"][name]
    config.to_disk(tmp_path / "config.cfg", interpolate=False)
    assert [analysis(doc) for doc in spacy.load(tmp_path).pipe(TEXTS)] == gold_analyses()


def test_the_reader_hides_the_words_and_can_drop_final_stops(untrained, corpus):
    examples = create_reader(corpus, limit=8, drop_final_stop=1.0)(untrained)
    assert [example.reference.text for example in examples] == [text[:-1] for text in TEXTS]
    assert [token.text for token in examples[0].predicted] == list("我喜欢音乐")
    assert all(example.reference.user_data for example in examples)


def test_the_batcher_keeps_every_example_within_the_size(untrained):
    examples = toy_examples(untrained)
    batches = list(create_batcher(20, buffer=5)(examples))
    assert sorted(id(example) for batch in batches for example in batch) == sorted(map(id, examples))
    assert all(len(batch) * max(len(example.text) for example in batch) <= 20 for batch in batches)
