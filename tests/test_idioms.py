"""spaCy's idioms, on the shipped pipeline."""

import subprocess
import sys

import pytest
import spacy
from spacy.matcher import DependencyMatcher, Matcher, PhraseMatcher
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam

from spacy_synsem.conventions.levels import CONVENTION_FILES
from spacy_synsem.conventions.rule_files import read_rules


def test_make_doc_gives_words_for_the_phrase_matcher(shipped):
    pattern = shipped.make_doc("喜欢音乐")
    assert [token.text for token in pattern] == ["喜欢", "音乐"] and not pattern.has_annotation("TAG")
    matcher = PhraseMatcher(shipped.vocab)
    matcher.add("TASTE", [pattern])
    assert [span.text for span in matcher(shipped("我喜欢音乐。"), as_spans=True)] == ["喜欢音乐"]


@pytest.mark.parametrize("place", [{"before": "ner"}, {"config": {"overwrite_ents": True}}])
def test_an_entity_rulers_entities_win(place):
    nlp = spacy.load("zh_synsem")
    nlp.add_pipe("entity_ruler", **place).add_patterns([{"label": "CITY", "pattern": "北京"}])
    assert [(entity.text, entity.label_) for entity in nlp("我明天去北京。").ents] == [
        ("明天", "DATE"),
        ("北京", "CITY"),
    ]


def test_both_scripts_get_one_analysis(shipped):
    traditional, simplified = shipped("他說「學生們看著書」。"), shipped("他说“学生们看着书”。")
    assert [(t.idx, t.tag_, t.head.i) for t in traditional] == [(t.idx, t.tag_, t.head.i) for t in simplified]


def test_addresses_and_emoji_are_symbols(shipped):
    doc = shipped("请看https://example.com/a或写信到a@example.org😍")
    assert [t.text for t in doc if t.pos_ == "SYM"] == ["https://example.com/a", "a@example.org", "😍"]


def test_noun_chunks(shipped):
    rows = [
        *[("在", "ADP", 3, "case"), ("武汉", "PROPN", 2, "compound"), ("市", "PART", 3, "nmod")],
        *[("车站", "NOUN", 7, "obl"), ("年轻", "ADJ", 6, "amod"), ("的", "SCONJ", 4, "mark:rel")],
        *[
            ("老师", "NOUN", 7, "nsubj"),
            ("见", "VERB", 7, "ROOT"),
            ("王", "PROPN", 7, "obj"),
            ("明", "PROPN", 8, "flat:name"),
        ],
    ]
    words, pos, heads, deps = map(list, zip(*rows, strict=True))
    doc = Doc(shipped.vocab, words=words, spaces=[False] * len(words), pos=pos, heads=heads, deps=deps)
    assert [chunk.text for chunk in doc.noun_chunks] == ["武汉市车站", "年轻的老师", "王明"]


def test_noun_chunks_leave_out_function_words(shipped):
    for disable in ([], ["synsem_conventions"]):
        doc = shipped("他买了苹果、香蕉等。", disable=disable)
        assert [chunk.text for chunk in doc.noun_chunks] == ["他", "苹果", "香蕉"]


@pytest.mark.filterwarnings("error")
def test_every_label_is_explained(shipped):
    labels = [label for name in shipped.pipe_names for label in shipped.get_pipe(name).labels]
    actions = [action for name in CONVENTION_FILES for rule in read_rules(name) for action in rule.actions]
    labels += [part[4:] for action in actions for part in action if part.startswith(("pos=", "tag=", "dep="))]
    assert len(labels) > 70 and all(map(spacy.explain, labels))


def test_lexical_attributes_in_both_scripts(shipped):
    assert all(shipped.vocab[word].is_stop for word in ("我们", "我們"))
    assert all(shipped.vocab[word].like_num for word in ("两万", "兩萬", "１２．５", "3.5亿"))
    assert not any(shipped.vocab[word].like_num for word in ("点", "万一", "一点", "千万别", "."))


def test_token_and_dependency_matchers(shipped):
    doc, tokens, arcs = shipped("我喜欢音乐。"), Matcher(shipped.vocab), DependencyMatcher(shipped.vocab)
    tokens.add("ACT", [[{"POS": "VERB"}, {"LEMMA": "音乐"}]])
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"DEP": "ROOT"}}
    arcs.add("OBJECT", [[verb, {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "o", "RIGHT_ATTRS": {"DEP": "obj"}}]])
    assert [match[1:] for match in tokens(doc)] == [(1, 3)] and [match[1] for match in arcs(doc)] == [[1, 2]]


def test_an_ner_added_after_ours_trains_and_runs():
    nlp = spacy.load("zh_synsem", exclude=["ner"])
    spacy.util.fix_random_seed(0)
    ner = nlp.add_pipe("ner")
    examples = [Example.from_dict(nlp.make_doc("我明天去北京。"), {"entities": [(4, 6, "CITY")]})]
    ner.initialize(lambda: examples, nlp=nlp)
    with nlp.select_pipes(enable="ner"):
        optimizer = Adam(0.01)
        for _ in range(30):
            nlp.update(examples, sgd=optimizer)
    doc = nlp("我明天去北京。")
    assert [entity.text for entity in doc.ents] == ["北京"] and doc.has_annotation("DEP")


def test_the_environment_is_consistent():
    result = subprocess.run([sys.executable, "-m", "pip", "check"], capture_output=True, text=True, check=False)
    assert not [line for line in result.stdout.splitlines() if "synsem" in line]
