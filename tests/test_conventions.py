"""What holds whatever the rules say, on hand-built and random analyses."""

import io
import random
from dataclasses import replace

import numpy as np
import pytest
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab
from udtools import Validator

from spacy_synsem.conventions import apply_conventions, join_long_words
from spacy_synsem.conventions.arguments import ArgumentFinder
from spacy_synsem.conventions.levels import CONVENTION_FILES
from spacy_synsem.conventions.rule_files import read_rules
from spacy_synsem.conventions.short_words import short_words
from spacy_synsem.output.conllu_writer import ConlluWriter
from spacy_synsem.tokens.docs import read_docs, write_docs
from spacy_synsem.tokens.table import DEP, FIXED_TAG, FIXED_WORD, FLAGS, HEAD, SENT_START

from .helpers import assert_one_tree_a_sentence
from .notation import analysis_of, doc_of, rewritten, rewritten_analysis

ENGINEER = "工程/NOUN/NN/compound/2 师/PART/SFN/nsubj/3 不高/ADJ/JJ/ROOT/0"
PHRASES = [
    [word.lstrip("!").split("/") for word in analysis.split()]
    for analysis in (ENGINEER, *(rule.example[0] for name in CONVENTION_FILES for rule in read_rules(name)))
]
RELATIONS = sorted({word[3] for phrase in PHRASES for word in phrase} - {"ROOT"})


def random_analysis(chance):
    """The rules' examples in a row, hung on each other, with some arcs and relations changed at random."""
    words, root = [], 0
    for phrase in chance.choices(PHRASES, k=chance.randint(1, 4)):
        origin = len(words)
        for word, pos, tag, relation, head, *_ in phrase:
            if head == "0" and not root:
                root = len(words) + 1
                words.append([word, pos, tag, relation, 0])
            else:
                relation = chance.choice(RELATIONS) if head == "0" or chance.random() < 0.2 else relation
                words.append(
                    [word, pos, tag, relation, origin + int(head) if head != "0" else chance.randint(1, origin)]
                )
    for number, word in enumerate(words, 1):
        above = head = chance.randint(1, len(words))
        while above not in (0, number):
            above = words[above - 1][4]
        if above == 0 and chance.random() < 0.15:
            word[4] = head
    return " ".join("/".join(map(str, word)) for word in words)


def random_docs(count, seed=0):
    chance, vocab = random.Random(seed), Vocab()
    return [doc_of(random_analysis(chance), vocab) for _ in range(count)]


def converted(docs, flags=0):
    table = read_docs(docs)
    table.rows[:, FLAGS] |= flags
    return list(write_docs(apply_conventions(table), docs[0].vocab))


@pytest.fixture(scope="module")
def docs():
    return random_docs(400)


@pytest.mark.parametrize("flags", [0, FIXED_WORD, FIXED_WORD | FIXED_TAG])
def test_any_tree_comes_out_valid_and_a_second_pass_changes_nothing(docs, flags, tmp_path):
    once = converted(docs, flags)
    for before, doc in zip(docs, once, strict=True):
        assert doc.text == before.text
        assert_one_tree_a_sentence(doc)
        assert all(len(list(t.subtree)) == t.right_edge.i - t.left_edge.i + 1 for t in doc)
        assert not flags or [t.text for t in doc] == [t.text for t in before]
        assert not flags & FIXED_TAG or [(t.pos_, t.tag_) for t in doc] == [(t.pos_, t.tag_) for t in before]
    assert [*map(analysis_of, converted(once))] == [*map(analysis_of, once)]
    path, report = tmp_path / "random.conllu", io.StringIO()
    path.write_text("".join(map(ConlluWriter().format, once)), encoding="utf-8")
    assert Validator(lang="zh", level=3, output=report).validate_files([str(path)]).passed(), report.getvalue()


def test_a_slice_of_a_table_gives_the_same_rows(docs):
    table = read_docs(docs[:60])
    slices = [apply_conventions(part).rows for part in replace(table, extensions={}).split(50)]
    assert len(slices) > 3 and np.array_equal(np.concatenate(slices), apply_conventions(table).rows)
    assert not len(apply_conventions(replace(table, rows=table.rows[:0])))


def test_short_words_spell_the_word_at_both_levels(docs):
    for doc in write_docs(join_long_words(apply_conventions(read_docs(docs))), docs[0].vocab):
        assert_one_tree_a_sentence(doc)
        parts = [part for token in doc for part in short_words(token)]
        assert "".join(part.text for part in parts) == doc.text
        assert all(doc.text.startswith(part.text, part.idx) for part in parts)


