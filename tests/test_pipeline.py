import subprocess
import sys

import pytest
import spacy
import torch
from spacy.tokens import Doc, DocBin, Span

from spacy_synsem.language.parcels import pack, unpack
from spacy_synsem.pipeline.encoder import WORKINGS
from spacy_synsem.text.atoms import find_atoms
from spacy_synsem.text.sentence import LONGEST_WORD
from spacy_synsem.text.sentences import sentence_starts

from .helpers import TEXTS, analysis, assert_one_tree_a_sentence, build, gold_analyses, random_texts

BOTH_WAYS = pytest.mark.parametrize("disable", [[], ["synsem_tagger"]], ids=["tagger and parser", "parser alone"])


@BOTH_WAYS
def test_random_weights_and_random_text_give_the_text_and_trees(untrained, disable):
    texts = random_texts(300)
    for text, doc in zip(texts, untrained.pipe(texts, disable=disable), strict=True):
        assert doc.text == text and not doc.user_data
        assert_one_tree_a_sentence(doc)
        assert all(find_atoms([text])[t.idx] for t in doc if not t.is_space)
        assert [s.start_char for s in doc.sents] == sentence_starts(text, find_atoms([text]))


@BOTH_WAYS
@pytest.mark.parametrize("value", [0.0, 1e6, float("nan")])
@pytest.mark.parametrize("compiled", [True, False])
def test_even_broken_weights_give_trees(disable, value, compiled):
    nlp = build()
    nlp.get_pipe("synsem_encoder").compiled = compiled
    for name in ("synsem_tagger", "seq2action_parser"):
        for parameter in nlp.get_pipe(name).network.parameters():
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


def test_encodes_once_and_parses_once_where_the_tagger_agrees(trained_folder, monkeypatch):
    trained, calls = spacy.load(trained_folder), []
    for name in ("synsem_encoder", "seq2action_parser"):
        pipe = trained.get_pipe(name)
        monkeypatch.setattr(pipe, "run", lambda *a, run=pipe.run, name=name, **k: calls.append(name) or run(*a, **k))
    docs = list(trained.pipe(TEXTS))
    assert calls == ["synsem_encoder", "seq2action_parser"]
    assert not any(doc in WORKINGS for doc in docs)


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
    doc = trained.tokenizer("她在图书馆看书。")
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
    stored = DocBin(docs=[trained.tokenizer(TEXTS[1])], store_user_data=True).to_bytes()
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


def test_loads_through_entry_points_and_forks_after_parsing():
    program = """if True:
        import spacy, torch
        torch.set_num_threads(2)
        nlp, texts = spacy.load("zh_synsem"), ["她在图书馆看书，老师买了三本词典。" * 20] * 8
        alone = [doc.to_json() for doc in nlp.pipe(texts)]
        assert alone == [doc.to_json() for doc in nlp.pipe(texts, n_process=2, batch_size=2)]
        assert torch.get_num_threads() == 2
    """
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=300, check=False)
    assert (result.returncode, result.stderr) == (0, b"")


def test_docs_come_back_from_workers_whole(shipped):
    docs = list(shipped.pipe(["", *TEXTS, *random_texts(30)]))
    docs[1].ents = [Span(docs[1], 0, 2, "THING", kb_id="Q1")]
    docs[2][0].set_morph("Person=3")
    docs[2][0].norm_ = "其他"
    docs[3].spans["a"], docs[4].cats, docs[5].user_data = [docs[3][:1]], {"a": 1.0}, {"a": 1}
    docs += [Doc(shipped.vocab, words=["甲", "乙"]), Doc(shipped.vocab, ["甲", "乙"], [False] * 2, sent_starts=[1, 1])]
    for number, doc in enumerate(docs):
        doc._context = number
    for batch in (docs, docs[-1:], docs[3:4]):
        vocab = spacy.blank("zh").vocab
        for doc, copy in zip(batch, unpack(pack(batch), vocab), strict=True):
            expected = Doc(vocab).from_bytes(doc.to_bytes())
            assert (copy.to_bytes(exclude=["strings"]), copy._context) == (
                expected.to_bytes(exclude=["strings"]),
                doc._context,
            )
            assert copy.to_json() == doc.to_json()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_pipeline_moved_to_the_gpu_agrees_with_the_cpu(trained_folder):
    nlp = spacy.load(trained_folder)
    for _, component in nlp.pipeline:
        component.network.cuda()
    assert [analysis(doc) for doc in nlp.pipe(TEXTS)] == gold_analyses()
