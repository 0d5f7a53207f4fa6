import json

import pytest
import spacy

from spacy_synsem.corpus.conllu_reader import read_conllu
from spacy_synsem.corpus.docbin import read_docs
from spacy_synsem.knowledge.facts import KINDS, Facts
from spacy_synsem.knowledge.stored import stored_facts
from spacy_synsem.sources.registry import Sources
from spacy_synsem.training import annotating

from .helpers import ROOT, TEXTS, TOY, analysis, gold_analyses

MUSIC = Facts(
    [(0, 1, 1), (1, 3, 1), (3, 5, 1), (5, 6, 1)],
    [(0, 1, "NP"), (1, 3, "VP"), (3, 5, "NP")],
    [(0, 1, "A0"), (1, 3, "ROOT"), (3, 5, "A1")],
)


def ask(name, text, kinds=KINDS):
    return Sources().ask(name, kinds, [text])[0]


def with_sources(folder, **sources):
    return spacy.load(folder, config={f"components.synsem_tagger.{kind}": name for kind, name in sources.items()})


def test_a_pipeline_and_a_treebank_give_the_same_facts(trained_folder):
    assert ask(f"pipeline:{trained_folder}", TEXTS[0]) == ask(f"file:{TOY}", TEXTS[0]) == MUSIC


def test_an_oblique_takes_its_role_from_its_adposition():
    facts = ask(f"file:{TOY}", "她在图书馆看书。")
    assert facts.roles == [(0, 1, "A0"), (1, 2, "LOC"), (2, 5, "LOC"), (5, 6, "ROOT"), (6, 7, "A1")]
    assert (1, 2, "PP") in facts.constituents


def test_a_file_is_laid_over_other_spacing_and_sentence_breaks():
    assert ask(f"file:{TOY}", "我  喜欢音乐。").arcs == [(0, 1, 3), (3, 5, 3), (5, 7, 3), (7, 8, 3)]
    assert ask(f"file:{TOY}", "音乐。她在").constituents == [(0, 2, "NP"), (3, 4, "NP"), (4, 5, "PP")]


def test_bracketed_trees(tmp_path):
    (tmp_path / "trees.txt").write_text(
        "(ROOT\n  (IP\n    (NP-SBJ (PN 我))\n    (VP (VV 喜欢)\n      (NP (-NONE- *pro*) (NN 音乐)))\n    (PU 。)))\n\n"
        "(ROOT (VP (PU -LRB-) (VCD (VV 建) (VV 成))))\n",
        encoding="utf-8",
    )
    source = f"file:{tmp_path / 'trees.txt'}"
    assert ask(source, TEXTS[0], ["constituents"]).constituents == MUSIC.constituents
    assert ask(source, "(建成", ["constituents"]).constituents == [(0, 1, "VP"), (1, 2, "VP"), (2, 3, "VP")]
    with pytest.raises(ValueError, match="gives no arcs, only constituents"):
        ask(source, TEXTS[0])


@pytest.mark.parametrize(("agent", "patient"), [("A0", "A1"), ("ARG0", "ARG1")])
def test_stored_ltp_output(tmp_path, agent, patient):
    arguments = [(agent, "我", 0, 0), (patient, "音乐。", 2, 3), ("ARGM-ADV", "我", 0, 0)]
    record = {
        "cws": ["我", "喜欢", "音乐", "。"],
        "dep": {"head": [2, 0, 2, 2], "label": ["SBV", "HED", "VOB", "WP"]},
        "srl": [{"index": 1, "predicate": "喜欢", "arguments": arguments}],
    }
    (tmp_path / "ltp.jsonl").write_text(json.dumps(record) + "\n\n")
    facts = ask(f"file:{tmp_path / 'ltp.jsonl'}", TEXTS[0], ["arcs", "roles"])
    assert facts.arcs == MUSIC.arcs
    assert facts.roles == [(1, 3, "ROOT"), (0, 1, "A0"), (3, 6, "A1"), (0, 1, "ADV")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.mrg", "(NP (NN 书))\n(NP\n(NN 书)", "line 2: the tree that opens here is never closed"),
        ("a.mrg", "(NP (NN 书)))", r"line 1: '\)' stands outside"),
        ("a.mrg", "(" * 100_000, "line 1: brackets are nested more than 200 deep"),
        ("a.jsonl", '{"cws": ["书"]}\n{"srl": []}', "line 2: expected LTP's cws"),
    ],
    ids=["open", "closed twice", "deep", "no words"],
)
def test_a_malformed_file_is_named_with_its_line(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(ValueError, match=f"{name}, {message}"):
        ask(f"file:{tmp_path / name}", "书")


def test_each_graph_can_have_its_own_source(trained_folder):
    nlp = with_sources(trained_folder, arcs=f"file:{TOY}", constituents=f"pipeline:{trained_folder}", roles="draft")
    assert [analysis(doc) for doc in nlp.pipe(TEXTS)] == gold_analyses()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("file:nowhere.conllu", "cannot be opened"),
        ("pipeline:zh_nowhere", "cannot be opened"),
        ("pipeline:blank:zh", "needs a parser"),
        (f"file:{TOY}", "holds no analysis of '别的话'"),
        ("stanza", "Use 'draft'"),
    ],
)
def test_a_failing_source_is_an_error(trained_folder, source, message):
    with pytest.raises(ValueError, match=message):
        with_sources(trained_folder, arcs=source)("别的话")


def test_stored_facts_follow_each_sentence_of_a_doc(trained):
    doc = trained(TEXTS[1] + "\n" + TEXTS[0])
    annotating.add_facts([doc], Sources(**dict.fromkeys(KINDS, f"file:{TOY}")))
    second = Facts()
    second.extend(MUSIC, len(TEXTS[1]) + 1)
    assert all(vars(stored_facts(doc, KINDS))[kind][-len(own) :] == own for kind, own in vars(second).items())


def test_no_sentence_is_drafted_by_a_parser_that_saw_it(trained, monkeypatch):
    seen, drafted = [], []
    monkeypatch.setattr(
        annotating,
        "train",
        lambda _, folder, **__: seen.append({doc.text for doc in read_docs(folder / "train.spacy", trained.vocab)}),
    )
    monkeypatch.setattr(annotating, "add_facts", lambda docs, _: drafted.append({doc.text for doc in docs}))
    annotating.add_drafts(list(read_conllu(TOY, trained.vocab)), KINDS, ROOT / "configs" / "draft.cfg", {}, -1)
    assert drafted[0] | drafted[1] == set(TEXTS)
    assert [own | other for own, other in zip(seen, drafted, strict=True)] == [set(TEXTS)] * 2
    assert not any(own & other for own, other in zip(seen, drafted, strict=True))
