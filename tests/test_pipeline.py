import pytest
import spacy
import torch
from spacy.tokens import Doc, DocBin, Span, Token

from spacy_synsem.backends.onnx_runner import OnnxRunner
from spacy_synsem.language import stages
from spacy_synsem.search.constraints import LONGEST_WORD
from spacy_synsem.text.constraints import atomize

from .helpers import TEXTS, analysis, assert_one_tree_a_sentence, build, gold_analyses, module_of, random_texts

BOTH_WAYS = pytest.mark.parametrize("disable", [[], ["synsem_tagger"]], ids=["tagger and parser", "parser alone"])


@BOTH_WAYS
def test_random_weights_and_random_text_give_the_text_and_trees(untrained, disable):
    texts = random_texts(300)
    for text, doc in zip(texts, untrained.pipe(texts, disable=disable), strict=True):
        assert doc.text == text and not doc.user_data
        assert_one_tree_a_sentence(doc)
        atoms = atomize([text])
        assert {token.idx for token in doc} <= set(atoms.starts.tolist())
        assert [sentence.start_char for sentence in doc.sents] == atoms.starts[atoms.opens_sentence].tolist()


@BOTH_WAYS
@pytest.mark.parametrize("value", [0.0, 1e6, float("nan")])
@pytest.mark.parametrize("compiled", [True, False])
def test_even_broken_weights_give_trees(disable, value, compiled):
    nlp = build(compiled=compiled)
    for name in ("synsem_tagger", "seq2action_parser"):
        for parameter in module_of(nlp, name).parameters():
            parameter.data.normal_().mul_(value)
    for doc in nlp.pipe(["看 书" + "哈" * 40 + "Python，好", "我"], disable=disable):
        assert_one_tree_a_sentence(doc)
        assert max(map(len, doc)) <= LONGEST_WORD


@BOTH_WAYS
def test_an_analysis_does_not_depend_on_its_batch(shipped, disable):
    texts = [*TEXTS, *random_texts(15, seed=1), "今天下雨" * 40]
    together = [analysis(doc) for doc in shipped.pipe(texts, disable=disable)]
    assert together == [analysis(shipped(text, disable=disable)) for text in texts]


def test_either_component_works_alone(trained):
    assert [analysis(doc) for doc in trained.pipe(TEXTS, disable=["synsem_tagger"])] == gold_analyses()
    for name in (["seq2action_parser"], ["seq2action_parser", "synsem_encoder"]):
        docs = list(trained.pipe(TEXTS, disable=name))
        assert [[row[:3] for row in analysis(doc)] for doc in docs] == [[r[:3] for r in g] for g in gold_analyses()]
        assert not docs[0].has_annotation("DEP") and len(list(docs[0].sents)) == 1


def test_the_parser_keeps_the_taggers_words_and_tags(untrained):
    texts = random_texts(40, seed=2)
    for tagged, parsed in zip(untrained.pipe(texts, disable=["seq2action_parser"]), untrained.pipe(texts), strict=True):
        assert [row[:3] for row in analysis(tagged)] == [row[:3] for row in analysis(parsed)]


@pytest.fixture
def calls(monkeypatch):
    methods, run = [], OnnxRunner.run
    monkeypatch.setattr(OnnxRunner, "run", lambda self, *given: methods.append(given[0]) or run(self, *given))
    return methods


@pytest.mark.parametrize("between", [None, "merge_entities"])
def test_the_text_is_encoded_once_and_nothing_of_it_is_kept(trained_folder, calls, between):
    nlp = spacy.load(trained_folder)
    if between:
        nlp.add_pipe(between, after="synsem_tagger")
    for disable in ([], ["seq2action_parser"]):
        calls.clear()
        docs = list(nlp.pipe(TEXTS, disable=disable))
        assert calls.count("encode") == 1 and not any(doc.user_data for doc in docs)
        assert not nlp.get_pipe("synsem_encoder").network.derived("waiting", dict)


def test_a_long_text_is_analysed_in_pieces_with_the_same_result(shipped, monkeypatch):
    texts = ["".join(TEXTS + random_texts(40)), TEXTS[0], ""]
    whole = [doc.to_json() for doc in shipped.pipe(texts)]
    monkeypatch.setattr(stages, "CHARACTERS_AT_ONCE", 20)
    assert [doc.to_json() for doc in shipped.pipe(texts)] == whole


@BOTH_WAYS
@pytest.mark.parametrize(
    "words",
    [["我喜", "欢音", "乐。"], ["New York", "很", " ", "大"], ["\n", "好" * 70, "\ufeff", " a "], ["看"] * 450, [" "]],
)
def test_given_words_are_kept(untrained, disable, words):
    doc = untrained(Doc(untrained.vocab, words=words, spaces=[False] * len(words)), disable=disable)
    assert [token.text for token in doc] == words
    assert all(token.tag_ and token.dep_ for token in doc)
    assert [token.dep_ for token in doc].count("ROOT") == len(list(doc.sents))


def test_given_tags_and_sentences_are_kept(trained):
    words, tags = ["我", "喜欢", "。", "音乐"], ["", "NN", "", "mine"]
    doc = trained(Doc(trained.vocab, words=words, tags=tags, sent_starts=[True, True, False, False]))
    assert [(t.pos_, t.tag_) for t in doc][1] == ("NOUN", "NN") and doc[3].tag_ == "mine"
    assert [len(sentence) for sentence in doc.sents] == [1, 3]


