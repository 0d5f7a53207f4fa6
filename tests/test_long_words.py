import spacy
from spacy.tokens import Doc, DocBin, Span

from .helpers import analysis, assert_one_tree_a_sentence, random_texts

ROWS = [
    ("王", "PROPN", "NNP", 4, "nmod"),
    ("小明", "PROPN", "NNP", 0, "flat:name"),
    ("的", "PART", "DEC", 0, "case"),
    ("女", "PART", "PFA", 4, "case"),
    ("朋友", "NOUN", "NN", 5, "nsubj"),
    ("骑", "VERB", "VV", 5, "ROOT"),
    ("旧", "ADJ", "JJ", 8, "amod"),
    ("自行", "VERB", "VV", 8, "compound"),
    ("车", "PART", "SFN", 5, "obj"),
]


def join_long_words(doc):
    return spacy.blank("zh", vocab=doc.vocab).add_pipe("synsem_long_words")(doc)


def short_doc(vocab):
    words, pos, tags, heads, deps = map(list, zip(*ROWS, strict=True))
    return Doc(vocab, words=words, spaces=[False] * len(words), pos=pos, tags=tags, heads=heads, deps=deps)


def test_joins_names_prefixes_and_suffixes(untrained):
    assert analysis(join_long_words(short_doc(untrained.vocab))) == [
        ("王小明", "PROPN", "NNP", 2, "nmod"),
        ("的", "PART", "DEC", 0, "case"),
        ("女朋友", "NOUN", "NN", 3, "nsubj"),
        ("骑", "VERB", "VV", 3, "ROOT"),
        ("旧", "ADJ", "JJ", 5, "amod"),
        ("自行车", "NOUN", "NN", 3, "obj"),
    ]


def test_short_words_stay_reachable_even_after_saving(untrained):
    saved = DocBin(docs=[join_long_words(short_doc(untrained.vocab))], store_user_data=True).to_bytes()
    (doc,) = DocBin(store_user_data=True).from_bytes(saved).get_docs(untrained.vocab)
    assert doc[5]._.short_words == [("自行", 9, "VERB", "VV"), ("车", 11, "PART", "SFN")]
    assert [word.text for token in doc for word in token._.short_words] == [row[0] for row in ROWS]


def test_an_entity_keeps_its_edges(untrained):
    doc = short_doc(untrained.vocab)
    doc.ents = [Span(doc, 0, 2, "PERSON"), Span(doc, 8, 9, "THING")]
    assert [entity.text for entity in join_long_words(doc).ents] == ["王小明", "车"]


def test_the_tree_stays_valid():
    nlp = spacy.load("zh_synsem")
    nlp.add_pipe("synsem_long_words")
    texts = [f"武汉市{text}的立法会和女朋友" for text in random_texts(100)]
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert doc.text == text
        assert_one_tree_a_sentence(doc)
    assert {"女朋友", "武汉市"} <= {token.text for token in nlp("他的女朋友住在武汉市。")}
