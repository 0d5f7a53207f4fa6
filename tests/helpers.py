"""Toy data, toy pipelines and the invariants that many tests share."""

import random
import subprocess
import sys
from pathlib import Path

import spacy
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Adam

from spacy_synsem.corpus.conllu_reader import read_conllu
from spacy_synsem.knowledge.facts import KINDS
from spacy_synsem.knowledge.stored import store_facts
from spacy_synsem.sources.pipeline_source import facts_of_doc
from spacy_synsem.text.constraints import atomize
from spacy_synsem.tokens.reading import read_texts

ROOT = Path(__file__).parent.parent
TOY = ROOT / "tests" / "data" / "toy.conllu"
TEXTS = [doc.text for doc in read_conllu(TOY, Vocab())]
SMALL_ENCODER = {"@architectures": "spacy_synsem.BigramEncoder.v1", "units": 24, "depth": 1, "dropout": 0.0}

_FRAGMENTS = [
    *"我她在看书了的學問𠮷，。！？…“”「」（）《》\"'.,-/%a1 \t\n\u3000\xa0\x1c\x00\ufeff\u200b\u200d\u0301\u0600İß😍",
    *("  ", "\r\n", "图书馆", "12.5", "Wi-Fi", "https://example.com/a?b=1", "a@example.org", "👨‍👩‍👧", "🇨🇳", "김치"),
]


def random_texts(count, seed=0):
    chance = random.Random(seed)

    def fragment():
        return chr(chance.randrange(0xD800)) if chance.random() < 0.1 else chance.choice(_FRAGMENTS)

    return ["".join(fragment() for _ in range(chance.randrange(25))) for _ in range(count)]


def toy_examples(nlp):
    docs = list(read_conllu(TOY, nlp.vocab))
    for doc in docs:
        store_facts(doc, facts_of_doc(doc), KINDS)
    return [Example(nlp.tokenizer.atoms(doc.text), doc) for doc in docs]


def build(
    *, encoder=SMALL_ENCODER, tagger=None, parser=None, ner=None, without=None, examples=toy_examples, compiled=False
):
    """An initialized pipeline with random weights. It runs on PyTorch unless asked, since an export takes seconds."""
    spacy.util.fix_random_seed(0)
    language = {
        "tokenizer": {"@tokenizers": "spacy_synsem.Tokenizer.v1"},
        "after_creation": {"@callbacks": "spacy_synsem.Chinese.v1"},
    }
    nlp = spacy.blank("zh", config={"nlp": language})
    configs = {
        "synsem_encoder": {"model": encoder, "compiled": compiled},
        "synsem_tagger": tagger,
        "seq2action_parser": parser,
    }
    for name, config in configs.items():
        if name != without:
            nlp.add_pipe(name, config=config or {})
    if ner is not None:
        nlp.add_pipe("synsem_ner", name="ner", config=ner)
    nlp.initialize(lambda: examples(nlp) * 2)  # twice, since the tables leave out what occurs once
    return nlp


def module_of(nlp, name):
    return nlp.get_pipe(name).network.edit()


def sentences_of(nlp, *texts):
    return nlp.get_pipe("synsem_encoder").read(read_texts(texts, atomize))


def train(nlp, steps=60, examples=toy_examples):
    batch, optimizer = examples(nlp), Adam(0.01)
    return [nlp.update(batch, sgd=optimizer) for _ in range(steps)]


def analysis(doc):
    return [(token.text, token.pos_, token.tag_, token.head.i, token.dep_) for token in doc]


def gold_analyses():
    return [analysis(doc) for doc in read_conllu(TOY, Vocab())]


def assert_one_tree_a_sentence(doc):
    for sentence in doc.sents if len(doc) else []:
        (root,) = [token for token in sentence if token.head == token]
        assert [token for token in sentence if token.dep_ == "ROOT"] == [root]
        assert {token.i for token in root.subtree} == set(range(sentence.start, sentence.end))
        assert sentence.text.isspace() or not any(token.head.is_space for token in sentence)
    for token in doc:
        assert token.pos_ and token.tag_ and token.dep_ and token.lemma_
        assert token.is_space or token.text.split() == [token.text]


def synsem(*arguments, stdin=b""):
    command = [sys.executable, "-m", "spacy_synsem", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, check=False)