def test_arguments_are_stretches_of_the_sentence_beside_their_predicate(docs):
    table = read_docs(docs)
    finder, sentences = ArgumentFinder(table), (table.rows[:, SENT_START] == 1).cumsum()
    found = [(word, start, end) for word in range(len(table)) for start, end, _ in finder.arguments(word)]
    assert len(found) > 500
    for word, start, end in found:
        assert start < end and not start <= word < end and sentences[start] == sentences[end - 1] == sentences[word]


@pytest.mark.parametrize(
    ("word", "words"),
    [
        ("不高/ADJ/JJ", "不 高"),
        ("挺髒/ADJ/JJ", "挺 髒"),
        ("没去/VERB/VV", "没 去"),
        ("就是/VERB/VC", "就 是"),
        ("每条/DET/DT", "每 条"),
        ("脸上/NOUN/NN", "脸 上"),
        *[(word, word.split("/")[0]) for word in ("不错/ADJ/JJ", "没有/VERB/VV", "没电/VERB/VV", "太原/PROPN/NNP")],
    ],
)
def test_a_free_function_word_is_cut_off_but_a_real_word_is_not_cut(word, words):
    assert [token.text for token in rewritten(apply_conventions, doc_of(f"{word}/ROOT/0"))] == words.split()


def test_without_a_tree_words_and_tags_still_change():
    table = read_docs([doc_of(ENGINEER)])
    table.rows[:, [HEAD, DEP]] = 0
    (doc,) = write_docs(apply_conventions(table), Vocab())
    assert [(t.text, t.pos_) for t in doc] == [("工程师", "NOUN"), ("不", "ADV"), ("高", "ADJ")]
    assert not doc.has_annotation("DEP") and len(list(doc.sents)) == 1


def test_given_words_and_the_edges_of_entities_and_spans_stay():
    assert rewritten_analysis(apply_conventions, f"!{ENGINEER}").startswith("工程/")
    with_entity, with_span = doc_of(ENGINEER), doc_of(ENGINEER)
    with_entity.ents, with_span.spans["terms"] = [Span(with_entity, 0, 1, "X")], [with_span[1:3]]
    assert [entity.text for entity in rewritten(apply_conventions, with_entity).ents] == ["工程"]
    with_span = rewritten(apply_conventions, with_span)
    assert [t.text for t in with_span.spans["terms"][0]] == ["师", "不", "高"]


@pytest.mark.parametrize(("gap", "words"), [("\n", ["工程\n师"]), ("\t", ["工程", "\t", "师"])])
def test_a_join_crosses_a_wrapped_line_but_no_other_white_space(gap, words):
    labels = {"pos": ["NOUN", "SPACE", "PART"], "tags": ["NN", "_SP", "SFN"], "deps": ["compound", "dep", "ROOT"]}
    doc = Doc(Vocab(), words=["工程", gap, "师"], spaces=[False] * 3, heads=[2, 0, 2], **labels)
    assert [token.text for token in rewritten(apply_conventions, doc)] == words


def test_given_features_lemmas_and_norms_stay():
    doc = doc_of("工程/NOUN/NN/compound/2 师/PART/SFN/nsubj/3/Gender=Fem 來/VERB/VV/ROOT/0/Mood=Imp")
    doc[1].norm_, doc[2].norm_, doc[2].lemma_ = "師", "来", "来"
    doc = rewritten(lambda table: apply_conventions(table, doc.vocab.strings), doc)
    found = [(t.lemma_, t.norm_, str(t.morph)) for t in doc]
    assert found == [("工程师", "工程師", "Gender=Fem"), ("来", "来", "Mood=Imp")]


def test_confidences_follow_words_and_arcs():
    table = read_docs([doc_of(f"{ENGINEER} 在/VERB/VV/advcl/6 家/NOUN/NN/obj/4 画画/VERB/VV/parataxis/3")])
    starts = (0, 2, 3, 5, 6, 7)
    table.extensions["word_confidence"] = dict(zip(starts, (0.9, 0.8, 0.7, 1, 1, 1), strict=True))
    table.extensions["head_confidence"] = dict(zip(starts, (0.99, 0.04, 0.5, 0.3, 0.95, 0.6), strict=True))
    values = apply_conventions(table).extensions
    assert values["word_confidence"] == {0: 0.8, 3: 0.7, 4: 0.7, 5: 1, 6: 1, 7: 1}
    assert values["head_confidence"] == {0: 0.04, 3: 0.7, 4: 0.5, 5: 0.95, 6: 0.3, 7: 0.6}
