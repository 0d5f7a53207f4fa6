"""`synsem_long_words`, and the short words inside joined ones."""

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from .helpers import assert_one_tree_a_sentence, random_texts
from .notation import analysis_of, doc_of

SHORT = (
    "王/PROPN/NNP/nmod/5 小明/PROPN/NNP/flat:name/1 的/PART/DEC/case/1 女/PART/PFA/case/5 朋友/NOUN/NN/nsubj/6 "
    "骑/VERB/VV/ROOT/0 自行/VERB/VV/compound/8 车/PART/SFN/obj/6"
)


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load("zh_synsem")
    nlp.add_pipe("synsem_long_words")
    return nlp


@pytest.fixture
def joined(nlp):
    return nlp.get_pipe("synsem_long_words")(doc_of(SHORT, nlp.vocab))


def parts(doc):
    return [[(word.text, word.idx) for word in token._.short_words] for token in doc]


def test_joins_names_prefixes_and_suffixes_without_the_conventions(joined):
    assert analysis_of(joined) == (
        "王小明/PROPN/NNP/nmod/3 的/PART/DEC/case/1 女朋友/NOUN/NN/nsubj/4 骑/VERB/VV/ROOT/0 自行车/NOUN/NN/obj/4"
    )


def test_joins_whole_names_and_dates(nlp):
    doc = nlp("艾玛·霍夫曼于2025年3月15日访问了北京大学。")
    assert [token.text for token in doc] == ["艾玛·霍夫曼", "于", "2025年3月15日", "访问", "了", "北京大学", "。"]
    assert [token.text for token in nlp.make_doc("北京大学")] == ["北京大学"]


def test_short_words_stay_reachable_even_after_saving(joined):
    saved = DocBin(docs=[joined], store_user_data=True).to_bytes()
    (doc,) = DocBin(store_user_data=True).from_bytes(saved).get_docs(joined.vocab)
    assert doc[4]._.short_words == [("自行", 8, "VERB", "VV"), ("车", 10, "PART", "SFN")]
    assert [word.text for token in doc for word in token._.short_words] == [w.split("/")[0] for w in SHORT.split()]


def test_short_words_move_with_their_tokens(joined):
    piece = joined[2:].as_doc(copy_user_data=True)
    assert parts(piece) == [[("女", 0), ("朋友", 1)], [("骑", 3)], [("自行", 4), ("车", 6)]]
    assert parts(Doc.from_docs([piece, piece], ensure_whitespace=False))[3] == [("女", 7), ("朋友", 8)]


def test_short_words_of_a_doc_that_an_earlier_version_saved(nlp):
    doc = Doc(nlp.vocab, words=["在", "武汉市"], spaces=[False, False])
    doc.user_data["synsem.short_words.v1", 1] = [("武汉", 1, "PROPN", "NNP"), ("市", 3, "PART", "SFN")]
    assert parts(doc) == [[("在", 0)], [("武汉", 1), ("市", 3)]]


def test_an_entity_is_one_word_and_keeps_its_edges(nlp):
    doc = doc_of(SHORT, nlp.vocab)
    doc.ents = [Span(doc, 0, 5, "PERSON"), Span(doc, 7, 8, "THING")]
    doc = nlp.get_pipe("synsem_long_words")(doc)
    assert [[token.text for token in entity] for entity in doc.ents] == [["王小明的女朋友"], ["车"]]


def test_the_tree_stays_valid(nlp):
    texts = [f"武汉市{text}的立法会和女朋友" for text in random_texts(100)]
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert doc.text == text
        assert_one_tree_a_sentence(doc)