def test_what_earlier_components_set_is_carried_over(trained):
    doc = trained.tokenizer.atoms("她在图书馆看书。")
    doc.ents, doc.spans["key"] = [Span(doc, 2, 4, "PLACE")], [Span(doc, 5, 7, "ACT")]
    doc.cats["topic"], doc.user_data["mine"] = 1.0, 2
    ((doc, context),) = trained.pipe([(doc, "context")], as_tuples=True)
    assert [(span.text, span.label_) for span in (*doc.ents, *doc.spans["key"])] == [("图书", "PLACE"), ("看书", "ACT")]
    assert (doc.cats, doc.user_data, context) == ({"topic": 1.0}, {"mine": 2}, "context")


def test_a_change_between_tagger_and_parser_is_seen(trained):
    doc = trained(TEXTS[0], disable=["seq2action_parser"])
    doc[2].is_sent_start = True
    assert [sentence.text for sentence in trained.get_pipe("seq2action_parser")(doc).sents] == ["我喜欢", "音乐。"]


def test_a_tokenized_doc_survives_docbin(trained):
    stored = DocBin(docs=[trained.tokenizer.atoms(TEXTS[1])], store_user_data=True).to_bytes()
    (doc,) = DocBin(store_user_data=True).from_bytes(stored).get_docs(trained.vocab)
    assert analysis(trained(doc)) == gold_analyses()[1]


def test_empty_and_blank_text(trained):
    assert len(trained("")) == 0
    assert analysis(trained(" \n")) == [(" \n", "SPACE", "_SP", 0, "ROOT")]


def test_a_huge_token_stays_whole(trained):
    url = "https://example.com/" + "a1" * 20_000
    assert url in [token.text for token in trained(f"我看{url}。")]


@pytest.mark.parametrize(
    ("text", "message"), [("看" * 1_000_001, "E088"), ("看\ud83d", r"U\+D83D at offset 1")], ids=["long", "surrogate"]
)
def test_refused_text(trained, text, message):
    with pytest.raises(ValueError, match=message):
        trained(text)


def test_a_given_sentence_past_the_limit_is_refused(trained):
    with pytest.raises(ValueError, match="limit is 2,000"):
        trained(Doc(trained.vocab, words=["看"] * 2001, sent_starts=[True] + [False] * 2000))


def test_a_missing_component_is_named(trained_folder):
    for excluded in ("seq2action_parser", "synsem_encoder"):
        with pytest.raises(ValueError, match=f"needs the component '{excluded}'"):
            spacy.load(trained_folder, exclude=[excluded])("我")


def test_the_tokenizer_gives_the_pipelines_words():
    nlp, texts = spacy.load("zh_synsem"), ["他的女朋友住在武汉市。", *random_texts(20)]
    for _ in range(2):
        expected = [[token.text_with_ws for token in doc] for doc in nlp.pipe(texts)]
        for docs in (nlp.tokenizer.pipe(texts), map(nlp.tokenizer, texts), map(nlp.make_doc, texts)):
            docs = list(docs)
            assert [[token.text_with_ws for token in doc] for doc in docs] == expected
            assert not any(doc.has_annotation("TAG") or doc.user_data for doc in docs if len(doc))
        if "synsem_long_words" not in nlp.pipe_names:
            nlp.add_pipe("synsem_long_words")


@pytest.mark.parametrize("method", ["atoms", "__call__"])
def test_part_of_a_tokenized_doc_keeps_its_text(trained, method):
    part = getattr(trained.tokenizer, method)(TEXTS[0] + TEXTS[1])[3:].as_doc(copy_user_data=True)
    assert trained(part).text == part.text and analysis(trained(part))[-1][:3] == gold_analyses()[1][-1][:3]


def test_with_errors_ignored_only_the_bad_input_is_dropped(trained_folder):
    nlp = spacy.load(trained_folder)
    nlp.set_error_handler(spacy.util.ignore_error)
    long = Doc(nlp.vocab, words=["看"] * 2001, sent_starts=[True] + [False] * 2000)
    inputs = [TEXTS[0], "\ud83d", TEXTS[1], nlp.make_doc(TEXTS[2]), long, nlp.make_doc(TEXTS[3])]
    for n_process in (1, 2):
        found = nlp.pipe(zip(inputs, range(6), strict=True), as_tuples=True, n_process=n_process)
        assert [(analysis(doc), number) for doc, number in found] == [*zip(gold_analyses(), (0, 2, 3, 5), strict=False)]


def test_a_users_extension_is_left_alone():
    Token.set_extension("word_confidence", default="mine", force=True)
    try:
        spacy.blank("en")
        assert spacy.load("zh_synsem")("好")[0]._.word_confidence == "mine"
    finally:
        Token.set_extension("word_confidence", default=None, force=True)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_pipeline_moved_to_the_gpu_agrees_with_the_cpu(trained_folder):
    nlp = spacy.load(trained_folder)
    for _, component in nlp.pipeline:
        component.network.to_device("gpu", 0)
    assert [analysis(doc) for doc in nlp.pipe(TEXTS)] == gold_analyses()
