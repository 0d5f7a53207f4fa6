"""Varying the student's sentences."""

import random

from spacy.vocab import Vocab

from scripts.ambiguities import AmbiguityMaker
from scripts.augmentation import Rates, augment, with_markup, without_final_stop
from scripts.swapping import SURNAMES, Swapper
from scripts.word_rows import Word, doc_of, words_of

WORDS = [
    Word("劉", "PROPN", "NNP", 6, "nsubj", "B-PERSON"),
    Word("志強", "PROPN", "NNP", 0, "flat:name", "I-PERSON"),
    Word("2019", "NUM", "CD", 3, "nummod"),
    Word("年", "NOUN", "NNB", 6, "obl"),
    Word("从", "ADP", "IN", 5, "case"),
    Word("中国", "PROPN", "NNP", 6, "obl", "B-GPE"),
    Word("到", "VERB", "VV", 6, "ROOT"),
    Word("武汉", "PROPN", "NNP", 8, "compound", "B-GPE"),
    Word("市", "PART", "SFN", 10, "nmod", "I-GPE"),
    Word("的", "PART", "DEC", 8, "case"),
    Word("霍夫曼", "PROPN", "NNP", 6, "obj", "B-PERSON"),
    Word("。", "PUNCT", ".", 6, "punct"),
]
SWAPPER = Swapper(names=["李小龙", "阿凡提"], foreign_names=["牛顿", "达尔文"], places=["佛山市", "太平洋"])


def test_a_swap_changes_names_places_and_numbers_and_nothing_else():
    swapped = SWAPPER(WORDS, random.Random(1))
    assert [word[1:] for word in swapped] == [word[1:] for word in WORDS]
    surname, given, year, *rest = (word.text for word in swapped)
    assert surname in SURNAMES and given == "小龙" and year[:3] == "201" and year != "2019"
    assert "".join(rest) == "年从中国到佛山市的达尔文。"


def test_only_a_final_stop_is_dropped():
    assert without_final_stop(WORDS) == WORDS[:-1]
    assert without_final_stop(WORDS[:-1]) == WORDS[:-1]
    assert without_final_stop(alone := [Word("？", "PUNCT", ".", 0, "ROOT")]) == alone


def test_markup_leaves_the_tree_and_the_entities_as_they_were():
    def arcs(doc):
        return [(token.text, token.head.text, token.dep_) for token in doc if token.dep_ != "punct"]

    plain, texts = doc_of(WORDS, Vocab()), set()
    for seed in range(200):
        doc = doc_of(with_markup(WORDS, random.Random(seed)), plain.vocab)
        assert arcs(doc) == arcs(plain) and [e.text for e in doc.ents] == [e.text for e in plain.ents]
        assert all(token.head.text in ("到", "年") for token in doc if token.dep_ == "punct")
        texts.add(doc.text)
    assert {"## " + plain.text, plain.text + "👍", plain.text.replace("到", "**到**")} < texts


def test_changes_are_seeded_and_can_be_turned_off():
    docs = [doc_of(WORDS, Vocab())] * 20

    def texts(rates, seed=0):
        return [doc.text for doc in augment(docs, SWAPPER, AmbiguityMaker([], []), rates, seed)]

    assert texts(Rates()) == [docs[0].text] * 20
    assert texts(Rates(drop_stop=1)) == [docs[0].text[:-1]] * 20
    assert texts(Rates(swap=1))[::2] == [docs[0].text] * 20
    assert texts(rates := Rates(0.5, 0.5, 0.5)) == texts(rates) != texts(rates, seed=1)


def test_a_sentence_without_entity_annotation_gains_none():
    unknown = doc_of([word._replace(entity="") for word in WORDS], Vocab())
    for doc in augment([unknown], SWAPPER, AmbiguityMaker([], []), Rates(1, 1, 1), 0):
        assert {word.entity for word in words_of(doc)} == {""}


def clause(first, verb, last):
    return [
        Word(first, "ADV", "RB", 1, "advmod"),
        Word(verb, "VERB", "VV", 1, "ROOT"),
        Word(last, "NOUN", "NN", 1, "obj"),
    ]


def test_a_common_word_comes_to_lie_across_a_boundary():
    corpus = [clause("将来", "看", "书")] * 10 + [clause("也", "來", "学校"), clause("也", "回", "学校")]
    maker, chance = AmbiguityMaker(corpus, []), random.Random(0)
    assert maker(clause("將", "前往", "學校"), chance) == clause("將", "来", "學校")
    assert maker(unattested := clause("将", "签署", "协议"), chance) == unattested
    assert AmbiguityMaker(corpus[1:], [])(rare := clause("将", "前往", "学校"), chance) == rare
    named = [word._replace(entity="I-ORG") for word in clause("将", "前往", "学校")]
    assert maker(named, chance) == named


def test_a_listed_word_is_used_on_either_side_if_it_has_the_tag_and_the_corpus_lacks_it():
    corpus = [clause("将来", "来到", "学校")] * 10
    maker = AmbiguityMaker(corpus, [("来到", "VV"), ("来宾", "NN"), ("来访", "VV"), ("点将", "VV")])
    assert {maker(clause("将", "签署", "协议"), random.Random(seed))[1].text for seed in range(9)} == {"来访"}
    assert maker(clause("也", "签署", "来信"), random.Random(0)) == clause("也", "点将", "来信")
