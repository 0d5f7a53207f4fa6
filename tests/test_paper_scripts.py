"""The scripts behind the papers' tables. test_project.py runs them together."""

import numpy as np
import pytest
from scipy import stats
from spacy.tokens import Doc
from spacy.util import load_config_from_str
from spacy.vocab import Vocab

from scripts.paper.corpus import in_simplified_script
from scripts.paper.experiments import plan_tables
from scripts.paper.report import between_markers, difference, verdict
from scripts.paper.runs import Data, Run
from scripts.paper.vectors import token_lists, train_vectors

from .helpers import ROOT, TEXTS


def counts_of(right):
    """From (seed, text): how many of each text's 100 words are right."""
    right = np.array(right)[..., None]
    return np.stack([right, right * 0 + 100, right * 0 + 100], -1)


def test_where_only_the_seeds_differ_the_interval_is_welchs():
    ours, theirs = [91, 93, 98], [90, 91, 89]
    found = difference(*(counts_of([[score] * 20 for score in own]) for own in (ours, theirs)))
    assert found[0] == pytest.approx([4, *stats.ttest_ind(ours, theirs, equal_var=False).confidence_interval()])


def test_the_interval_covers_the_true_difference_when_seeds_and_texts_both_vary():
    chance, covered = np.random.default_rng(0), 0
    for _ in range(100):
        ours, theirs = (mean + chance.normal(0, 1, (3, 1)) + chance.normal(0, 3, 30) for mean in (62, 60))
        _, low, high = difference(counts_of(ours), counts_of(theirs))[0]
        covered += low < 2 < high
    assert covered >= 93


def test_a_verdict_goes_by_the_interval():
    assert [verdict(0.1, *own) for own in ((1, 2), (-1, 2), (-2, -1))] == ["Appears", "Does not appear", "Reversed"]
    assert verdict(-0.1, -2, -1) == "Appears"


def test_only_the_text_between_the_markers_changes():
    start, end = "<!-- bert table: start -->", "<!-- bert table: end -->"
    assert between_markers(f"a\n{start}\nold\n{end}\nb", "bert", "new") == f"a\n{start}\n\nnew\n\n{end}\nb"
    with pytest.raises(ValueError, match="needs the lines"):
        between_markers(f"a\n{start}", "bert", "new")


def test_simplifying_keeps_the_annotation():
    labels = {"pos": ["VERB", "PUNCT", "NOUN"], "heads": [0, 2, 0], "deps": ["ROOT", "punct", "obj"]}
    doc = in_simplified_script(Doc(Vocab(), words=["學習", "「", "音樂"], spaces=[True, False, False], **labels))
    assert doc.text == "学习 “音乐"
    assert [(token.pos_, token.head.i, token.dep_) for token in doc] == list(zip(*labels.values(), strict=True))


def test_words_and_their_characters_get_vectors(shipped):
    vocab = train_vectors(token_lists(shipped, ["我喜歡音樂。"] * 3 + TEXTS[1:2]), 8).vocab
    assert vocab.vectors_length == 8 and all(map(vocab.has_vector, ["音乐", "音", "我"]))
    assert not vocab.has_vector("欢音")


def test_a_run_is_named_by_its_config_and_data_and_bert_takes_the_shipped_schedule(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    (corpus := tmp_path / "corpus").write_text("one")
    data = Data(corpus, corpus, corpus, tmp_path)
    _, bert, dropout, _, graphs, modes = plan_tables("file:a", "b", [0, 1])

    def runs(table):
        return [Run.of(table.config, row.overrides, data, tmp_path) for row in table.rows]

    before = runs(graphs)
    assert len({run.folder for run in before + runs(modes)}) == 7  # both tables have the full model
    corpus.write_text("two")
    assert not {run.folder for run in before} & {run.folder for run in runs(graphs)}
    ours, shipped = (
        load_config_from_str(text, interpolate=True)
        for text in (runs(bert)[1].config, (ROOT / "configs/trf.cfg").read_text(encoding="utf-8"))
    )
    assert all(ours["training"][key] == shipped["training"][key] for key in ("optimizer", "batcher", "max_steps"))
    assert ours["components"]["synsem_tagger"]["model"]["gcn_widths"] == [128, 768]
    assert runs(dropout)[0].config == runs(bert)[1].config.replace("graph_dropout = 0.0", "graph_dropout = 0.3")
    assert runs(dropout)[0].folder != runs(bert)[1].folder
