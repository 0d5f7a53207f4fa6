"""Fine-tuning's view of a corpus: which standard it follows, and the way back from the default output to GSD's."""

import random

import pytest
import spacy
from spacy.tokens import Doc

from spacy_synsem.cli.building import score
from spacy_synsem.conventions import apply_conventions
from spacy_synsem.conventions.restoring import restore_gsd
from spacy_synsem.training.standards import fit_conventions

from .helpers import analysis
from .notation import analysis_of, doc_of, rewritten
from .test_conventions import converted, random_docs

TEXTS = ["工程师王明在武汉市工作。", "我们都觉得图书馆的桌子不高。", "因此，消费者给公司打了电话。"]
GSD = ["synsem_conventions"]


@pytest.fixture
def nlp():
    return spacy.load("zh_synsem")


def words_of(nlp, words):
    return Doc(nlp.vocab, words=words, spaces=[False] * len(words))


def test_gsds_conventions_and_the_default_output_both_train_as_gsd(nlp):
    expected = [analysis(doc) for doc in nlp.pipe(TEXTS, disable=GSD)]
    for disable in (GSD, []):
        docs = fit_conventions(nlp, list(nlp.pipe(TEXTS, disable=disable)))
        assert [analysis(doc) for doc in docs] == expected
        assert nlp.get_pipe("synsem_conventions").rewrites_words


@pytest.mark.parametrize("disable", [GSD, []])
def test_a_test_corpus_is_scored_in_its_own_conventions(nlp, disable):
    scores = score(nlp, list(nlp.pipe(TEXTS, disable=disable)), []).scores
    assert scores["words_f"] == scores["las_f"] == 1 and not nlp.disabled


def test_another_standard_is_not_rewritten(nlp):
    docs = [words_of(nlp, [text[start : start + 3] for start in range(0, len(text), 3)]) for text in TEXTS]
    assert fit_conventions(nlp, docs) == docs
    assert [t.text for t in nlp(TEXTS[1])] == [t.text for t in nlp(TEXTS[1], disable=GSD)]
    assert {t.pos_ for t in nlp(TEXTS[1]) if t.text == "都"} == {"ADV"}
    docs = list(nlp.pipe(TEXTS))
    for token in (token for doc in docs for token in doc):
        token.tag_ = token.pos_[0].lower()
    assert fit_conventions(nlp, docs) == docs and "synsem_conventions" not in nlp.component_names


def test_a_correction_survives_the_way_back():
    parsed = doc_of("工程/NOUN/NN/compound/2 师/PART/SFN/obj/4 都/SCONJ/RB/mark/4 来/VERB/VV/ROOT/0")
    corrected = rewritten(apply_conventions, parsed)
    corrected[0].dep_ = "nsubj"
    assert [*map(analysis_of, restore_gsd([corrected], [parsed]))] == [analysis_of(parsed).replace("obj", "nsubj")]


def test_any_correction_gives_a_tree():
    chance, parsed = random.Random(0), random_docs(150)
    corrected = converted(parsed)
    for doc in corrected:
        word, head = chance.choice(doc), chance.choice(doc)
        if word != head and not word.is_ancestor(head):
            word.head = head
    for doc, restored in zip(corrected, restore_gsd(corrected, parsed), strict=True):
        assert restored.text == doc.text
        assert [len(list(t.subtree)) for t in restored if t.dep_ == "ROOT"] == [len(restored)]
