import pytest
import spacy
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_synsem.knowledge.facts import KINDS
from spacy_synsem.tokens import UNSEGMENTED

from .helpers import TEXTS, build, module_of, random_texts, toy_examples, train

ENTITIES = {"图书馆": "PLACE", "喜欢音乐": "HOBBY", "火车": "THING", "我": "PERSON"}


def with_entities(nlp):
    examples = toy_examples(nlp)
    for doc in (example.reference for example in examples):
        spans = [
            doc.char_span(at, at + len(w), label) for w, label in ENTITIES.items() if (at := doc.text.find(w)) >= 0
        ]
        doc.ents = list(filter(None, spans))
    return examples


def entities(doc):
    return [(entity.text, entity.label_) for entity in doc.ents]


@pytest.fixture(scope="module", params=[False, True], ids=["no graph", "arcs"])
def nlp(request):
    nlp = build(ner={"arcs": request.param, "rules": False}, examples=with_entities)
    train(nlp, examples=with_entities)
    return nlp


def test_learns_its_own_labels_and_reloads(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    examples = with_entities(nlp)
    for own in (nlp, spacy.load(tmp_path)):
        assert [entities(doc) for doc in own.pipe(TEXTS)] == [entities(example.reference) for example in examples]
    assert nlp.evaluate(examples)["ents_f"] == 1 and nlp.get_pipe("ner").labels == tuple(sorted(ENTITIES.values()))


def test_entities_that_were_set_earlier_are_kept(nlp):
    doc = nlp(TEXTS[0], disable=["ner"])
    doc.ents = [Span(doc, 2, 3, "ART", kb_id="Q638")]
    doc = nlp.get_pipe("ner")(doc)
    assert entities(doc)[0] == ("我", "PERSON") and (doc.ents[-1].text, doc.ents[-1].kb_id_) == ("音乐", "Q638")


def test_alone_it_still_works_on_words(nlp):
    with nlp.select_pipes(enable="ner"):
        doc = nlp("她在图书馆看书。")
    assert entities(doc) == [("图书馆", "PLACE")] and doc[2].text == "图书馆"


def test_with_random_weights_entities_are_whole_words_within_a_sentence():
    nlp, texts = build(ner={}, examples=with_entities), random_texts(150)
    for parameter in module_of(nlp, "ner").parameters():
        parameter.data.normal_(std=3)
    docs = list(nlp.pipe(texts))
    assert [[t.text for t in doc] for doc in docs] == [[t.text for t in d] for d in nlp.pipe(texts, disable=["ner"])]
    found = [entity for doc in docs for entity in doc.ents]
    assert len(found) > 100 and all(own[0].sent == own[-1].sent and not own[-1].is_space for own in found)
    assert all(token.ent_iob_ for doc in docs for token in doc)


def test_docs_without_entity_annotation_teach_it_nothing():
    nlp = build(ner={}, examples=with_entities)
    before = nlp.get_pipe("ner").to_bytes(exclude=["vocab"])
    assert train(nlp, 2)[-1]["ner"] == 0 and nlp.get_pipe("ner").to_bytes(exclude=["vocab"]) == before


def test_docs_by_character_teach_entities_but_no_words():
    def by_character(nlp):
        docs = [Doc(nlp.vocab, list(text), [False] * len(text), user_data={UNSEGMENTED: True}) for text in TEXTS]
        for doc, example in zip(docs, with_entities(nlp), strict=True):
            doc.ents = [doc.char_span(own.start_char, own.end_char, own.label_) for own in example.reference.ents]
        return [Example(nlp.tokenizer.atoms(doc.text), doc) for doc in docs]

    def mixed(nlp):
        return toy_examples(nlp) + by_character(nlp)

    nlp = build(tagger=dict.fromkeys(KINDS, "none"), ner={"rules": False}, examples=mixed)
    assert nlp.update(by_character(nlp))["synsem_tagger"] == 0
    train(nlp, examples=mixed)
    assert nlp.evaluate(with_entities(nlp))["ents_f"] == nlp.evaluate(toy_examples(nlp))["words_f"] == 1


def test_an_unknown_label_is_named(nlp):
    examples = toy_examples(nlp)
    examples[0].reference.ents = [Span(examples[0].reference, 0, 1, "NEW")]
    with pytest.raises(ValueError, match="'ner' has no label NEW"):
        nlp.get_pipe("ner").update(examples)
